models:
  - name: staged_input
    description: >
      One row. Building it opens and checks the workspace's state, reads the input into one Parquet file and stores new
      labels, so bad input stops a run here. It then points each source at its files.
    config: {meta: {grain: []}}
    columns:
      - name: setting_values
        description: Every setting, checked, as JSON. The workspace is this target's, and remembered settings are filled in.
      - name: text_column
        description: The input column that the text was read from. Null for records.
      - name: fields
        description: The fields of a record, where the text is made of several.
      - name: has_vectors
        description: Whether the input has vectors.
      - name: notices
        description: Warnings from reading the input and the labels.
      - name: started_at
        description: When the run began, in seconds since 1970.
      - name: input_key
        description: Changes when the input is read anew, or an answer is stored.
      - name: history_key
        description: Names the history that this build starts from. Publishing refuses to add to any other.
      - name: source_files
        description: The files behind each source, as JSON.

  - name: settings
    description: |
      One row, with the checked value of every setting and a few facts worked out from them. Models read this table and
      not vars, so the values behind any result can be queried.

      To change a setting, pass `--set NAME=VALUE`, or in dbt set the var `neardup_NAME`. The defaults are under
      `neardup_defaults` in `dbt_project.yml`.
    config: {meta: {grain: []}}
    columns:
      - name: input
        description: >
          The files, folders or glob patterns that hold the whole corpus as it now stands. With neither this nor
          `relation`, the demo runs.
      - name: reference
        description: >
          More input, whose documents outrank all others, are never dropped and are left out of the exported files. Use
          it to remove what another corpus already has.
      - name: relation
        description: >
          A dbt model, a seed, `source('crm', 'pages')` or a table's qualified name, to read in place of `input`.
      - name: id_column
        description: The input column that identifies a whole document. If empty, it is found by its name.
      - name: text_column
        description: The input column that holds the text, or the fields of a record. If empty, it is found by its name.
      - name: bookkeeping
        description: Patterns for the names of columns that are never compared, such as `*_id`. A `!` marks an exception.
      - name: encoding
        description: The encoding of input files that are not Unicode, such as `windows-1250`. If empty, it is detected.
      - name: ocr
        description: Reads the scanned pages of PDFs with Tesseract. Needs the `ocr` extra.
      - name: ocr_languages
        description: Tesseract's names for the languages of scans, such as `eng+deu`.
      - name: workspace
        description: >
          The folder for state, caches and exports. If empty, it is the one that holds `neardup.duckdb`, or else
          `neardup-out`.
      - name: quick
        description: >
          Whether to run only the exact and lexical rungs. A quick run loads no model, scores by Jaccard and takes no
          threshold.
      - name: model
        description: The sentence-transformers model that embeds the texts, by name or folder.
      - name: prefix
        description: Text to put before each chunk when it is embedded. If empty, the model's own prompt is used.
      - name: vector_model
        description: >
          The name of the model that made the input's `embedding` column. It is required with that column, except on a
          quick run, and refused without it.
      - name: chunk_tokens
        description: >
          The most tokens in a chunk: 16 or more, and no more than the model reads. If empty, it is the model's limit.
      - name: overlap
        description: How many tokens a chunk repeats from the one before it, up to half a chunk.
      - name: strip_boilerplate
        description: Whether to remove boilerplate lines before chunking. Chunks that the user brings stay as they are.
      - name: boilerplate_share
        description: >
          The share of a family's documents that must have a line for it to be boilerplate. Mirrors count once.
      - name: boilerplate_min_documents
        description: How many of a family's documents must have a line for it to be boilerplate, whatever their share.
      - name: min_jaccard
        description: >
          The Jaccard from which a pair is on the lexical rung, where it merges without labels unless a rule objects.
      - name: neighbours
        description: How many of its nearest texts the semantic search pairs each text with.
      - name: max_neighbours
        description: >
          How many it may be paired with when they score `close_score` or more, which holds large groups together. It
          cannot be under `neighbours`.
      - name: close_score
        description: >
          The cosine from which a neighbour is close, and counts against `max_neighbours` in place of `neighbours`. A
          lower pinned threshold takes its place.
      - name: screen
        description: >
          Whether a cheap first pass chooses the texts that are worth embedding: `on`, `off`, or `auto` to go by
          `screen_from_texts`. It saves time and may cost recall, which `search_recall` measures.
      - name: screen_from_texts
        description: The number of distinct texts from which `auto` turns the screen on.
      - name: screen_cutoff
        description: The screen's score from which two texts are worth embedding. Lower it to embed more and miss less.
      - name: rules
        description: >
          The rules to apply, by model name. Where several object to a pair with one action, the first gives the reason.
      - name: extra_rules
        description: >
          Your own rules, by model name, applied after `rules`. An objection of theirs to two chunks also keeps the
          chunks' documents apart.
      - name: skip_rules
        description: Rules to switch off, by name.
      - name: excuses
        description: The excuses to apply, by model name. Where several cover a difference, the first is named.
      - name: extra_excuses
        description: Your own excuses, by model name, applied after `excuses`.
      - name: skip_excuses
        description: Excuses to switch off, by name. The differences that they cover then hold their pairs.
      - name: min_tokens
        description: >
          The fewest tokens that are enough to judge. `too_short` applies it to each side, and `thin_residual` to what
          remains without boilerplate.
      - name: max_score_drop
        description: How far a pair's score may fall without boilerplate before `templated_sibling` excludes it.
      - name: verifier_model
        description: The entailment model that checks a rewrite's facts, as a hub name or a folder. The default reads English only.
      - name: min_entailment
        description: A sentence that scores under this is not supported by the other text.
      - name: stream_distance
        description: The largest gap between two ordinals of one batch at which `stream_neighbours` excludes the pair.
      - name: threshold
        description: >
          A pinned cosine from which rewrites merge, in place of the thresholds that labels give. It needs
          `threshold_model`, and is still tested against any labels.
      - name: threshold_model
        description: >
          The model that the pinned threshold was chosen for. A run under another model is refused. `--threshold` fills
          it in.
      - name: threshold_chunker
        description: >
          The `chunker` that the pinned threshold was chosen for. A run under another is refused. If empty, it is `v1`,
          the chunker with no options.
      - name: labels
        description: The seeds, models or files to read labels from. Labels stay in the workspace once they are read.
      - name: overrides
        description: >
          The seeds, models or files to read decisions about single pairs from. These stay in the workspace too.
      - name: bands
        description: >
          The seed, model or file that gives the score bands, with the columns `band_lower` and `sample_size`.
      - name: labelling_rule
        description: The seed, model or file whose `rule` column holds the question that labellers answer.
      - name: merge_tolerance
        description: The highest estimated false-merge rate at which a threshold, or a kind of small edit, may merge.
      - name: merge_ceiling
        description: >
          What the one-sided 95% upper bound of the false-merge rate must stay under, so that a few lucky labels set no
          threshold. It cannot be under `merge_tolerance`.
      - name: review_tolerance
        description: >
          The highest false-merge rate of the threshold from which pairs are held. It cannot be under
          `merge_tolerance`.
      - name: min_band_rate
        description: The lowest duplicate rate that any band at or above the merge threshold may have.
      - name: merge_labelled
        description: >
          Whether labelling a pair a duplicate also approves its merge, whatever its score. Without this, such a label
          only releases a lexical pair from review. A pair labelled distinct stays apart either way.
      - name: edit_labels
        description: How many pairs the first round of labelling draws for each kind of small edit.
      - name: rule_labels
        description: >
          How many pairs are drawn for each other rule, to measure its cost, and from the lexical merges, to audit them.
      - name: round_labels
        description: How many pairs a later round draws, where they narrow the intervals most.
      - name: sample_by_family
        description: >
          Whether each band is sampled separately in each family, so that a small family can get a threshold of its own.
      - name: family_min_labels
        description: >
          How many labels in the bands a family needs for a threshold of its own. It also needs one in each band where
          it has pairs.
      - name: keep
        description: Which copy stays, as `newest`, `oldest`, `longest` or the column whose highest value wins.
      - name: linkage
        description: >
          What a group requires. Under `complete`, every two of its distinct texts are an accepted pair. Under
          `representative`, each is accepted against the keeper. `split` adds to that a least similarity, `split_floor`,
          and treats documents as `complete` does.
      - name: split_floor
        description: >
          Under the `split` linkage, a component loses its weakest links until every two texts of a part score this
          much.
      - name: max_group_size
        description: >
          The most distinct texts in a group. A larger one is held. Identical copies count once and still merge.
      - name: review_limit
        description: The most pairs in `review_queue`, and the most questions of each level that the page holds at a time.
      - name: min_kappa
        description: >
          The lowest Cohen's kappa allowed between two labellers who share ten pairs or more. Under it, nothing is
          published.
      - name: min_search_recall
        description: >
          The lowest search recall allowed at and above the merge threshold. Under it, with five or more misses in the
          sample, nothing is published.
      - name: max_component
        description: The most distinct texts that accepted pairs may connect. Over it, nothing is published.
      - name: accept_changes
        description: >
          Whether to publish although the largest component jumped or a built-in expectation failed. It is meant for one
          run.
      - name: expectations
        description: >
          A Great Expectations suite, saved as JSON, to check against `document_profile` beside the built-in
          expectations.
      - name: queries
        description: >
          The seed, model or file whose `query` column holds the queries for `retrieval_impact`. If empty, sampled
          titles stand in.
      - name: compare_models
        description: Other models to score the labels under, in `model_comparison`. `neardup compare` sets it.
      - name: threads
        description: How many threads or worker processes a step may use. If empty, one for each core.
      - name: memory_limit
        description: >
          DuckDB's memory limit, as a size such as `4GB`. The model and the search index need memory beyond it.
      - name: spill_limit
        description: How much DuckDB may write to disk for work that does not fit in memory. Past it, the run stops.
      - name: time_budget
        description: >
          Seconds from the start of a run after which embedding stops. Finished vectors are kept, and the next run goes
          on from them.
      - name: ray_address
        description: >
          The address of a Ray cluster to spread the work outside SQL over. If empty, it runs on this machine.
      - name: version
        description: Derived. The version of neardup.
      - name: is_demo
        description: Derived. Whether this run is of the demo, whose state is kept apart from the user's.
      - name: state_path
        description: Derived. The folder that holds the labels, the overrides and the ledger.
      - name: text_column_used
        description: Derived. The input column that the text was read from. Null for records.
      - name: fields
        description: Derived. The fields of a record, where the text is made of several.
      - name: has_vectors
        description: Derived. Whether the search uses the input's own vectors.
      - name: model_name
        description: 'Derived. What the scores come from: `model`, `vector_model`, or `jaccard` on a quick run.'
      - name: model_key
        description: Derived. A fingerprint of the model and its prefix, which keys the caches.
      - name: token_limit
        description: Derived. The most tokens of text that the model reads at once.
      - name: chunk_limit
        description: Derived. The most tokens in a chunk.
      - name: chunker
        description: Derived. The chunker's version and options, as `threshold_chunker` names them.
      - name: active_rules
        description: Derived. The rules in force, in order.
      - name: started_at
        description: Derived. When the run began, in seconds since 1970.
      - name: notices
        description: Derived. Warnings from reading the input and the labels.
      - name: config
        description: Derived. The settings that the UDFs need, as JSON.
      - name: definition
        description: >
          What a duplicate is. One of `same_facts`, `nothing_new`, `same_story` and `same_thing`, or a YAML file of your
          own. The workspace remembers it.
      - name: whole_search
        description: >
          Whether documents are searched as wholes. With `auto`, `same_facts` skips it above 3 MB of text, or once
          there are labels or a threshold, above 100 MB or 50,000 documents.
      - name: extra_signals
        description: Your own models that each add a signal to the learned score.
      - name: skip_signals
        description: Signals that the learned score leaves out.
      - name: definition_name
        description: The name under which the definition's labels are stored.
      - name: question
        description: The definition's labelling question. Null where `labelling_rule` holds it.
      - name: support
        description: Which texts the verifier must find supported by the other. One of `mutual`, `keeper` and `none`.
      - name: wording_vetoes
        description: The rules about wording that veto whole documents. The others are signals.
      - name: also_merges
        description: What else merges without labels, of `excerpts`, `versions` and `same_words`.
      - name: keeper_order
        description: Either `standing`, or `fuller` to put the longer text first.
      - name: labels_passages
        description: Whether samples hold chunks, for a cosine threshold, as well as whole documents.
      - name: built_in_definitions
        description: What each built-in definition merges without labels.

  - name: input_rows
    description: >
      One row for each row of the input and the reference, whatever their format. It has the input's own columns as they
      came, and beside them the checked columns listed here, so that later models need not know the user's names and
      types.
    config: {meta: {grain: [_nd_row], check: {by: _nd_doc_id}}}
    columns:
      - name: _nd_row
        description: The row's place in the input.
      - name: _nd_is_reference
        description: Whether the row belongs to the reference.
      - name: _nd_doc_id
        description: The document's id, as given or made from its content.
      - name: _nd_has_id
        description: Whether the id was given.
      - name: _nd_text
        description: The text.
      - name: _nd_title
        description: The title.
      - name: _nd_source
        description: The connector or site.
      - name: _nd_family
        description: The family, if given.
      - name: _nd_scope
        description: The scope.
      - name: _nd_batch_id
        description: The stream that the row belongs to.
      - name: _nd_chunk_id
        description: The chunk's id, where the user brings chunks.
      - name: _nd_created_at
        description: The creation time.
      - name: _nd_priority
        description: The priority.
      - name: _nd_ordinal
        description: The row's place in its document or stream.
      - name: _nd_other_columns
        description: The other columns that carry content, in the form of a record. Null if the user named the text.
      - name: _nd_embedding
        description: The user's own vector.

  - name: stored_log
    description: One row for each entry that earlier good runs made in the merge log, which this run adds to.
    config: {meta: {grain: [run_id, level, dropped_id]}}
    columns:
      - name: run_id
        description: The run that made the entry.
      - name: event
        description: '`merged` (the item was dropped), `keeper_changed`, or `restored` (it is kept again).'
      - name: level
        description: '{{ doc("neardup_item_level") }}'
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
      - name: model
        description: The model that the score comes from.
      - name: reason
        description: Why the item merged or what changed, in words for the user.

  - name: stored_runs
    description: >
      One row for each earlier good run, read from the workspace's state. History is kept in files, so it survives
      `--full-refresh` and the loss of the database.
    config: {meta: {grain: [run_id]}}
    columns:
      - name: run_id
        description: The run's number, counting good runs from 1.
      - name: started_at
        description: When it began, in UTC.
      - name: version
        description: The version of neardup.
      - name: model
        description: The model that the scores come from.
      - name: chunker
        description: The chunker's version and options.
      - name: threshold
        description: The corpus's merge threshold, if there was one.
      - name: documents
        description: How many documents there were, the reference included.
      - name: documents_dropped
        description: How many of them were dropped.
      - name: chunks
        description: How many chunks there were.
      - name: chunks_dropped
        description: How many of them were dropped, alone or with their document.
      - name: candidate_pairs
        description: How many pairs of chunks were judged.
      - name: review_pairs
        description: How many pairs of chunks were held for review, in `review_queue` or beyond it.
      - name: texts_embedded
        description: How many texts the model embedded. Those found in the cache do not count.
      - name: largest_component
        description: The most distinct texts that accepted pairs connected.
      - name: search_recall
        description: The share of pairs that the search finds, at and above the threshold or else `close_score`.
      - name: median_tokens
        description: The median length of a document.
      - name: component_sizes
        description: How many components there were of each size.
      - name: sources
        description: The document counts of the hundred largest sources.
      - name: policy_key
        description: >
          A hash of the main choices that decide what merges. The dropped share is compared only between runs that share
          it.
      - name: settings
        description: The run's settings, as JSON.
