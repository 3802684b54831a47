models:
  - name: stored_runs
    description: >
      One row for each earlier good run, read from the workspace's state. History is kept in files, so it survives
      `--full-refresh` and the loss of the database.
    columns:
      - &run_id
        name: run_id
        description: The run's number, counting good runs from 1.
      - &started_at
        name: started_at
        description: When it began, in UTC.
      - &version
        name: version
        description: The version of neardup.
      - &model
        name: model
        description: The model that the scores come from.
      - &chunker
        name: chunker
        description: The chunker's version and options.
      - &threshold
        name: threshold
        description: The corpus's merge threshold, if there was one.
      - &documents
        name: documents
        description: How many documents there were, the reference included.
      - &documents_dropped
        name: documents_dropped
        description: How many of them were dropped.
      - &chunks
        name: chunks
        description: How many chunks there were.
      - &chunks_dropped
        name: chunks_dropped
        description: How many of them were dropped, alone or with their document.
      - &candidate_pairs
        name: candidate_pairs
        description: How many pairs of chunks were judged.
      - &review_pairs
        name: review_pairs
        description: How many pairs waited for review, in the queue or beyond it.
      - &texts_embedded
        name: texts_embedded
        description: How many texts the model embedded. Those found in the cache do not count.
      - &largest_component
        name: largest_component
        description: The most distinct texts that accepted pairs connected.
      - &search_recall
        name: search_recall
        description: The share of pairs that the search finds, at and above the threshold or else `close_score`.
      - &median_tokens
        name: median_tokens
        description: The median length of a document.
      - &component_sizes
        name: component_sizes
        description: How many components there were of each size.
      - &sources
        name: sources
        description: The document counts of the hundred largest sources.
      - &policy_key
        name: policy_key
        description: >
          A hash of the main choices that decide what merges. The dropped share is compared only between runs that share
          it.
      - &settings
        name: settings
        description: The run's settings, as JSON.

  - name: stored_keepers
    description: >
      One row for each document and chunk of the last good run, read from the workspace's state. It keeps keepers and
      group ids steady from run to run.
    columns:
      - &item_level
        name: level
        description: '{{ doc("neardup_item_level") }}'
      - &item_id
        name: item_id
        description: '{{ doc("neardup_item_id") }}'
      - &stored_keepers_text_hash
        name: text_hash
        description: The first 12 characters of the text's hash, enough to notice an edit.
      - &kept_since
        name: kept_since
        description: '{{ doc("neardup_kept_since") }}'
      - &group_id
        name: group_id
        description: '{{ doc("neardup_group_id") }}'
      - &canonical_id
        name: canonical_id
        description: '{{ doc("neardup_canonical_id") }}'

  - name: stored_log
    description: >
      One row for each entry that earlier good runs made in the merge log, read from the workspace's state so that this
      run can add to it.
    columns:
      - name: run_id
        description: The run that made the entry.
      - name: event
        description: "`merged` (the item was dropped), `keeper_changed`, or `restored` (it is kept again)."
      - *item_level
      - name: dropped_id
        description: The document or chunk that the entry is about.
      - name: canonical_id
        description: Its keeper, or for `restored`, the keeper that it had.
      - name: previous_canonical_id
        description: Its keeper before this entry, if it had one.
      - name: rung
        description: '{{ doc("neardup_rung") }}'
      - name: score
        description: '{{ doc("neardup_score") }}'
      - name: jaccard
        description: The two chunks' Jaccard. Null for documents.
      - name: threshold
        description: The merge threshold in force, for a semantic pair.
      - *model
      - name: reason
        description: Why the item merged or what changed, in words for the user.

  - name: document_profile
    description: >
      One row for each document, with the measures that expectations are checked against. Flags are 0 or 1, so that a
      column's mean is a share. Write your own suite against these columns.
    columns:
      - name: doc_id
        description: '{{ doc("neardup_doc_id") }}'
      - name: source
        description: The connector or site. Two documents of one source are compared like any others.
      - name: family
        description: '{{ doc("neardup_family") }}'
      - name: scope
        description: A tenant, language or permission group that merges must stay within.
      - name: token_count
        description: The tokens in all of its chunks.
      - name: is_empty
        description: 1 if it has no chunk.
      - name: is_fragment
        description: 1 if it has text, but under `min_tokens` tokens.
      - name: has_id
        description: 1 if the input gave its id.
      - name: is_dropped
        description: 1 if this run would drop it.

  - name: current_run
    description: >
      One row that sums up this run, for the tests to compare with the last good one. It joins `runs` only if the gate
      opens.
    columns:
      - *run_id
      - *started_at
      - *version
      - *model
      - *chunker
      - *threshold
      - *documents
      - *documents_dropped
      - *chunks
      - *chunks_dropped
      - *candidate_pairs
      - *review_pairs
      - *texts_embedded
      - *largest_component
      - *search_recall
      - *median_tokens
      - *component_sizes
      - *sources
      - *policy_key
      - *settings

  - name: expectations
    description: >
      One row for each built-in expectation that applies to a corpus of this size and history. They catch a broken
      input, such as a lost source or a double load, before it changes what is published.
    columns:
      - &name
        name: name
        description: The expectation's name.
      - &severity
        name: severity
        description: On failure, `error` stops publication and `warn` gives a notice.
      - &expectation
        name: expectation
        description: Its type in Great Expectations.
      - name: arguments
        description: Its arguments, as JSON.
      - &message
        name: message
        description: What a failure means, in words for the user.

  - name: expectation_results
    description: >
      One row for each built-in expectation and each of the user's, as Great Expectations judged it on
      `document_profile`. A failure does not fail this model; the test `expectations_hold` reads it.
    columns:
      - *name
      - *severity
      - *expectation
      - name: success
        description: Whether it holds.
      - name: observed
        description: The value that was found.
      - *message

  - name: gate
    description: >
      One row, built only if every data test passes. All that is published depends on it, so a failed run leaves the
      last good results in place. Under `dbt run`, which skips tests, it runs their SQL itself.
    columns:
      - name: is_open
        description: Always true. A shut gate is an error and not a row.

  - name: keepers
    description: >
      One row for each document and chunk of this run. It is saved to the workspace's state, and the next run reads it
      as `stored_keepers`.
    columns:
      - *item_level
      - *item_id
      - *stored_keepers_text_hash
      - *kept_since
      - *group_id
      - *canonical_id

  - name: merge_log
    description: >
      One row for each time that an item was merged, changed its keeper or was restored, over all good runs. Entries are
      only added, and a run that changes nothing adds none. A dropped document's entry covers its chunks.
    config:
      materialized: table
      contract: {enforced: true}
    columns:
      - name: run_id
        data_type: integer
        description: The run that made the entry.
      - name: event
        data_type: varchar
        description: "`merged` (the item was dropped), `keeper_changed`, or `restored` (it is kept again)."
      - name: level
        data_type: varchar
        description: '{{ doc("neardup_item_level") }}'
      - name: dropped_id
        data_type: varchar
        description: The document or chunk that the entry is about.
      - name: canonical_id
        data_type: varchar
        description: Its keeper, or for `restored`, the keeper that it had.
      - name: previous_canonical_id
        data_type: varchar
        description: Its keeper before this entry, if it had one.
      - name: rung
        data_type: varchar
        description: '{{ doc("neardup_rung") }}'
      - name: score
        data_type: double
        description: '{{ doc("neardup_score") }}'
      - name: jaccard
        data_type: double
        description: The two chunks' Jaccard. Null for documents.
      - name: threshold
        data_type: double
        description: The merge threshold in force, for a semantic pair.
      - &typed_model
        name: model
        data_type: varchar
        description: The model that the scores come from.
      - name: reason
        data_type: varchar
        description: Why the item merged or what changed, in words for the user.

  - name: runs
    description: >
      One row for each good run, this one included, to follow the corpus and its duplicates over time. A run that fails
      a test is not recorded.
    config:
      materialized: table
      contract: {enforced: true}
    columns:
      - name: run_id
        data_type: integer
        description: The run's number, counting good runs from 1.
      - name: started_at
        data_type: timestamp
        description: When it began, in UTC.
      - name: version
        data_type: varchar
        description: The version of neardup.
      - *typed_model
      - name: chunker
        data_type: varchar
        description: The chunker's version and options.
      - name: threshold
        data_type: double
        description: The corpus's merge threshold, if there was one.
      - name: documents
        data_type: bigint
        description: How many documents there were, the reference included.
      - name: documents_dropped
        data_type: bigint
        description: How many of them were dropped.
      - name: chunks
        data_type: bigint
        description: How many chunks there were.
      - name: chunks_dropped
        data_type: bigint
        description: How many of them were dropped, alone or with their document.
      - name: candidate_pairs
        data_type: bigint
        description: How many pairs of chunks were judged.
      - name: review_pairs
        data_type: bigint
        description: How many pairs waited for review, in the queue or beyond it.
      - name: texts_embedded
        data_type: bigint
        description: How many texts the model embedded. Those found in the cache do not count.
      - name: largest_component
        data_type: bigint
        description: The most distinct texts that accepted pairs connected.
      - name: search_recall
        data_type: double
        description: The share of pairs that the search finds, at and above the threshold or else `close_score`.
      - name: median_tokens
        data_type: double
        description: The median length of a document.
      - name: component_sizes
        data_type: struct(size bigint, component_count bigint)[]
        description: How many components there were of each size.
      - name: sources
        data_type: struct(source varchar, documents bigint)[]
        description: The document counts of the hundred largest sources.
      - name: policy_key
        data_type: varchar
        description: >
          A hash of the main choices that decide what merges. The dropped share is compared only between runs that share
          it.
      - name: settings
        data_type: json
        description: The run's settings, as JSON.
