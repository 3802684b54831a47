with ranked_chunks as (
    select * from {{ ref('neardup', 'ranked_chunks') }}
),

whole_pairs as (
    select * from {{ ref('neardup', 'whole_pairs') }}
),

ranked_documents as (
    select * from {{ ref('neardup', 'ranked_documents') }}
),

document_groups as (
    select * from {{ ref('neardup', 'document_groups') }}
),

accepted_pairs as (
    select * from {{ ref('neardup', 'accepted_pairs') }}
),

passage_boilerplate as (
    select * from {{ ref('neardup', 'passage_boilerplate') }}
),

text_links as (
    select * from {{ ref('neardup', 'text_links') }}
),

verdicts as (
    select * from {{ ref('neardup', 'verdicts') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

dropped_documents as (
    select
        member.doc_id,
        keeper.doc_id as keeper_doc_id
    from document_groups as member
    inner join document_groups as keeper on member.group_id = keeper.group_id and keeper.is_canonical
    where not member.is_canonical
),

ranked as (
    select
        ranked_chunks.*,
        ranked_chunks.chunk_id as item_id,
        dropped_documents.keeper_doc_id,
        dropped_documents.doc_id is null as can_keep
    from ranked_chunks
    left join dropped_documents on ranked_chunks.doc_id = dropped_documents.doc_id
),

items as (
    {{ neardup.seated('chunk', 'ranked') }}
),

possible as (
    {{ neardup.possible_offers('chunk', 'items') }}
),

matches as (
    select
        unnest([a_id, b_id]) as chunk_id,
        unnest([b_id, a_id]) as other_id
    from accepted_pairs
    where level = 'chunk'
),

stand_ins as (
    select
        stand_in.chunk_id,
        gone.chunk_id as gone_id,
        gone.text_hash as gone_hash
    from matches
    inner join items as gone on matches.other_id = gone.chunk_id
    inner join items as stand_in on matches.chunk_id = stand_in.chunk_id and gone.keeper_doc_id = stand_in.doc_id
),

-- A document that matched whole may have chunks that line up with none. Then all of its keeper stands in for them.
standing_in_whole as (
    select items.keeper_doc_id as doc_id
    from items
    inner join ranked_documents as gone on items.doc_id = gone.doc_id
    inner join ranked_documents as keeper on items.keeper_doc_id = keeper.doc_id and gone.text_hash != keeper.text_hash
    anti join stand_ins on items.chunk_id = stand_ins.gone_id
    anti join passage_boilerplate on items.chunk_id = passage_boilerplate.passage_id and passage_boilerplate.is_pure
),

-- Dropping a stand-in for a keeper that does not match what it stands in for would make a chain.
chaining as (
    select distinct
        possible.keeper_id,
        possible.member_id
    from possible
    inner join stand_ins on possible.member_id = stand_ins.chunk_id
    anti join matches on possible.keeper_id = matches.chunk_id and stand_ins.gone_id = matches.other_id
    where possible.keeper_hash != possible.member_hash and possible.keeper_hash != stand_ins.gone_hash
),

-- A rewrite goes or stays entire. If it stays, so do its rewritten passages.
patching as (
    select
        possible.keeper_id,
        possible.member_id
    from possible
    inner join accepted_pairs on possible.pair_id = accepted_pairs.pair_id
    inner join items as member on possible.member_id = member.chunk_id and member.can_keep
    inner join whole_pairs on accepted_pairs.document_pair_id = whole_pairs.pair_id
    where
        accepted_pairs.rung = 'semantic'
        and whole_pairs.may_be_rewrite
        and not whole_pairs.are_single_chunks
        and least(whole_pairs.shorter_covered, whole_pairs.longer_covered) >= 0.4
),

component_pairs as (
    {{ neardup.component_pairs("if(settings.linkage = 'split', settings.max_component, 0)") }}
),

split_parts as (
    select
        unnest(neardup_split_components(
            (
                select list((text_links.a_hash, text_links.b_hash, text_links.score)) from text_links
                where text_links.level = 'chunk'
            ),
            (
                select list((component_pairs.a_hash, component_pairs.b_hash)) from component_pairs
                where component_pairs.score >= (select limits.split_floor from settings as limits)
            )
        ), recursive := true)
    from settings
    where settings.linkage = 'split'
),

offers as materialized (
    select
        possible.* replace (case
            when possible.refusal is not null then possible.refusal
            when possible.keeper_hash = possible.member_hash or possible.answer_id is not null then null
            when
                chaining.member_id is not null
                or possible.member_doc_id in (select standing_in_whole.doc_id from standing_in_whole)
                then 'stand-in'
            when patching.member_id is not null then 'patchwork'
            when settings.linkage = 'split' and not coalesce(keeper_part.first_hash = member_part.first_hash, false)
                then 'split'
        end as refusal)
    from possible
    left join chaining on possible.keeper_id = chaining.keeper_id and possible.member_id = chaining.member_id
    left join patching on possible.keeper_id = patching.keeper_id and possible.member_id = patching.member_id
    left join split_parts as keeper_part on possible.keeper_hash = keeper_part.text_hash
    left join split_parts as member_part on possible.member_hash = member_part.text_hash
    cross join settings
),

-- An objection to the words of two chunks holds for every copy of them.
apart as (
    select
        a_id,
        b_id,
        a_hash,
        b_hash,
        is_marked_apart,
        is_forbidden,
        a_hash != b_hash and (decided_by = 'override' or objections[1].holds_for_copies) as is_by_text
    from verdicts
    where level = 'chunk' and decision != 'merge' and (decided_by = 'rule' or is_forbidden)
)

select * from (
    {{ neardup.assign_keepers('chunk', 'items', 'offers', 'apart', "settings.linkage = 'complete'") }}
)
