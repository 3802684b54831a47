-- An explanation is of what was published, so a build that publishes nothing leaves this table as it was.
-- depends_on: {{ ref('neardup', 'gate') }}
-- depends_on: {{ ref('neardup', 'exports') }}

with item_fates as (
    select * from {{ ref('neardup', 'item_fates') }}
),

merge_evidence as (
    select * from {{ ref('neardup', 'merge_evidence') }}
),

keeper_reasons as (
    select * from {{ ref('neardup', 'keeper_reasons') }}
),

merge_log as (
    select * from {{ ref('neardup', 'merge_log') }}
),

runs as (
    select * from {{ ref('neardup', 'runs') }}
),

documents as not materialized (
    select {{ neardup.document_columns() }} from {{ ref('neardup', 'documents') }}
),

chunks as not materialized (
    select * from {{ ref('neardup', 'chunks') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

-- A chunk that went with its document is logged under the document. Without a keeper of its own, so is its evidence.
gone as (
    select
        *,
        if(fate = 'dropped', level, 'document') as logged_level,
        if(fate = 'dropped', item_id, doc_id) as logged_id,
        if(canonical_id is null, 'document', level) as evidence_level,
        if(canonical_id is null, doc_id, item_id) as evidence_id
    from item_fates
    where fate != 'kept'
),

-- An item that was restored and dropped again counts from the second time.
first_runs as (
    select
        level,
        dropped_id,
        max(run_id) as run_id
    from merge_log
    where event = 'merged'
    group by level, dropped_id
),

item_texts as not materialized (
    select
        'document' as level,
        doc_id as item_id,
        text
    from documents
    union all
    select
        'chunk' as level,
        chunk_id as item_id,
        text
    from chunks
),

-- The two texts are stored only where they differ, which is where a word diff needs them.
differing as (
    select
        level,
        item_id,
        canonical_id
    from gone
    where rung != 'exact'
),

compared_texts as (
    select
        differing.level,
        differing.item_id,
        own.text as dropped_text,
        keeper.text as canonical_text
    from differing
    inner join item_texts as own on differing.level = own.level and differing.item_id = own.item_id
    inner join item_texts as keeper on differing.level = keeper.level and differing.canonical_id = keeper.item_id
),

excerpts as (
    select
        item_texts.level,
        item_texts.item_id,
        left(item_texts.text, 200) || if(length(item_texts.text) > 200, '…', '') as excerpt
    from item_texts
    semi join gone on item_texts.level = gone.level and item_texts.item_id = gone.item_id
)

select
    gone.level,
    gone.item_id as dropped_id,
    gone.doc_id,
    own.title,
    gone.fate,
    gone.group_id,
    gone.canonical_id,
    gone.canonical_doc_id,
    keeper.title as canonical_title,
    case
        when gone.fate = 'dropped'
            then format(
                'The {} {} was dropped as a duplicate of {}: {}.',
                gone.level, gone.item_id, gone.canonical_id, merge_evidence.reason
            )
        when gone.canonical_id is not null
            then format(
                'The chunk {} was dropped with its document {}. The chunk {} stands in for it: {}.',
                gone.item_id, gone.doc_id, gone.canonical_id, merge_evidence.reason
            )
        else format(
            'The chunk {} was dropped with its document {}, a duplicate of {}: {}.',
            gone.item_id, gone.doc_id, gone.canonical_doc_id, merge_evidence.reason
        )
    end as explanation,
    keeper_reasons.keeper_reason,
    merge_evidence.* exclude (level, dropped_id),
    settings.model_name as model,
    first_runs.run_id as first_run_id,
    runs.started_at as first_run_at,
    excerpts.excerpt,
    compared_texts.dropped_text,
    compared_texts.canonical_text
from gone
inner join documents as own on gone.doc_id = own.doc_id
inner join documents as keeper on gone.canonical_doc_id = keeper.doc_id
inner join excerpts on gone.level = excerpts.level and gone.item_id = excerpts.item_id
left join merge_evidence
    on gone.evidence_level = merge_evidence.level and gone.evidence_id = merge_evidence.dropped_id
left join keeper_reasons
    on gone.evidence_level = keeper_reasons.level and gone.evidence_id = keeper_reasons.dropped_id
left join first_runs on gone.logged_level = first_runs.level and gone.logged_id = first_runs.dropped_id
left join runs on first_runs.run_id = runs.run_id
left join compared_texts on gone.level = compared_texts.level and gone.item_id = compared_texts.item_id
cross join settings
