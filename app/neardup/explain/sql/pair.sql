-- Why the items $2 and $3 of level $1 are together or apart. The first cause that holds is the answer.
with items as (
    select
        item_fates.*,
        ranked_documents.is_reference,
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

comparisons as (
    select
        a_chunk as a_id, b_chunk as b_id, decision, reason, rung, score, jaccard, cosine, threshold, decided_by, rule
    from verdicts
    where $1 = 'chunk' and level = 'chunk'
    union all by name
    select
        decisions.a_doc_id as a_id,
        decisions.b_doc_id as b_id,
        decisions.decision,
        decisions.reason,
        decisions.rung,
        decisions.score,
        document_candidates.jaccard,
        decisions.threshold,
        case
            when decisions.basis = 'chunks' then 'coverage'
            when decisions.reason = whole.reason then whole.decided_by
            else 'veto'
        end as decided_by,
        if(decisions.reason = whole.reason, whole.rule, null) as rule
    from document_decisions as decisions
    left join document_candidates using (a_doc_id, b_doc_id)
    left join verdicts as whole
        on
            whole.level = 'document'
            and decisions.a_doc_id = least(whole.a_doc_id, whole.b_doc_id)
            and decisions.b_doc_id = greatest(whole.a_doc_id, whole.b_doc_id)
    where $1 = 'document'
),

-- Identical copies are paired only through their leader, so the two texts may have met under other ids.
compared as (
    select comparisons.*, list_sort([a_id, b_id]) = list_sort([$2, $3]) as is_direct
    from comparisons
    inner join copies as a_copy on comparisons.a_id = a_copy.item_id
    inner join copies as b_copy on comparisons.b_id = b_copy.item_id
    inner join asked on list_sort([a_copy.text_hash, b_copy.text_hash]) = asked.hashes
    order by
        is_direct desc,
        coalesce(rule in ('same_document', 'other_scope', 'stream_neighbours'), false),
        (a_id in ($2, $3) or b_id in ($2, $3)) desc,
        a_id,
        b_id
    limit 1
),

objected as (
    select coalesce(list(struct_pack(rule, action, reason) order by action, rule_number), []) as objections
    from standing_objections
    semi join compared
        on list_sort([a_chunk, b_chunk]) = list_sort(
            [item_id || if($1 = 'chunk', '', '#whole') for item_id in [compared.a_id, compared.b_id]]
        )
    where level = $1
),

-- The other members of the two items' groups.
fellows as (
    select item_fates.*, items.item_id as beside_id
    from item_fates
    inner join items on item_fates.level = items.level and item_fates.group_id = items.group_id
    where item_fates.item_id != items.item_id
),

-- The member of one item's group that the other item does not match.
obstacle as (
    select
        fellows.item_id,
        fellows.beside_id,
        outsider.item_id as outsider_id,
        $1 = 'chunk' and fellows.doc_id = outsider.doc_id as is_same_document
    from fellows
    inner join items as outsider on fellows.beside_id != outsider.item_id
    left join text_links
        on
            text_links.level = $1
            and least(fellows.text_hash, outsider.text_hash) = text_links.a_hash
            and greatest(fellows.text_hash, outsider.text_hash) = text_links.b_hash
    cross join settings
    where
        is_same_document
        or (
            fellows.text_hash != outsider.text_hash
            and text_links.a_hash is null
            and (fellows.canonical_id is null or settings.linkage = 'complete' or $1 = 'document')
        )
    order by fellows.canonical_id is null desc, fellows.item_id
    limit 1
),

-- A chunk that was not offered to a better keeper, because a dropped document relies on its own.
stand_in as (
    select items.item_id, dropped_document.item_id as dropped_doc_id
    from items
    inner join items as other on items.item_id != other.item_id
    inner join ranked_chunks as own on items.item_id = own.chunk_id
    inner join ranked_chunks as keeper on other.keeper_id = keeper.chunk_id and keeper.keeper_rank < own.keeper_rank
    inner join item_fates as dropped_document
        on dropped_document.level = 'document' and items.doc_id = dropped_document.canonical_id
    anti join chunk_offers on other.keeper_id = chunk_offers.keeper_id and items.item_id = chunk_offers.member_id
        and chunk_offers.refusal is distinct from 'stand-in'
    where $1 = 'chunk' and items.fate = 'kept'
    order by all
    limit 1
),

crowd as (
    select max(group_size) as group_size from oversized_texts
    where level = $1 and text_hash in (select text_hash from items)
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
    from texts
    where $1 = 'chunk' and text_hash in (select text_hash from items)
),

facts as (
    select
        asked.*,
        together,
        compared,
        obstacle,
        stand_in,
        settings,
        crowd.group_size,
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
    cross join crowd
    cross join vectors
    cross join unsearched
    cross join search_floor
    cross join screen_fit
    left join together on true
    left join compared on true
    left join obstacle on true
    left join stand_in on true
),

answered as (
    select
        *,
        if($1 = 'chunk', 'groups', 'document_groups') as grouping_model,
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
                        when 'veto' then 'passages'
                        when 'coverage' then 'passages'
                        else compared.decided_by
                    end,
                    case compared.decided_by
                        when 'rule' then compared.rule
                        when 'override' then 'overrides'
                        when 'threshold' then 'thresholds'
                        else 'document_decisions'
                    end,
                    by_proxy
                    || if(compared.decision = 'review', 'They are apart until a review approves them', 'They are apart')
                    || case compared.decided_by
                        when 'rule' then ', because of the rule '
                        when 'veto' then ', because of '
                        else ': '
                    end
                    || compared.reason || '.'
                ]
            when compared.decision = 'merge' and a.is_reference and b.is_reference
                then ['reference', grouping_model, accepted || 'both are in the reference, which loses nothing.']
            when compared.decision = 'merge' and group_size is not null and a.text_hash != b.text_hash
                then ['group size', 'oversized_texts', accepted || format(
                    'their group would have {} distinct texts, over the max_group_size of {}.',
                    group_size, settings.max_group_size
                )]
            when compared.decision = 'merge' and obstacle.is_same_document
                then ['linkage', grouping_model, accepted || format(
                    '{} is grouped with {}, from the document of {}. A group holds one chunk of any document.',
                    obstacle.beside_id, obstacle.item_id, obstacle.outsider_id
                )]
            when compared.decision = 'merge' and obstacle.item_id is not null
                then ['linkage', grouping_model, accepted || format(
                    '{} is grouped with {}, which is no accepted match for {}. Under {} linkage, that keeps it out.',
                    obstacle.beside_id, obstacle.item_id, obstacle.outsider_id, settings.linkage
                )]
            when compared.decision = 'merge' and stand_in.item_id is not null
                then ['linkage', 'chunk_offers', accepted || format(
                    '{} stands in for part of the dropped document {}, and dropping it too would make a chain.',
                    stand_in.item_id, stand_in.dropped_doc_id
                )]
            when compared.decision = 'merge' and a.fate = 'dropped with document' and b.fate = a.fate
                then ['linkage', 'chunk_offers', accepted
                    || 'both went with their documents, and only a chunk of a kept document can be a keeper.']
            when compared.decision = 'merge' and coalesce(a.group_id, b.group_id) is not null
                then ['linkage', grouping_model, accepted || format(
                    '{}. Each item joins the first group that {} linkage and the rules let it into.',
                    concat_ws(
                        ' and ',
                        if(a.group_id is null, null, format('{} is in the group kept by {}', $2, a.keeper_id)),
                        if(b.group_id is null, null, format('{} is in the group kept by {}', $3, b.keeper_id))
                    ),
                    settings.linkage
                )]
            when compared.decision = 'merge'
                then ['linkage', 'chunk_offers', accepted || case
                    when settings.linkage = 'split' and $1 = 'chunk' and a.fate = 'kept' and b.fate = 'kept'
                        then format(
                            'split linkage cut their component between them, to bring every pair over {}.',
                            settings.split_floor
                        )
                    else 'neither could be the keeper of the other.'
                end]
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
    objected.objections
from answered
cross join objected
