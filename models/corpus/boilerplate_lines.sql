with documents as (
    select {{ neardup.document_columns() }} from {{ ref('neardup', 'documents') }}
),

mirror_pairs as (
    select * from {{ ref('neardup', 'mirror_pairs') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

-- The mirrors of a page count once, or a page that is copied often enough would become its own boilerplate.
originals as (
    select
        mirror_pairs.b_hash as text_hash,
        min(mirror_pairs.a_hash) as page_hash
    from mirror_pairs
    cross join settings
    where mirror_pairs.jaccard >= settings.min_jaccard
    group by mirror_pairs.b_hash
),

pages as (
    select
        documents.family,
        documents.text,
        hash(coalesce(originals.page_hash, documents.text_hash)) as page_key
    from documents
    left join originals on documents.text_hash = originals.text_hash
),

families as (
    select
        family,
        count(distinct page_key) as page_count
    from pages
    group by family
),

-- A text of one line has nothing around its content.
page_lines as (
    select
        family,
        page_key,
        unnest(string_split(text, chr(10))) as raw_line
    from pages
    where contains(text, chr(10))
),

keyed_lines as materialized (
    select
        family,
        page_key,
        raw_line,
        md5_number(lower(replace(replace(replace(raw_line, ' ', ''), chr(9), ''), chr(13), ''))) as line_key
    from page_lines
    where raw_line != ''
),

counted as (
    select
        keyed_lines.family,
        keyed_lines.line_key,
        count(distinct keyed_lines.page_key) as document_count,
        document_count / any_value(families.page_count) as share
    from keyed_lines
    inner join families on keyed_lines.family = families.family
    group by keyed_lines.family, keyed_lines.line_key
),

common as (
    select counted.*
    from counted
    cross join settings
    where counted.document_count >= settings.boilerplate_min_documents and counted.share >= settings.boilerplate_share
)

select distinct
    common.family,
    {{ neardup.trimmed('keyed_lines.raw_line') }} as line,
    common.document_count,
    common.share
from common
inner join keyed_lines on common.family = keyed_lines.family and common.line_key = keyed_lines.line_key
where regexp_matches(keyed_lines.raw_line, '[\p{L}\p{N}]')
