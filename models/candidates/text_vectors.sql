with texts_to_embed as (
    select * from {{ ref('neardup', 'texts_to_embed') }}
),

texts as (
    select * from {{ ref('neardup', 'texts') }}
),

input_rows as (
    select columns('^_nd_') from {{ ref('neardup', 'input_rows') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

chosen as (
    select
        texts.text_hash,
        texts.chunk_id,
        texts.text
    from texts
    semi join texts_to_embed on texts.text_hash = texts_to_embed.text_hash
),

total as (
    select count(*) as text_count from texts_to_embed
)

select
    chosen.text_hash,
    chosen.text_hash as vector_key,
    neardup_embed(chosen.text, total.text_count, settings.config) as vector
from chosen
cross join total
inner join settings on not settings.has_vectors
union all
select
    chosen.text_hash,
    -- The user may bring another vector for the same text.
    {{ neardup.text_hash('concat(chosen.text_hash, hash(input_rows._nd_embedding))') }} as vector_key,
    input_rows._nd_embedding as vector
from input_rows
inner join chosen on input_rows._nd_chunk_id = chosen.chunk_id
inner join settings on settings.has_vectors
where {{ neardup.is_usable_vector('input_rows._nd_embedding') }}
