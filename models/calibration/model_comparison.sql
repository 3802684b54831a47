with labelled_pairs as (
    select * from {{ ref('neardup', 'labelled_pairs') }}
),

label_scores as (
    select * from {{ ref('neardup', 'label_scores') }}
),

texts as (
    select * from {{ ref('neardup', 'texts') }}
),

bands as (
    select * from {{ ref('neardup', 'bands') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

-- A cosine threshold is for passages where the definition samples them, and otherwise for whole documents.
answers as (
    select
        labelled_pairs.*,
        labelled_pairs.consensus = 'duplicate' as is_duplicate,
        if(
            labelled_pairs.is_whole,
            labelled_pairs.consensus != 'unsure',
            label_scores.is_counted and label_scores.stratum_kind = 'band'
        ) as is_counted
    from labelled_pairs
    inner join settings on labelled_pairs.is_whole != settings.labels_passages
    left join label_scores on labelled_pairs.pair_key = label_scores.pair_key
),

sampled as materialized (
    select
        text,
        row_number() over (order by text_hash) as place
    from texts
    where has_words and {{ neardup.setting_list('compare_models') | length > 0 }}
    order by text_hash
    limit 60
),

-- Each model is a select of its own, because a UDF takes one model for all of its rows.
pairs as (
    select
        a_text,
        b_text,
        pair_key
    from answers
    union all
    select
        a_side.text as a_text,
        b_side.text as b_text,
        null as pair_key
    from sampled as a_side
    inner join sampled as b_side on b_side.place - a_side.place between 1 and 3
),

scored as materialized (
    select
        cast(null as varchar) as model,
        cast(null as double) as texts_per_second,
        cast(null as varchar) as pair_key,
        cast(null as double) as score
    where false
    {% for model_name in neardup.setting_list('compare_models') | unique -%}
        union all
        select
            compared.model,
            compared.texts_per_second,
            pairs.pair_key,
            neardup_similarity(pairs.a_text, pairs.b_text, compared.other_config) as score
        from (
            select
                {{ neardup.literal(model_name) }} as model,
                cast(json_merge_patch(config, json_object('model', model, 'time_budget', 1e9)) as varchar)
                    as other_config,
                neardup_embedding_rate((select list(sampled.text) from sampled), other_config) as texts_per_second
            from (select settings.config from settings) as own
        ) as compared
        cross join pairs
    {% endfor %}
),

-- The labels' weights stand in for the bands' populations, so the corpus is not embedded again.
labels as (
    select
        scored.model as scale,
        coalesce(bands.band_lower, 0) as band_lower,
        answers.is_duplicate,
        answers.design,
        answers.weight
    from scored
    inner join answers on scored.pair_key = answers.pair_key
    left join bands on {{ neardup.in_band('scored.score') }}
    -- Documents are found by their words too, so one under every band is a miss.
    where answers.is_counted and (answers.is_whole or bands.band_lower is not null)
),

rates as (
    {{ neardup.weighted_rates('labels', 'scale, band_lower') }}
),

populations as (
    select
        scale,
        band_lower,
        sum(weight) / count(distinct design) as population
    from labels
    group by scale, band_lower
),

model_bands as (
    select
        rates.*,
        populations.population,
        1 as search_recall
    from rates
    inner join populations on rates.scale = populations.scale and rates.band_lower = populations.band_lower
),

judged as (
    {{ neardup.judged_cutoffs('model_bands') }}
),

chosen as (
    select * from judged
    where can_merge and cutoff > 0
    qualify cutoff = min(cutoff) over (partition by scale)
),

summarised as (
    select
        scored.model,
        avg(scored.score) filter (scored.pair_key is null) as random_pair_mean,
        median(scored.score) filter (answers.is_duplicate) as duplicate_median,
        count(scored.pair_key) as labels,
        max(scored.texts_per_second) as texts_per_second
    from scored
    left join answers on scored.pair_key = answers.pair_key
    group by scored.model
)

select
    summarised.*,
    chosen.cutoff as merge_threshold,
    chosen.false_merge_rate,
    chosen.false_merge_bound,
    chosen.false_miss_rate
from summarised
left join chosen on summarised.model = chosen.scale
