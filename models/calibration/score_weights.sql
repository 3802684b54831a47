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
        list(signal_values.signal order by signal_values.signal) as names,
        list(signal_values.value order by signal_values.signal) as signals
    from whole_labels
    inner join signal_values
        on whole_labels.a_doc_id = signal_values.a_doc_id and whole_labels.b_doc_id = signal_values.b_doc_id
    group by whole_labels.pair_key, whole_labels.is_duplicate
),

enough as materialized (
    select
        any_value(names) as names,
        list(struct_pack(fold, is_duplicate, signals) order by pair_key) as examples
    from examples
    having
        count(*) >= {{ neardup.labels_to_fit().all }}
        and least(count(*) filter (is_duplicate), count(*) filter (not is_duplicate))
        >= {{ neardup.labels_to_fit().each }}
),

fitted as (
    select
        names,
        unnest(neardup_fit_score(examples, {{ neardup.fold_count() }})) as term
    from enough
)

select
    fitted.term.fold,
    if(fitted.term.place = 0, 'intercept', fitted.names[fitted.term.place]) as signal,
    fitted.term.centre,
    fitted.term.weight
from fitted
