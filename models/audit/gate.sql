{#- Naming each tested model here makes `dbt build` skip this model, and all that is published, when a test fails. -#}
{% for tested in [
    'calibration_card', 'chunk_places', 'components', 'current_run', 'document_decisions', 'document_groups', 'documents',
    'excluded_pairs', 'expectation_results', 'groups', 'input_rows', 'item_fates', 'labeller_agreement',
    'pair_decisions', 'settings', 'stored_runs',  'verdicts', 'band_stats', 'cutoff_tradeoffs',
    'candidate_pairs', 'residual_scores', 'review_queue', 'retrieval_queries'
] -%}
-- depends_on: {{ ref('neardup', tested) }}
{% endfor %}

-- `dbt run` runs no tests, so the gate runs their SQL itself.
with violations as (
    {{ neardup.failing_tests() }}
),

builds as (
    select max(refusal) as refusal from {{ source('neardup', 'builds') }}
)

select
    case
        when (select builds.refusal from builds) is not null then error((select builds.refusal from builds))
        when count(*) = 0 then true
        else error('Nothing was published, because these data tests fail: ' || string_agg(test_name, ', '))
    end as is_open
from violations
