with passages as not materialized (
    select * from {{ ref('neardup', 'passages') }}
),

boilerplate_lines as (
    select * from {{ ref('neardup', 'boilerplate_lines') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

all_texts as not materialized (
    select
        passage_id as text_id,
        family,
        text
    from passages
),

stripped as (
    {{ neardup.find_boilerplate('all_texts') }}
)

select
    stripped.text_id as passage_id,
    stripped.boilerplate,
    stripped.residual_text,
    not regexp_matches(stripped.residual_text, '[\p{L}\p{N}]') as is_pure,
    -- Only a residual that may be too thin is worth counting.
    case
        when strlen(stripped.residual_text) < 16 * settings.min_tokens
            then neardup_count_tokens(stripped.residual_text, settings.config)
    end as residual_tokens
from stripped
cross join settings
