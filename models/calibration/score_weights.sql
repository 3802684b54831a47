with whole_labels as (
    select * from {{ ref('neardup', 'whole_labels') }}
),

signal_values as (
    select * from {{ ref('neardup', 'signal_values') }}
),

examples as (
    select
        whole_labels.pair_key,
        {{ neardup.fold_of('whole_labels.pair_key') }} as fold,
        whole_labels.is_duplicate,
        list(struct_pack(signal_values.signal, signal_values.value)) as signals
    from whole_labels
    inner join signal_values
        on whole_labels.a_doc_id = signal_values.a_doc_id and whole_labels.b_doc_id = signal_values.b_doc_id
    group by whole_labels.pair_key, whole_labels.is_duplicate
),

enough as materialized (
    select list(struct_pack(fold, is_duplicate, signals) order by pair_key) as examples
    from examples
    having
        count(*) >= {{ neardup.labels_to_fit().all }}
        and least(count(*) filter (is_duplicate), count(*) filter (not is_duplicate))
        >= {{ neardup.labels_to_fit().each }}
),

fitted as (
    select unnest(neardup_fit_score(examples, {{ neardup.fold_count() }})) as term
    from enough
)

select
    fitted.term.fold,
    fitted.term.signal,
    fitted.term.centre,
    fitted.term.weight
from fitted
