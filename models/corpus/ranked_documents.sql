with recursive documents as (
    select * from {{ ref('neardup', 'documents') }}
),

overrides as (
    select * from {{ ref('neardup', 'overrides') }}
),

stored_keepers as (
    select * from {{ ref('neardup', 'stored_keepers') }}
    where level = 'document' and kept_since is not null
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

with_history as (
    select
        documents.doc_id,
        documents.text_hash,
        documents.is_reference,
        documents.created_at,
        case
            -- A file's name proves nothing, unless the document says that it is its title.
            when {{ neardup.file_format('documents.title') }} != '' then null
            when
                {{ neardup.file_format('documents.doc_id') }} not in ('', 'html', 'htm')
                and documents.title = parse_filename(documents.doc_id, true)
                and not contains(replace(left(documents.text, 500), chr(13), ''), documents.title || chr(10))
                then null
            else {{ neardup.title_words('documents.title') }}
        end as title_words,
        coalesce(documents.priority, 0) as priority,
        stored_keepers.item_id is not null as was_kept,
        -- A keeper that was edited keeps its place ahead of copies, but not ahead of other keepers.
        if(starts_with(documents.text_hash, stored_keepers.text_hash), stored_keepers.kept_since, null) as kept_since,
        if(list_contains(settings.active_rules, 'other_scope'), coalesce(documents.scope, ''), '') as scope_key,
        if(settings.keeper_order = 'fuller', length(documents.text), 0) as fullness,
        -- An excuse may cover marks that one side has lost, so the side that has them is the one to keep.
        if(settings.support = 'mutual', {{ neardup.mark_count('documents.text') }}, 0) as mark_count
    from documents
    left join stored_keepers on documents.doc_id = stored_keepers.item_id
    cross join settings
),

ordered as (
    select
        *,
        {{ neardup.words_key('title_words') }} as title_key,
        row_number() over (
            order by
                is_reference desc, priority desc, fullness desc,
                was_kept desc, kept_since asc, mark_count desc, created_at asc, doc_id asc
        ) as place
    from with_history
),

choices as (
    select
        overrides.keeper_id,
        other.doc_id as other_id,
        other.place
    from overrides
    inner join ordered as keeper on overrides.keeper_id = keeper.doc_id
    inner join ordered as other
        on if(overrides.keeper_id = overrides.a_doc_id, overrides.b_doc_id, overrides.a_doc_id) = other.doc_id
    where
        not other.is_reference
        and list_sort([keeper.text_hash, other.text_hash]) = list_sort([overrides.a_hash, overrides.b_hash])
),

-- A keeper chosen over another chosen keeper moves ahead of that one too. The limit ends a circle of choices.
moves as (
    select
        keeper_id,
        place,
        1 as steps
    from choices
    union
    select
        choices.keeper_id,
        moves.place,
        moves.steps + 1 as steps
    from moves
    inner join choices on moves.keeper_id = choices.other_id
    where moves.steps < 50
),

chosen as (
    select
        keeper_id,
        min(place - steps / 100) as place
    from moves
    group by keeper_id
)

select
    ordered.* exclude (place, mark_count),
    row_number() over (order by least(ordered.place, chosen.place), ordered.place) as keeper_rank
from ordered
left join chosen on ordered.doc_id = chosen.keeper_id
