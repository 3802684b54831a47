with overrides as (
    select * from {{ ref('neardup', 'overrides') }}
),

document_candidates as (
    select * from {{ ref('neardup', 'document_candidates') }}
),

documents as (
    select * from {{ ref('neardup', 'documents') }}
),

pair_evidence as (
    select * from {{ ref('neardup', 'pair_evidence') }}
),

standing_objections as (
    select * from {{ ref('neardup', 'standing_objections') }}
),

answers as (
    select * from overrides
    where level = 'document'
),

same_texts as (
    select
        document_candidates.a_doc_id,
        document_candidates.b_doc_id,
        document_candidates.rung,
        document_candidates.jaccard,
        answers.verdict,
        answers.reason,
        list_sort([answers.a_doc_id, answers.b_doc_id]) = list_sort([a_side.doc_id, b_side.doc_id]) as is_named,
        list_sort([(answers.a_hash, answers.a_title), (answers.b_hash, answers.b_title)])
        = list_sort([(a_side.text_hash, a_side.title), (b_side.text_hash, b_side.title)]) as has_same_titles,
        a_side.text_hash != b_side.text_hash as texts_differ,
        {{ neardup.pair_key(neardup.text_key('a_side.text'), neardup.text_key('b_side.text')) }} as whole_key
    from document_candidates
    inner join documents as a_side on document_candidates.a_doc_id = a_side.doc_id
    inner join documents as b_side on document_candidates.b_doc_id = b_side.doc_id
    inner join answers
        on
            least(a_side.text_hash, b_side.text_hash) = least(answers.a_hash, answers.b_hash)
            and greatest(a_side.text_hash, b_side.text_hash) = greatest(answers.a_hash, answers.b_hash)
),

-- A no to two passages is about their documents only where one is the other's closest match there.
counterparts as (
    select
        same_texts.a_doc_id,
        same_texts.b_doc_id,
        pair_evidence.pair_key
    from same_texts
    inner join pair_evidence
        on
            same_texts.a_doc_id = least(pair_evidence.a_doc_id, pair_evidence.b_doc_id)
            and same_texts.b_doc_id = greatest(pair_evidence.a_doc_id, pair_evidence.b_doc_id)
    qualify
        rank() over (partition by pair_evidence.a_chunk, pair_evidence.b_doc_id order by pair_evidence.score desc) = 1
        or rank() over (partition by pair_evidence.b_chunk, pair_evidence.a_doc_id order by pair_evidence.score desc)
        = 1
    union all
    select
        a_doc_id,
        b_doc_id,
        whole_key as pair_key
    from same_texts
),

contradicted as (
    select
        counterparts.a_doc_id,
        counterparts.b_doc_id,
        min(overrides.reason) as reason
    from counterparts
    inner join overrides on counterparts.pair_key = overrides.pair_key
    where overrides.verdict = 'never'
    group by counterparts.a_doc_id, counterparts.b_doc_id
),

objected as (
    select
        same_texts.a_doc_id,
        same_texts.b_doc_id,
        bool_or(standing_objections.rule = 'titles_differ') as titles_differ,
        bool_or(standing_objections.rule = 'unread_differs') as unread_differs,
        min(standing_objections.rule || ': ' || standing_objections.reason) filter (
            standing_objections.action = 'exclude' and standing_objections.is_about_place
        ) as veto
    from same_texts
    inner join pair_evidence
        on
            same_texts.a_doc_id = least(pair_evidence.a_doc_id, pair_evidence.b_doc_id)
            and same_texts.b_doc_id = greatest(pair_evidence.a_doc_id, pair_evidence.b_doc_id)
    inner join standing_objections
        on pair_evidence.a_chunk = standing_objections.a_chunk and pair_evidence.b_chunk = standing_objections.b_chunk
    group by same_texts.a_doc_id, same_texts.b_doc_id
)

select
    same_texts.a_doc_id,
    same_texts.b_doc_id,
    same_texts.rung,
    same_texts.jaccard,
    if(same_texts.verdict = 'always' and coalesce(objected.veto, contradicted.reason) is null, 'merge', 'exclude')
        as decision,
    same_texts.verdict = 'never' or contradicted.reason is not null as is_marked_apart,
    case
        when same_texts.verdict = 'never' then same_texts.reason
        when is_marked_apart
            then format('{}, but a no to their texts outweighs that ({})', same_texts.reason, contradicted.reason)
        else coalesce(objected.veto, same_texts.reason)
    end as reason
from same_texts
left join objected on same_texts.a_doc_id = objected.a_doc_id and same_texts.b_doc_id = objected.b_doc_id
left join contradicted on same_texts.a_doc_id = contradicted.a_doc_id and same_texts.b_doc_id = contradicted.b_doc_id
-- An answer also holds for copies of the two documents, unless these differ in something that nobody saw.
where
    same_texts.is_named
    or (
        objected.unread_differs is not true
        and if(objected.titles_differ, same_texts.has_same_titles, same_texts.texts_differ)
    )
qualify row_number() over (
    partition by same_texts.a_doc_id, same_texts.b_doc_id
    order by same_texts.is_named desc, is_marked_apart desc, same_texts.reason asc
) = 1
