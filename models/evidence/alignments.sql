with compared_pairs as (
    select * from {{ ref('neardup', 'compared_pairs') }}
),

passages as not materialized (
    select * from {{ ref('neardup', 'passages') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

distinct_pairs as (
    select distinct on (diff_key)
        diff_key,
        a_chunk,
        b_chunk
    from compared_pairs
    where diff_key is not null
),

wanted as not materialized (
    select
        distinct_pairs.*,
        hash(distinct_pairs.diff_key, settings.version) as reuse_key
    from distinct_pairs
    cross join settings
),

sides as (
    select
        passage_id,
        text
    from passages
    where passage_id in (select unnest([distinct_pairs.a_chunk, distinct_pairs.b_chunk]) from distinct_pairs)
),

-- In this order, a worker meets a text again while it still remembers reading it.
{{ neardup.cached(
    ['diff_key'], 'alignment', 'neardup_align(a_text, b_text)',
    gathered='a_side.text as a_text, b_side.text as b_text',
    gathered_by='a_chunk, b_chunk',
    joins='
        inner join sides as a_side on a_chunk = a_side.passage_id
        inner join sides as b_side on b_chunk = b_side.passage_id'
) }}
