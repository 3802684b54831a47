-- Why the items $2 and $3 of level $1 are together or apart. The first cause that holds is the answer.
with items as (
    select
        item_fates.*,
        ranked_documents.scope_key,
        coalesce(item_fates.canonical_id, item_fates.item_id) as keeper_id
    from item_fates
    inner join ranked_documents using (doc_id)
    where item_fates.level = $1 and item_fates.item_id in ($2, $3)
),

asked as (
    select
        any_value(items) filter (item_id = $2) as a,
        any_value(items) filter (item_id = $3) as b,
        list(text_hash order by text_hash) as hashes
    from items
),

published as (
    select * from merge_explanations where level = $1 and dropped_id in ($2, $3)
),

together as (
    select dropped_id, canonical_id, reason, decided_in, 0 as steps
    from published
    where canonical_id in ($2, $3)
    union all
    select null, canonical_id, null, if($1 = 'chunk', 'groups', 'document_groups'), 1
    from published
    where canonical_id is not null
    group by canonical_id
    having count(*) = 2
    order by steps
    limit 1
),

copies as (
    select item_id, text_hash from item_fates where level = $1 and text_hash in (select text_hash from items)
),

-- Identical copies are paired only through their leader, so the two texts may have met under other ids.
compared as (
    select comparisons.* exclude (keeper_id), list_sort([a_id, b_id]) = list_sort([$2, $3]) as is_direct
    from verdicts as comparisons
    inner join copies as a_copy on comparisons.a_id = a_copy.item_id
    inner join copies as b_copy on comparisons.b_id = b_copy.item_id
    inner join asked on list_sort([a_copy.text_hash, b_copy.text_hash]) = asked.hashes
    where comparisons.level = $1
    order by
        is_direct desc,
        coalesce(rule in ('same_document', 'other_scope', 'stream_neighbours'), false),
        (a_id in ($2, $3) or b_id in ($2, $3)) desc,
        a_id,
        b_id
    limit 1
),

-- Why grouping turned the pair down. If the two met under other ids, it may have turned down either for its leader.
refused as (
    select refusals.*
    from refusals
    cross join compared
    where refusals.level = $1 and list_has_all([$2, $3, compared.a_id, compared.b_id], [keeper_id, member_id])
    order by list_has_all([$2, $3], [keeper_id, member_id]) desc, keeper_id, member_id
    limit 1
),

vectors as (
    select count(*) as vector_count, list(vector) as both_vectors
    from text_vectors
    where $1 = 'chunk' and text_hash in (select text_hash from items)
),

unsearched as (
    select
        bool_or(not has_words) as is_wordless,
        max(unreadable_script) as script
    from text_copies
    where $1 = 'chunk' and text_hash in (select text_hash from items)
),

facts as (
    select
        asked.*,
        together,
        compared,
        refused,
        settings,
        unsearched.*,
        search_floor.floor,
        screen_fit.is_on as is_screened,
        case
            when vectors.vector_count = 2
                then round(cast(list_cosine_similarity(both_vectors[1], both_vectors[2]) as double), 5)
        end as unlisted_cosine,
        case
            when not compared.is_direct
                then format(
                    'Identical copies are paired only through their leader, so these two texts met as {} and {}. ',
                    compared.a_id, compared.b_id
                )
            else ''
        end as by_proxy,
        by_proxy || 'They were accepted as a pair (' || compared.reason || '), but ' as accepted
    from asked
    cross join settings
    cross join vectors
    cross join unsearched
    cross join search_floor
    cross join screen_fit
    left join together on true
    left join compared on true
    left join refused on true
),

