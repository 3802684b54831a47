{{ config(materialized='ephemeral') }}

with overrides as (
    select * from {{ ref('neardup', 'overrides') }}
),

compared_pairs as (
    select * from {{ ref('neardup', 'compared_pairs') }}
),

documents as (
    select {{ neardup.document_columns() }} from {{ ref('neardup', 'documents') }}
),

standing_objections as (
    select * from {{ ref('neardup', 'standing_objections') }}
),

document_vetoes as (
    select * from {{ ref('neardup', 'document_vetoes') }}
),

answers as (
    select
        * replace ({{ neardup.from_sha256('a_hash') }} as a_hash, {{ neardup.from_sha256('b_hash') }} as b_hash)
    from overrides
    where level = 'document'
),

same_texts as (
    select
        pairs.pair_id,
        answers.verdict,
        answers.reason,
        answers.answer_id,
        list_sort([answers.a_doc_id, answers.b_doc_id]) = list_sort([pairs.a_doc_id, pairs.b_doc_id]) as is_named,
        list_sort([(answers.a_hash, answers.a_title), (answers.b_hash, answers.b_title)])
        = list_sort([(pairs.a_hash, a_side.title), (pairs.b_hash, b_side.title)]) as has_same_titles,
        pairs.a_hash != pairs.b_hash as texts_differ,
        case
            when is_named or answers.keeper_id is null then answers.keeper_id
            when not texts_differ then null
            when if(answers.keeper_id = answers.a_doc_id, answers.a_hash, answers.b_hash) = pairs.a_hash
                then pairs.a_doc_id
            else pairs.b_doc_id
        end as chosen_id
    from compared_pairs as pairs
    inner join answers
        on
            least(pairs.a_hash, pairs.b_hash) = least(answers.a_hash, answers.b_hash)
            and greatest(pairs.a_hash, pairs.b_hash) = greatest(answers.a_hash, answers.b_hash)
    inner join documents as a_side on pairs.a_doc_id = a_side.doc_id
    inner join documents as b_side on pairs.b_doc_id = b_side.doc_id
    where pairs.level = 'document'
),

objected as (
    select
        document_pair_id as pair_id,
        bool_or(rule = 'titles_differ') as titles_differ,
        bool_or(rule in ('unread_differs', 'columns_differ')) as unseen_differs
    from standing_objections
    where document_pair_id in (select same_texts.pair_id from same_texts)
    group by document_pair_id
)

select
    pair_id,
    same_texts.answer_id,
    same_texts.chosen_id,
    if(same_texts.verdict = 'always' and coalesce(vetoes.exclusion, vetoes.refusal) is null, 'merge', 'exclude')
        as decision,
    same_texts.verdict = 'never' or vetoes.refusal is not null as is_marked_apart,
    case
        when same_texts.verdict = 'never' then same_texts.reason
        when is_marked_apart
            then format('{}, but a no to their texts outweighs that ({})', same_texts.reason, vetoes.refusal)
        else coalesce(vetoes.exclusion, same_texts.reason)
    end as reason
from same_texts
left join objected using (pair_id)
left join document_vetoes as vetoes using (pair_id)
-- An answer also holds for copies of the two documents, unless these differ in something that nobody saw.
where
    same_texts.is_named
    or (
        objected.unseen_differs is not true
        and if(objected.titles_differ, same_texts.has_same_titles, same_texts.texts_differ)
    )
qualify
    row_number() over (
        partition by pair_id order by same_texts.is_named desc, is_marked_apart desc, same_texts.reason asc
    ) = 1
