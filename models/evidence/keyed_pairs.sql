{{ config(materialized='ephemeral') }}

with compared_pairs as (
    select * from {{ ref('neardup', 'compared_pairs') }}
),

column_differences as (
    select * from {{ ref('neardup', 'column_differences') }}
),

difference_fields as (
    select * from {{ ref('neardup', 'difference_fields') }}
),

neardup_words as (
    select * from {{ ref('neardup', 'neardup_words') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

-- What a pair's rows take from its documents, beside the two texts.
asides as (
    select
        a_chunk,
        b_chunk,
        sum({{ neardup.key_of('to_json(listed)') }}) as aside_key
    from (
        select * from column_differences
        union all by name
        select * from difference_fields
    ) as listed
    group by a_chunk, b_chunk
),

common as (
    select
        md5(concat_ws(
            ' ', {{ neardup.code_key() }}, settings.version,
            (select sum({{ neardup.key_of('to_json(neardup_words)') }}) from neardup_words)
        )) as common_key
    from settings
),

wanted as (
    select
        compared_pairs.a_chunk,
        compared_pairs.b_chunk,
        compared_pairs.a_doc_id,
        compared_pairs.b_doc_id,
        compared_pairs.diff_key,
        {{ neardup.key_of(
            'compared_pairs.a_chunk', 'compared_pairs.b_chunk', 'compared_pairs.a_doc_id', 'compared_pairs.b_doc_id',
            'compared_pairs.diff_key', 'asides.aside_key', 'common.common_key'
        ) }} as reuse_key
    from compared_pairs
    left join asides using (a_chunk, b_chunk)
    cross join common
    where compared_pairs.diff_key is not null or asides.aside_key is not null
),

kept as (
    {{ neardup.stored_keys(this.replace_path(identifier='differences'), 'wanted') }}
)

select
    wanted.*,
    kept.reuse_key is not null as is_stored
from wanted
left join kept on wanted.reuse_key = kept.reuse_key
