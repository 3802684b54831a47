{{ config(materialized='ephemeral') }}

with embeddable_texts as (
    select * from {{ ref('neardup', 'embeddable_texts') }}
),

screen_neighbours as (
    select * from {{ ref('neardup', 'screen_neighbours') }}
),

lexical_proposals as (
    select * from {{ ref('neardup', 'lexical_proposals') }}
),

screen_fit as (
    select * from {{ ref('neardup', 'screen_fit') }}
),

overrides as (
    select * from {{ ref('neardup', 'overrides') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

approved as (
    select unnest([left(pair_key, 16), right(pair_key, 16)]) as text_key
    from overrides
    where verdict = 'always' and level = 'chunk'
),

listed as (
    select
        text_hash,
        unnest(neighbours).vector_key as other_hash
    from screen_neighbours
),

plausible as (
    select distinct
        least(text_hash, other_hash) as a_hash,
        greatest(text_hash, other_hash) as b_hash
    from listed
    where text_hash != other_hash
),

-- A cosine adds nothing to a pair that shared wording has proposed, or that lies within one document.
unsettled as (
    select
        plausible.a_hash,
        plausible.b_hash
    from plausible
    inner join embeddable_texts as a_side on plausible.a_hash = a_side.text_hash
    inner join embeddable_texts as b_side on plausible.b_hash = b_side.text_hash
    left join lexical_proposals
        on plausible.a_hash = lexical_proposals.a_hash and plausible.b_hash = lexical_proposals.b_hash
    cross join screen_fit
    cross join settings
    where
        coalesce(lexical_proposals.jaccard, 0) < screen_fit.settled_jaccard
        and not (
            list_contains(settings.active_rules, 'same_document')
            and coalesce(a_side.only_doc_id = b_side.only_doc_id, false)
        )
)

select embeddable_texts.text_hash
from embeddable_texts
inner join screen_fit on not screen_fit.is_on
union
select unnest([a_hash, b_hash]) as text_hash from unsettled
union
-- A pair that a person approved must be found again.
select embeddable_texts.text_hash
from embeddable_texts
where
    if(
        exists (select 1 from approved), {{ neardup.text_key('embeddable_texts.text') }}, null
    ) in (select approved.text_key from approved)
union
-- A full list may hide an unsettled neighbour.
select screen_neighbours.text_hash
from screen_neighbours
inner join settings on len(screen_neighbours.neighbours) > settings.neighbours
