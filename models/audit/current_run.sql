with stored_runs as (
    select * from {{ ref('neardup', 'stored_runs') }}
),

item_fates as (
    select * from {{ ref('neardup', 'item_fates') }}
),

candidate_pairs as (
    select * from {{ ref('neardup', 'candidate_pairs') }}
),

review_queue as (
    select * from {{ ref('neardup', 'review_queue') }}
),

component_sizes as (
    select * from {{ ref('neardup', 'component_sizes') }}
),

calibration_card as (
    select * from {{ ref('neardup', 'calibration_card') }}
),

document_profile as (
    select * from {{ ref('neardup', 'document_profile') }}
),

thresholds as (
    select * from {{ ref('neardup', 'thresholds') }}
),

overrides as (
    select * from {{ ref('neardup', 'overrides') }}
),

cause_answers as (
    select * from {{ ref('neardup', 'answers') }}
    where kind = 'cause'
),

edit_kinds as (
    select * from {{ ref('neardup', 'edit_kinds') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

fates as (
    select
        count(*) filter (level = 'document') as documents,
        count(*) filter (level = 'document' and fate != 'kept') as documents_dropped,
        count(*) filter (level = 'chunk') as chunks,
        count(*) filter (level = 'chunk' and fate != 'kept') as chunks_dropped
    from item_fates
),

components as (
    select
        coalesce(max(size), 0) as largest,
        coalesce(list(struct_pack(size, component_count) order by size), []) as sizes
    from component_sizes
),

sources as (
    select
        source,
        count(*) as documents
    from document_profile
    where source is not null
    group by source
    order by documents desc, source asc
    limit 100
)

select
    (select coalesce(max(stored_runs.run_id), 0) + 1 from stored_runs) as run_id,
    make_timestamp(cast(settings.started_at as bigint) * 1000000) as started_at,
    settings.version,
    settings.model_name as model,
    settings.chunker,
    calibration_card.merge_threshold as threshold,
    fates.*,
    (select count(*) from candidate_pairs) as candidate_pairs,
    (select count(*) + coalesce(max(review_queue.pairs_left_out), 0) from review_queue) as review_pairs,
    neardup_texts_embedded(settings.config) as texts_embedded,
    greatest(components.largest, least(fates.chunks, 1)) as largest_component,
    calibration_card.search_recall,
    (select median(document_profile.token_count) from document_profile) as median_tokens,
    components.sizes as component_sizes,
    (select coalesce(list(sources order by sources.source), []) from sources) as sources,
    -- Changes when the user changes what should merge, which explains a change in how much does.
    left(md5(concat_ws(
        ' ', settings.model_key, settings.chunker, settings.active_rules, settings.linkage, settings.min_jaccard,
        settings.max_group_size, settings.min_tokens, settings.merge_labelled, settings.reference,
        settings.max_score_drop, settings.stream_distance, settings.split_floor, settings.boilerplate_share,
        settings.boilerplate_min_documents, settings.screen,
        settings.excuses, settings.extra_excuses, settings.skip_excuses,
        (
            select count(*) from overrides
            where overrides.verdict != 'never'
        ),
        (select string_agg(cause_answers.sequence order by cause_answers.sequence) from cause_answers),
        -- Null under the first definition, so that the keys of older runs still match.
        nullif(settings.definition_name, 'same_facts'), calibration_card.learned_threshold,
        (
            select list(thresholds.merge_threshold order by thresholds.family) from thresholds
            where thresholds.level = 'chunk'
        ),
        (
            select list(edit_kinds.edit_kind order by edit_kinds.edit_kind) from edit_kinds
            where edit_kinds.is_released
        )
    )), 12) as policy_key,
    json_merge_patch(
        to_json(settings),
        '{"config": null, "notices": null, "started_at": null, "state_path": null, "workspace": null}'
    ) as settings
from fates
cross join components
cross join calibration_card
cross join settings
