with compared_pairs as (
    select * from {{ ref('neardup', 'compared_pairs') }}
),

passages as (
    select * from {{ ref('neardup', 'passages') }}
),

passage_boilerplate as (
    select * from {{ ref('neardup', 'passage_boilerplate') }}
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
        hash(distinct_pairs.diff_key, settings.version) as cache_key
    from distinct_pairs
    cross join settings
),

{{ neardup.cached(
    ['diff_key'], 'diff', 'neardup_word_diff(a_side.text, b_side.text, a_lines.boilerplate, b_lines.boilerplate)',
    joins='
        inner join passages as a_side on a_chunk = a_side.passage_id
        inner join passages as b_side on b_chunk = b_side.passage_id
        left join passage_boilerplate as a_lines on a_chunk = a_lines.passage_id
        left join passage_boilerplate as b_lines on b_chunk = b_lines.passage_id'
) }}
