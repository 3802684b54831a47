with whole_pairs as (
    select * from {{ ref('neardup', 'whole_pairs') }}
),

pair_evidence as (
    select * from {{ ref('neardup', 'pair_evidence') }}
),

excerpts as (
    select * from {{ ref('neardup', 'excerpts') }}
),

agreeing_records as (
    select * from {{ ref('neardup', 'agreeing_records') }}
),

objections as (
    select * from {{ ref('neardup', 'objections') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

judged as (
    select
        whole_pairs.*,
        pair_evidence.pair_key,
        pair_evidence.titles_conflict,
        pair_evidence.words_differ
    from whole_pairs
    left join pair_evidence using (pair_id)
),

found as (
    select
        judged.*,
        coalesce(excerpts.decision = 'merge', false) as is_excerpt,
        case
            when excerpts.decision is not null and list_contains(settings.also_merges, 'excerpts')
                then [excerpts.decision, 'excerpt', excerpts.reason]
            when judged.has_same_words and list_contains(settings.also_merges, 'same_words')
                then
                    if(judged.titles_conflict, null, ['merge', 'version', 'they have the same words in the same order'])
            when agreeing_records.reason is not null and list_contains(settings.also_merges, 'same_words')
                then if(
                    judged.titles_conflict and not agreeing_records.titles_agree, null,
                    ['merge', 'version', agreeing_records.reason]
                )
            when judged.is_version and list_contains(settings.also_merges, 'versions')
                then ['merge', 'version', format(
                    'they are versions of one piece: {}, and they share {:.0f}% of their word pairs, '
                    || 'and {:.0f}% of those that few other documents have',
                    if(judged.names_agree, 'their titles agree', 'no titles conflict'),
                    100 * judged.overlap.jaccard, 100 * judged.overlap.own_jaccard
                )]
        end as finding
    from judged
    left join excerpts on judged.a_doc_id = excerpts.a_doc_id and judged.b_doc_id = excerpts.b_doc_id
    left join agreeing_records
        on judged.a_doc_id = agreeing_records.a_doc_id and judged.b_doc_id = agreeing_records.b_doc_id
    cross join settings
),

objected as (
    select
        found.pair_id,
        count(*) filter (not objections.is_about_place) as wording_objections,
        arg_min(
            struct_pack(objections.rule, objections.action, objections.reason),
            (objections.action, objections.rule_number)
        ) filter (
            objections.is_about_place
            or (
                list_contains(settings.wording_vetoes, objections.rule)
                and (found.finding[2] is distinct from 'excerpt' or objections.holds_for_excerpts)
            )
        ) as veto
    from found
    inner join objections using (pair_id)
    cross join settings
    group by found.pair_id
)

select
    found.pair_id,
    found.a_doc_id,
    found.b_doc_id,
    found.pair_key,
    found.is_excerpt,
    found.finding[1] as decision,
    found.finding[2] as basis,
    found.finding[3] as reason,
    objected.veto.action as veto_action,
    objected.veto.rule || ': ' || objected.veto.reason as veto_reason,
    coalesce(objected.wording_objections, 0) as wording_objections,
    found.is_scored and found.words_differ and found.finding is null and objected.veto is null as is_for_score
from found
left join objected using (pair_id)
