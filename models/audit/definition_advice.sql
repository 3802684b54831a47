with whole_pairs as (
    select * from {{ ref('neardup', 'whole_pairs') }}
),

whole_search as (
    select * from {{ ref('neardup', 'whole_search') }}
),

excerpts as (
    select * from {{ ref('neardup', 'whole_findings') }}
    where is_excerpt
),

pair_evidence as (
    select * from {{ ref('neardup', 'pair_evidence') }}
),

objections as (
    select * from {{ ref('neardup', 'objections') }}
),

item_fates as (
    select * from {{ ref('neardup', 'item_fates') }}
),

ranked_documents as (
    select * from {{ ref('neardup', 'ranked_documents') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

kept as (
    select
        ranked_documents.doc_id,
        ranked_documents.keeper_rank,
        ranked_documents.priority,
        ranked_documents.is_reference
    from ranked_documents
    semi join item_fates
        on ranked_documents.doc_id = item_fates.item_id and item_fates.level = 'document' and item_fates.fate = 'kept'
),

near_copies as (
    select
        least(pair_evidence.a_doc_id, pair_evidence.b_doc_id) as a_doc_id,
        greatest(pair_evidence.a_doc_id, pair_evidence.b_doc_id) as b_doc_id,
        pair_evidence.words_differ,
        pair_evidence.titles_conflict,
        pair_evidence.a_title = pair_evidence.b_title as has_same_title,
        coalesce(bool_or(objections.is_about_place), false) as is_out_of_place,
        coalesce(bool_or(objections.rule = 'too_short'), false) as is_too_short,
        coalesce(bool_or(objections.rule = 'titles_differ'), false) as titles_differ
    from pair_evidence
    left join objections on pair_evidence.a_chunk = objections.a_chunk and pair_evidence.b_chunk = objections.b_chunk
    where pair_evidence.level = 'document' and pair_evidence.is_aligned
    group by all
),

routes as (
    select
        a_doc_id,
        b_doc_id,
        'versions' as route,
        cast(null as varchar) as shorter_doc_id
    from whole_pairs
    where is_version and least(overlap.a_words, overlap.b_words) >= 20
    union all
    select
        a_doc_id,
        b_doc_id,
        'same_words' as route,
        null as shorter_doc_id
    from whole_pairs
    where has_same_words and not names_conflict
    union all
    -- Without the search for wholes, only the near-identical versions are known.
    select
        near_copies.a_doc_id,
        near_copies.b_doc_id,
        'versions' as route,
        null as shorter_doc_id
    from near_copies
    inner join whole_search on not whole_search.is_on
    where near_copies.has_same_title and not near_copies.is_too_short
    union all
    select
        excerpts.a_doc_id,
        excerpts.b_doc_id,
        'excerpts' as route,
        whole_pairs.shorter_doc_id
    from excerpts
    inner join whole_pairs on excerpts.a_doc_id = whole_pairs.a_doc_id and excerpts.b_doc_id = whole_pairs.b_doc_id
    left join near_copies on excerpts.a_doc_id = near_copies.a_doc_id and excerpts.b_doc_id = near_copies.b_doc_id
    where
        least(whole_pairs.overlap.a_words, whole_pairs.overlap.b_words) >= 20
        and near_copies.titles_differ is not true
    union all
    select
        a_doc_id,
        b_doc_id,
        'short' as route,
        null as shorter_doc_id
    from near_copies
    where is_too_short and not words_differ and not titles_differ
),

others as (
    select unnest(built_in_definitions, recursive := true) from settings
),

droppable as (
    select
        routes.route,
        coalesce(routes.shorter_doc_id, if(a_side.keeper_rank > b_side.keeper_rank, a_side.doc_id, b_side.doc_id))
            as doc_id
    from routes
    inner join kept as a_side on routes.a_doc_id = a_side.doc_id
    inner join kept as b_side on routes.b_doc_id = b_side.doc_id
    anti join near_copies
        on
            routes.a_doc_id = near_copies.a_doc_id
            and routes.b_doc_id = near_copies.b_doc_id
            and near_copies.is_out_of_place
    cross join settings
    where
        not list_contains(settings.also_merges, routes.route)
        -- An excerpt that outranks the fuller text stays.
        and case routes.shorter_doc_id
            when a_side.doc_id then a_side.priority <= b_side.priority
            when b_side.doc_id then b_side.priority <= a_side.priority
            else true
        end
)

select
    others.name as definition,
    others.summary,
    count(distinct kept.doc_id) as more_dropped,
    whole_search.is_on or len(others.also_merges) = 0 as is_complete
from others
cross join settings
cross join whole_search
left join droppable
    on list_contains(others.also_merges, droppable.route) or (droppable.route = 'short' and others.min_tokens = 0)
left join kept on droppable.doc_id = kept.doc_id and not kept.is_reference
where others.name != settings.definition_name
group by all
