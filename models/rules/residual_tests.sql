{#- Any built-in rule can spare a pair this test, but for the two that read its result. -#}
{% set rules = neardup.in_force('rules') %}
{% set settling_rules = rules | select('in', var('neardup_defaults')['rules'])
    | reject('in', ['templated_sibling', 'unsupported_sentence']) | list %}
{% set edit_rules = [] %}
{% for rule in rules if neardup.rule_traits(rule).is_sampled_by_kind %}{% do edit_rules.append(rule) %}{% endfor %}

with pair_evidence as (
    select * from {{ ref('neardup', 'pair_evidence') }}
),

passages as (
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

excluded as (
    select
        a_chunk,
        b_chunk
    from pair_evidence
    where
        not words_differ
        -- Until there is a threshold or a label, these cannot merge whatever the test says.
        or (
            (rung = 'semantic' or (edit_kind is not null and {{ edit_rules | length > 0 }}))
            and (select settings.threshold is null from settings)
            and not exists (select 1 from overrides)
        )
    {% for rule in settling_rules -%}
        union
        select
            a_chunk,
            b_chunk
        from {{ neardup.listed_model('rules', rule) }}
        where action = 'exclude' and list_contains((select settings.active_rules from settings), '{{ rule }}')
    {% endfor %}
),

-- A large corpus does not pay for vectors that could not change the outcome.
settled as (
    select excluded.* from excluded
    inner join screen_fit on screen_fit.is_on
),

tested as (
    select
        pair_evidence.a_chunk,
        pair_evidence.b_chunk,
        pair_evidence.cosine,
        settings.quick or pair_evidence.level = 'document' as is_by_jaccard,
        hash(
            pair_evidence.a_hash || pair_evidence.b_hash, a_lines.boilerplate, b_lines.boilerplate,
            is_by_jaccard, settings.model_key, settings.version
        ) as cache_key
    from pair_evidence
    anti join settled on pair_evidence.a_chunk = settled.a_chunk and pair_evidence.b_chunk = settled.b_chunk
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