answered as (
    select
        *,
        case
            when together.steps = 0
                then ['together', together.decided_in, format(
                    'They are in one group, and {} was dropped for {}: {}.',
                    together.dropped_id, together.canonical_id, together.reason
                )]
            when together.steps = 1
                then ['together', together.decided_in, format(
                    'They are in one group: each was dropped as a duplicate of {}.', together.canonical_id
                )]
            when a is null or b is null
                then ['not in the input', 'documents', format(
                    'They are apart, and {} was not in the input of the last build.', if(a is null, $2, $3)
                )]
            when a.keeper_id = b.keeper_id
                then ['unpublished', 'gate', 'The last build put them in one group, but it published nothing.']
            when $1 = 'chunk' and a.doc_id = b.doc_id
                then ['rule', 'same_document', format(
                    'They are apart because both are in the document {}, and a group holds at most one of its chunks.',
                    a.doc_id
                )]
            when a.scope_key != b.scope_key
                then ['rule', 'other_scope', format(
                    'They are apart because of the rule other_scope: the scopes differ, "{}" and "{}".',
                    a.scope_key, b.scope_key
                )]
            when compared.decision != 'merge'
                then [
                    case compared.decided_by
                        when 'threshold' then 'score'
                        when 'veto' then if(compared.rule is null, 'passages', 'rule')
                        when 'coverage' then 'passages'
                        when 'documents' then 'override'
                        when 'whole score' then 'score'
                        when 'whole rule' then 'rule'
                        else replace(compared.decided_by, 'whole ', '')
                    end,
                    case compared.decided_by
                        when 'rule' then compared.rule
                        when 'veto' then coalesce(compared.rule, 'copy_verdicts')
                        when 'override' then 'overrides'
                        when 'documents' then 'answered_documents'
                        when 'threshold' then 'thresholds'
                        else if(starts_with(compared.decided_by, 'whole '), 'whole_verdicts', 'copy_verdicts')
                    end,
                    by_proxy
                    || if(compared.decision = 'review', 'They are apart until a review approves them', 'They are apart')
                    || case compared.decided_by
                        when 'rule' then ', because of the rule '
                        when 'veto' then if(compared.rule is null, ', because of ', ', because of the rule ')
                        else ': '
                    end
                    || compared.reason || '.'
                ]
            when compared.decision = 'merge'
                then [
                    if(refused.refusal in ('reference', 'group size'), refused.refusal, 'linkage'),
                    'refusals',
                    accepted || coalesce(refused.reason, 'these copies are in other groups than those') || '.'
                ]
            when $1 = 'document'
                then ['never a candidate', 'document_candidates', format(
                    'They were never a candidate pair. The search found neither that their wording matches as a whole '
                    || '(Jaccard {} or more), nor that every chunk of each has a close chunk in the other.',
                    settings.min_jaccard
                )]
            else [
                'never a candidate',
                'candidate_pairs',
                format(
                    'They were never a candidate pair. The search found no match in wording (Jaccard {} or more), and ',
                    settings.min_jaccard
                ) || case
                    when settings.quick then 'a quick run looks for no rewrites.'
                    when is_wordless then 'a text without words is not embedded.'
                    when script is not null then format('the model cannot read {} script.', script)
                    when unlisted_cosine < floor
                        then format('their cosine {:.3f} is under the search floor {}.', unlisted_cosine, floor)
                    when unlisted_cosine is not null
                        then format(
                            'though their cosine is {:.3f}, neither was among the neighbours found for the other.',
                            unlisted_cosine
                        )
                    when is_screened then 'the screen saw no likeness, so they were not both embedded.'
                    else 'one of them has no usable vector.'
                end
            ]
        end as outcome
    from facts
)

select
    outcome[1] = 'together' as are_together,
    outcome[1] as cause,
    outcome[3] as explanation,
    outcome[2] as decided_in,
    if(compared.a_id is null, null, [compared.a_id, compared.b_id]) as compared_as,
    compared.decision,
    compared.rung,
    compared.score,
    compared.jaccard,
    coalesce(compared.cosine, unlisted_cosine) as cosine,
    compared.threshold,
    coalesce(cast(compared.objections as struct(rule varchar, action varchar, reason varchar)[]), []) as objections
from answered
