with first_objections as (
    select * from {{ ref('neardup', 'first_objections') }}
),

pair_evidence as (
    select * from {{ ref('neardup', 'pair_evidence') }}
),

passages as not materialized (
    select * from {{ ref('neardup', 'passages') }}
),

passage_boilerplate as (
    select * from {{ ref('neardup', 'passage_boilerplate') }}
),

overrides as (
    select * from {{ ref('neardup', 'overrides') }}
),

screen_fit as (
    select * from {{ ref('neardup', 'screen_fit') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

objected as (
    select
        pair_id,
        bool_or(action = 'exclude') as is_excluded,
        bool_or(is_sampled_by_kind) as is_edit
    from first_objections
    group by pair_id
),

-- A large corpus does not pay for vectors that could not change the outcome.
settled as (
    select pair_evidence.pair_id
    from pair_evidence
    inner join screen_fit on screen_fit.is_on
    left join objected using (pair_id)
    cross join settings
    where
        not pair_evidence.words_differ
        or objected.is_excluded
        -- Until there is a threshold or a label, these cannot merge whatever the test says.
        or (
            (pair_evidence.rung = 'semantic' or objected.is_edit)
            and settings.threshold is null
            and not exists (select 1 from overrides)
        )
),

tested as (
    select
        pair_evidence.a_chunk,
        pair_evidence.b_chunk,
        pair_evidence.cosine,
        settings.quick or pair_evidence.level = 'document' as is_by_jaccard,
        hash(
            pair_evidence.pair_id, concat(pair_evidence.a_hash, pair_evidence.b_hash),
            a_lines.boilerplate, b_lines.boilerplate,
            is_by_jaccard, settings.model_key, settings.version
        ) as reuse_key
    from pair_evidence
    anti join settled using (pair_id)
    left join passage_boilerplate as a_lines on pair_evidence.a_chunk = a_lines.passage_id
    left join passage_boilerplate as b_lines on pair_evidence.b_chunk = b_lines.passage_id
    cross join settings
    where pair_evidence.has_boilerplate and pair_evidence.is_aligned and pair_evidence.rung != 'exact'
),

wanted as (
    select
        tested.*,
        settings.config
    from tested
    cross join settings
),

{{ neardup.cached(
    ['a_chunk', 'b_chunk'], 'scores', 'struct_pack(
        raw_score := ' ~ neardup.score_texts('a_side.text', 'b_side.text') ~ ',
        residual_score := ' ~ neardup.score_texts(
            'coalesce(a_lines.residual_text, a_side.text)', 'coalesce(b_lines.residual_text, b_side.text)'
        ) ~ '
    )',
    joins='
        inner join passages as a_side on a_chunk = a_side.passage_id
        inner join passages as b_side on b_chunk = b_side.passage_id
        left join passage_boilerplate as a_lines on a_chunk = a_lines.passage_id
        left join passage_boilerplate as b_lines on b_chunk = b_lines.passage_id'
) }}
