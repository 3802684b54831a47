with stored_runs as (
    select * from {{ ref('neardup', 'stored_runs') }}
),

current_run as (
    select * from {{ ref('neardup', 'current_run') }}
),

document_profile as (
    select * from {{ ref('neardup', 'document_profile') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

last_run as (
    select * from stored_runs
    qualify run_id = max(run_id) over ()
),

-- Shares say little about a handful of documents, so each expectation has a size from which it applies. One that cannot
-- fail, because nothing has moved the way that it guards, is left out. A run that has none is spared the seconds that
-- Great Expectations takes to load.
stated as (
    select
        'few_empty_texts' as name,
        'error' as severity,
        'expect_column_mean_to_be_between' as expectation,
        json_object('column', 'is_empty', 'max_value', 0.5) as arguments,
        'Over half of the documents are empty. Check the text column and the export that made the input.' as message
    from document_profile
    having count(*) >= 50 and max(is_empty) = 1
    union all
    select
        'few_fragments',
        'warn',
        'expect_column_mean_to_be_between',
        json_object('column', 'is_fragment', 'max_value', 0.5),
        'Over half of the documents are under min_tokens, and merge only when identical.'
    from document_profile
    having count(*) >= 20 and max(is_fragment) = 1
    union all
    select
        'ordinary_lengths',
        'warn',
        'expect_column_median_to_be_between',
        json_object('column', 'token_count', 'max_value', 200000),
        'Most documents are longer than a book. Check that doc_id names one document and not its source.'
    from document_profile
    having max(token_count) > 200000
    union all
    select
        'no_missing_ids',
        'warn',
        'expect_column_mean_to_be_between',
        json_object('column', 'has_id', 'min_value', 1),
        'Some documents have no id. Theirs come from their content, and change when it does.'
    from document_profile
    having min(has_id) < max(has_id)
    union all
    select
        'no_source_vanishes',
        'error',
        'expect_column_distinct_values_to_contain_set',
        json_object('column', 'source', 'value_set', list(known.source order by known.source)),
        'A source that the last good run had is gone. Check its connector.'
    from (select unnest(last_run.sources, recursive := true) from last_run) as known
    where known.documents >= 10
    having
        count(*) > 0
        and (select last_run.sources from last_run) is distinct from (select current_run.sources from current_run)
    union all
    select
        'corpus_does_not_halve',
        'error',
        'expect_table_row_count_to_be_between',
        json_object('min_value', documents // 2),
        format('The input has under half of the last good run''s {} documents. Give the whole corpus.', documents)
    from last_run
    where documents >= 50 and documents > (select current_run.documents from current_run)
    union all
    select
        'lengths_hold',
        'warn',
        'expect_column_median_to_be_between',
        json_object(
            'column', 'token_count', 'min_value', last_run.median_tokens / 2, 'max_value', last_run.median_tokens * 2
        ),
        'The median length has halved or doubled since the last good run. Check the extraction.'
    from last_run
    inner join current_run on least(last_run.documents, current_run.documents) >= 50
    where last_run.median_tokens != current_run.median_tokens
    union all
    select
        'dropped_share_does_not_double',
        'error',
        'expect_column_mean_to_be_between',
        json_object('column', 'is_dropped', 'max_value', greatest(
            2 * last_run.documents_dropped / last_run.documents,
            last_run.documents_dropped / last_run.documents + 0.05,
            (last_run.documents_dropped + 10) / current_run.documents
        )),
        format(
            'The share of dropped documents has doubled: {} of {}, after {} of {}. Check for a source loaded twice.',
            current_run.documents_dropped, current_run.documents, last_run.documents_dropped, last_run.documents
        )
    from last_run
    inner join current_run on last_run.policy_key = current_run.policy_key
    where
        least(last_run.documents, current_run.documents) >= 20
        and current_run.documents_dropped > last_run.documents_dropped
)

select stated.* replace (if(settings.accept_changes, 'warn', stated.severity) as severity)
from stated
cross join settings
order by stated.name
