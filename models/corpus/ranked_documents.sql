with documents as not materialized (
    select {{ neardup.document_columns() }} from {{ ref('neardup', 'documents') }}
),

document_versions as (
    select * from {{ ref('neardup', 'document_versions') }}
),

stored_keepers as (
    select * from {{ ref('neardup', 'stored_keepers') }}
    where level = 'document' and kept_since is not null
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

worded as (
    select
        documents.doc_id,
        case
            -- A file's name proves nothing, unless the document says that it is its title.
            when {{ neardup.file_format('documents.title') }} != '' then null
            when
                {{ neardup.file_format('documents.doc_id') }} not in ('', 'html', 'htm')
                and documents.title = parse_filename(documents.doc_id, true)
                and not contains(replace(left(documents.text, 500), chr(13), ''), documents.title || chr(10))
                then null
            else {{ neardup.title_words('documents.title') }}
        end as title_words
    from documents
    where documents.title is not null
),

titles as (
    select
        *,
        {{ neardup.words_key('title_words') }} as title_key
    from worded
),

with_history as materialized (
    select
        documents.doc_id,
        documents.text_hash,
        documents.is_reference,
        documents.created_at,
        titles.title_words,
        titles.title_key,
        coalesce(documents.priority, 0) as priority,
        stored_keepers.item_id is not null as was_kept,
        -- A keeper that was edited keeps its place ahead of copies, but not ahead of other keepers.
        if(
            {{ neardup.is_as_stored('documents.text_hash', 'stored_keepers.text_hash') }},
            stored_keepers.kept_since, null
        ) as kept_since,
        if(list_contains(settings.active_rules, 'other_scope'), coalesce(documents.scope, ''), '') as scope_key,
        if(settings.keeper_order = 'fuller', length(regexp_replace(documents.text, '\s+', '', 'g')), 0) as fullness,
        -- An excuse may cover marks that one side has lost, so the side that has them is the one to keep.
        if(settings.support = 'mutual', {{ neardup.mark_count('documents.text') }}, 0) as mark_count,
        if(settings.keep = 'longest', length(documents.text), null) as characters,
        document_versions.version as own_version,
        if(starts_with(documents.text, '‣ '), len(string_split(documents.text, chr(10) || '‣ ')), 0) as field_count,
        coalesce(length(documents.other_columns), 0) as column_characters
    from documents
    left join titles on documents.doc_id = titles.doc_id
    left join document_versions on documents.doc_id = document_versions.doc_id
    left join stored_keepers on documents.doc_id = stored_keepers.item_id
    cross join settings
),

standings as (
    select
        with_history.* exclude (characters, own_version),
        dense_rank() over (
            order by
                characters desc nulls last,
                if(settings.keep = 'newest', created_at, null) desc nulls last,
                if(settings.keep = 'newest', own_version, null) desc nulls last,
                if(settings.keep = 'oldest', created_at, null) asc nulls last,
                if(settings.keep = 'oldest', own_version, null) asc nulls last
        ) as preference,
        row_number() over (
            order by
                was_kept desc, kept_since asc, mark_count desc, created_at asc,
                field_count desc, column_characters desc, doc_id asc
        ) as standing
    from with_history
    cross join settings
),

best_copies as (
    select
        text_hash,
        min(standing) as standing
    from standings
    semi join document_versions using (text_hash)
    group by text_hash
),

versioned_texts as (
    select
        document_versions.text_hash,
        document_versions.text_version,
        min(best_copies.standing) over (partition by document_versions.page order by document_versions.text_version)
            as standing
    from document_versions
    inner join best_copies on document_versions.text_hash = best_copies.text_hash
),

-- A page's newer text takes the standing of its older ones. All its copies move together, so they keep their keeper.
successors as (
    select
        text_hash,
        max(text_version) as version,
        min(standing) as standing
    from versioned_texts
    group by text_hash
)

select
    standings.* exclude (standing),
    successors.version,
    row_number() over (
        order by
            standings.is_reference desc, standings.preference asc, standings.priority desc, standings.fullness desc,
            coalesce(successors.standing, standings.standing) asc, successors.version desc, standings.standing asc
    ) as keeper_rank
from standings
left join successors on standings.text_hash = successors.text_hash
