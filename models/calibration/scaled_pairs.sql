{{ config(materialized='ephemeral') }}

with pair_strata as (
    select * from {{ ref('neardup', 'pair_strata') }}
),

label_scores as (
    select * from {{ ref('neardup', 'label_scores') }}
),

pairs as (
    select
        pair_strata.*,
        label_scores.is_duplicate,
        label_scores.weight,
        label_scores.design
    from pair_strata
    left join label_scores
        on
            pair_strata.pair_key = label_scores.pair_key
            and pair_strata.level = label_scores.level
            and label_scores.is_counted
    where pair_strata.is_eligible
),

scaled as (
    -- A pair of passages counts for the whole corpus, where family is null, and for each family that it touches.
    select
        *,
        'cosine' as score_name,
        unnest(list_append(list_distinct([a_family, b_family]), null)) as family
    from pairs
    where level = 'chunk'
    union all by name
    -- The cosine of documents merges nothing. It shows what the other signals add.
    select
        * replace (unnest([score, cosine]) as score),
        unnest(['learned', 'cosine']) as score_name
    from pairs
    where level = 'document'
)

select
    concat_ws(' ', level, score_name, family) as scale,
    level,
    score_name,
    family,
    score,
    is_candidate,
    is_duplicate,
    weight,
    design
from scaled
