{{ config(materialized='ephemeral') }}

with compared_pairs as (
    select * from {{ ref('neardup', 'compared_pairs') }}
    where level = 'document'
),

whole_pairs as (
    select * from {{ ref('neardup', 'whole_pairs') }}
),

documents as (
    select
        doc_id,
        other_columns
    from {{ ref('neardup', 'documents') }}
),

ranked_documents as (
    select * from {{ ref('neardup', 'ranked_documents') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

unequal as materialized (
    select
        pairs.a_chunk,
        pairs.b_chunk,
        a_side.other_columns as a_columns,
        b_side.other_columns as b_columns,
        a_rank.keeper_rank < b_rank.keeper_rank as is_a_kept
    from compared_pairs as pairs
    inner join documents as a_side on pairs.a_doc_id = a_side.doc_id
    inner join documents as b_side on pairs.b_doc_id = b_side.doc_id
    inner join ranked_documents as a_rank on pairs.a_doc_id = a_rank.doc_id
    inner join ranked_documents as b_rank on pairs.b_doc_id = b_rank.doc_id
    left join whole_pairs on pairs.pair_id = whole_pairs.pair_id
    cross join settings
    where
        a_side.other_columns is distinct from b_side.other_columns
        -- Where wording may differ freely, so may the columns of a pair that labels decide.
        and (settings.support != 'none' or pairs.is_near_copy or whole_pairs.has_same_words or whole_pairs.is_version)
),

compared as materialized (
    select
        a_chunk,
        b_chunk,
        is_a_kept,
        unnest(neardup_compare_columns(a_columns, b_columns), recursive := true)
    from unequal
)

select
    a_chunk,
    b_chunk,
    -row_number() over (partition by a_chunk, b_chunk order by field desc) as difference_number,
    field,
    a_text,
    b_text
from compared
-- The side that would stay may say more than the other, but not less. A remark changes most values: "paid (refunded)".
where
    relation = 'different'
    or (relation = 'qualified' and {{ neardup.listed_word('loose field', 'field') }} is null)
    or (coalesce(relation, 'qualified') = 'qualified' and (length(a_text) < length(b_text)) = is_a_kept)
    -- A plain cell says something too, beside one that is struck out.
    or (field = 'cell formatting' and a_text is distinct from b_text)
