with settings as (
    select * from {{ ref('neardup', 'settings') }}
),

documents as (
    select {{ neardup.document_columns() }} from {{ ref('neardup', 'documents') }}
),

stand_in_texts as (
    select * from {{ ref('neardup', 'stand_in_texts') }}
),

text_copies as (
    select * from {{ ref('neardup', 'text_copies') }}
),

text_vectors as (
    select * from {{ ref('neardup', 'text_vectors') }}
),

search_floor as (
    select * from {{ ref('neardup', 'search_floor') }}
),

label_scores as (
    select * from {{ ref('neardup', 'label_scores') }}
),

labels as (
    select * from {{ ref('neardup', 'answers') }}
    where kind = 'label'
),

overrides as (
    select * from {{ ref('neardup', 'overrides') }}
),

labeller_agreement as (
    select * from {{ ref('neardup', 'labeller_agreement') }}
),

expectation_results as (
    select * from {{ ref('neardup', 'expectation_results') }}
),

current_run as (
    select * from {{ ref('neardup', 'current_run') }}
),

last_run as (
    select * from {{ ref('neardup', 'stored_runs') }}
    qualify run_id = max(run_id) over ()
),

item_fates as (
    select * from {{ ref('neardup', 'item_fates') }}
),

undone as (
    select
        count(*) filter (level = 'document') as documents,
        count(*) filter (level = 'chunk') as chunks
    from {{ source('neardup', 'keepers') }} as last_keepers
    inner join item_fates using (level, item_id)
    where last_keepers.canonical_id is not null and item_fates.fate = 'kept'
),

-- Only those that can change what merges.
setting_values as (
    select
        last_run.run_id,
        unnest([
            {%- for name in var('neardup_defaults') if name not in [
                'input', 'workspace', 'labels', 'overrides', 'accept_changes', 'expectations', 'queries',
                'compare_models', 'review_limit', 'threshold_model', 'threshold_chunker', 'threads', 'memory_limit',
                'spill_limit', 'time_budget', 'ray_address'
            ] %}'{{ name }}', {% endfor -%}
        ]) as name,
        coalesce(nullif(json_extract_string(last_run.settings, name), '[]'), 'empty') as earlier,
        coalesce(nullif(json_extract_string(current_run.settings, name), '[]'), 'empty') as later,
        last_run.settings as known,
        current_run.settings as given
    from last_run
    cross join current_run
),

changed_settings as (
    select
        run_id,
        coalesce(from_json(json_extract(known, name), '["varchar"]'), []) as earlier_list,
        coalesce(from_json(json_extract(given, name), '["varchar"]'), []) as later_list,
        list_filter(earlier_list, lambda entry: not list_contains(later_list, entry)) as lost,
        list_filter(later_list, lambda entry: not list_contains(earlier_list, entry)) as gained,
        coalesce(
            nullif(concat_ws(
                '; ',
                name || ' no longer has ' || nullif(array_to_string(lost, ', '), ''),
                name || ' now has ' || nullif(array_to_string(gained, ', '), '')
            ), ''),
            format('{} was {} and is {}', name, earlier, later)
        ) as change
    from setting_values
    -- A setting that a newer release adds is no change.
    where earlier != later and json_exists(known, name)
),

raised as (
    select
        'history' as topic,
        format(
            'Settings changed since run {}: {}. Merges undone: {} of documents and {} of chunks.',
            changed_settings.run_id, string_agg(change, '; ' order by change), undone.documents, undone.chunks
        ) as message
    from changed_settings
    cross join undone
    group by changed_settings.run_id, undone.documents, undone.chunks
    union all
    select
        'input' as topic,
        unnest(notices) as message
    from settings
    union all
    select
        'wordless' as topic,
        format('Documents that hold signs but no words: {}. Only identical ones merge.', count(*)) as message
    from documents
    where regexp_matches(text, '\S') and not regexp_matches(text, '[\p{L}\p{N}]')
    having count(*) > 0
    union all
    select
        'stand-in' as topic,
        format(
            'Documents whose short text stands under several titles, as a placeholder does: {}. All are kept.',
            sum(document_count)
        ) as message
    from stand_in_texts
    where not is_blank
    having count(*) > 0
    union all
    select
        'script' as topic,
        format(
            'The model cannot read {} script, so texts in it ({}) are compared by their words only. '
            || 'For rewrites, use a multilingual model such as paraphrase-multilingual-MiniLM-L12-v2.',
            unreadable_script, count(*)
        ) as message
    from text_copies
    where unreadable_script is not null
    group by unreadable_script
    union all
    select
        'vectors' as topic,
        format('Texts with a zero, NaN or missing vector: {}. They are compared by their words only.', count(*))
            as message
    from text_copies
    inner join settings on settings.has_vectors
    anti join text_vectors on text_copies.text_hash = text_vectors.text_hash
    where text_copies.has_words
    having count(*) > 0
    union all
    select
        'floor' as topic,
        format(
            'Unrelated texts score up to {:.2f} under this model, so the search starts at {}.', random_high, floor
        ) as message
    from search_floor
    where floor > lowest_edge
    union all
    select
        'labels' as topic,
        format(
            'Labelled pairs that are not in this corpus: {}. They are scored, but never set its threshold.', count(*)
        ) as message
    from label_scores
    where not is_from_corpus and level = 'chunk'
    having count(*) > 0
    union all
    select
        'labels' as topic,
        format(
            'Labelled pairs with no weights: {}. The rates may be biased; `neardup sample` draws a fair sample.',
            count(*)
        ) as message
    from label_scores
    where not has_weight and level = 'chunk'
    having count(*) > 0
    union all
    select
        'labels' as topic,
        format(
            'Pairs on which the labellers disagree: {}. Settle them with `neardup label --mode adjudicate`.', count(*)
        ) as message
    from label_scores
    where consensus = 'disputed'
    having count(*) > 0
    union all
    select
        'review' as topic,
        format(
            'Approved pairs of documents of which both are kept: {}. `neardup review` says why, under Answers.',
            count(*)
        ) as message
    from overrides
    inner join item_fates as a_side on overrides.level = a_side.level and overrides.a_doc_id = a_side.item_id
    inner join item_fates as b_side on overrides.level = b_side.level and overrides.b_doc_id = b_side.item_id
    where
        overrides.level = 'document' and overrides.verdict = 'always' and a_side.fate = 'kept' and b_side.fate = 'kept'
    having count(*) > 0
    union all
    select
        'agreement' as topic,
        'Every label comes from one labeller alone, so agreement is unknown. Have a second label the same pairs.'
            as message
    from labels
    having count(*) > 0 and not exists (select 1 from labeller_agreement)
    union all
    select
        'agreement' as topic,
        format('For {} and {}, {}.', a_labeller, b_labeller, note) as message
    from labeller_agreement
    where kappa is null and not is_adjudication
    union all
    select
        'profile' as topic,
        message
    from expectation_results
    where not success and severity = 'warn'
)

select * from raised
order by all
