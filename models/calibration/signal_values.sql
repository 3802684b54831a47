{{ config(materialized='ephemeral') }}

with pair_signals as (
    select * from {{ ref('neardup', 'pair_signals') }}
),

field_signals as (
    select * from {{ ref('neardup', 'field_signals') }}
),

labelled_pairs as (
    select * from {{ ref('neardup', 'labelled_pairs') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

-- Without labels there are no weights to apply.
wanted as (
    select * from pair_signals
    where exists (
        select 1 from labelled_pairs
        where labelled_pairs.is_whole
    )
),

numeric as (
    select
        a_doc_id,
        b_doc_id,
        cast(columns(* exclude (a_doc_id, b_doc_id)) as double)
    from wanted
),

listed as (
    select * from numeric
    unpivot include nulls (value for signal in (columns(* exclude (a_doc_id, b_doc_id))))
    union all
    select field_signals.* from field_signals
    semi join wanted using (a_doc_id, b_doc_id)
    {% for signal in neardup.setting_list('extra_signals') | unique -%}
        union all
        select
            wanted.a_doc_id,
            wanted.b_doc_id,
            {{ neardup.literal(signal) }} as signal,
            avg(cast(own.value as double)) as value
        from wanted
        left join {{ ref(project_name, signal) }} as own
            on
                wanted.a_doc_id = least(own.a_doc_id, own.b_doc_id)
                and wanted.b_doc_id = greatest(own.a_doc_id, own.b_doc_id)
        group by wanted.a_doc_id, wanted.b_doc_id
    {% endfor %}
)

select
    listed.a_doc_id,
    listed.b_doc_id,
    listed.signal,
    if(isfinite(listed.value), listed.value, null) as value
from listed
cross join settings
where not list_contains(settings.skip_signals, listed.signal)
