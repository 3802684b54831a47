with verdicts as (
    select * from {{ ref('neardup', 'verdicts') }}
),

item_fates as (
    select * from {{ ref('neardup', 'item_fates') }}
),

oversized_texts as (
    select * from {{ ref('neardup', 'oversized_texts') }}
),

covered_documents as (
    select * from {{ ref('neardup', 'covered_documents') }}
),

ranked_documents as (
    select * from {{ ref('neardup', 'ranked_documents') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

kept as (
    select
        item_fates.item_id,
        ranked_documents.is_reference
    from item_fates
    inner join ranked_documents on item_fates.doc_id = ranked_documents.doc_id
    where item_fates.level = 'chunk' and item_fates.fate = 'kept'
),

oversized as (
    select * from oversized_texts
    where level = 'chunk'
),

-- One answer settles every copy of two texts, so they are asked about once.
waiting as (
    select
        verdicts.a_chunk,
        verdicts.b_chunk,
        verdicts.a_doc_id,
        verdicts.b_doc_id,
        least(verdicts.a_doc_id, verdicts.b_doc_id) as first_doc_id,
        greatest(verdicts.a_doc_id, verdicts.b_doc_id) as second_doc_id,
        verdicts.rung,
        verdicts.score,
        if(verdicts.decision = 'review', verdicts.reason, format(
            'the group would have {} distinct texts, over the max_group_size of {}',
            greatest(a_crowd.group_size, b_crowd.group_size), settings.max_group_size
        )) as reason
    from verdicts
    inner join kept as a_side on verdicts.a_chunk = a_side.item_id
    inner join kept as b_side on verdicts.b_chunk = b_side.item_id
    left join oversized as a_crowd on verdicts.a_hash = a_crowd.text_hash
    left join oversized as b_crowd on verdicts.b_hash = b_crowd.text_hash
    cross join settings
    where
        not (a_side.is_reference and b_side.is_reference)
        and (
            verdicts.decision = 'review'
            or (
                verdicts.decision = 'merge'
                and verdicts.rung != 'exact'
                and coalesce(a_crowd.group_size, b_crowd.group_size) is not null
            )
        )
    qualify row_number() over (partition by verdicts.pair_key order by verdicts.a_chunk, verdicts.b_chunk) = 1
),

-- The likeliest pairs come first, and those that could remove a whole document get a head start.
valued as (
    select
        waiting.*,
        max(waiting.score) over (partition by waiting.first_doc_id, waiting.second_doc_id)
        + if(covered_documents.a_doc_id is null, 0, 0.05) as worth
    from waiting
    left join covered_documents
        on waiting.first_doc_id = covered_documents.a_doc_id and waiting.second_doc_id = covered_documents.b_doc_id
)

select
    valued.a_chunk,
    valued.b_chunk,
    valued.reason,
    row_number() over (
        order by
            valued.worth desc, valued.first_doc_id asc, valued.second_doc_id asc,
            valued.score desc, valued.a_chunk asc, valued.b_chunk asc
    ) as place,
    valued.a_doc_id,
    valued.b_doc_id,
    valued.rung,
    valued.score,
    greatest(count(*) over () - settings.review_limit, 0) as pairs_left_out
from valued
cross join settings
qualify place <= settings.review_limit
order by place
