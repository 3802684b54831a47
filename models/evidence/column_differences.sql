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
),

recased_titles as materialized (
    select
        pairs.a_chunk,
        pairs.b_chunk,
        a_rank.title_words as a_title,
        b_rank.title_words as b_title,
        [
            struct_pack(a := word[1], b := word[2], before := word[3])
            for word in list_zip(
                string_split(a_title, ' '), string_split(b_title, ' '), string_split(' ' || a_title, ' ')
            )
            if word[1] != word[2]
        ] as places
    from compared_pairs as pairs
    inner join ranked_documents as a_rank on pairs.a_doc_id = a_rank.doc_id
    inner join ranked_documents as b_rank on pairs.b_doc_id = b_rank.doc_id
    cross join settings
    where
        pairs.is_near_copy and list_contains(settings.active_rules, 'titles_differ')
        and a_rank.title_words != b_rank.title_words and lower(a_rank.title_words) = lower(b_rank.title_words)
),

found as (
    select
        a_chunk,
        b_chunk,
        'column' as context,
        field,
        a_text,
        b_text
    from compared
    -- The side that would stay may say more than the other, but not less.
    -- A remark changes most values: "paid (refunded)".
    where
        relation = 'different'
        or (relation = 'qualified' and {{ neardup.listed_word('loose field', 'field') }} is null)
        or (coalesce(relation, 'qualified') = 'qualified' and (length(a_text) < length(b_text)) = is_a_kept)
        -- A plain cell says something too, beside one that is struck out.
        or (field = 'cell formatting' and a_text is distinct from b_text)
    union all
    select
        a_chunk,
        b_chunk,
        'title' as context,
        'title' as field,
        array_to_string([word.a for word in places], ' … ') as a_text,
        array_to_string([word.b for word in places], ' … ') as b_text
    from recased_titles
    -- Lost capitals make no other word, as CO for Co does. A unit, a code or an option may need them.
    where
        ({{ neardup.is_retouched('a_title', 'b_title') }})
        and list_bool_and([
            lower(word.a) in (word.a, word.b)
            and regexp_full_match(word.a, '\pL+(-\pL+)*[,.?]?') and not regexp_matches(word.before, '\pN$')
            for word in places
        ])
)

select
    *,
    -row_number() over (partition by a_chunk, b_chunk order by field desc, context desc) as difference_number
from found
