# Each source is a view of files in the workspace, which building `staged_input` defines from the columns listed here.
sources:
  - name: neardup
    description: The user's data, and the workspace's `state` as it stands on disk.
    schema: "{{ target.schema }}{{ '' if target.profile_name == 'neardup' else '_neardup' }}"
    tables:
      - name: input
        identifier: input_files
        description: >
          The files or the relation that the settings name, with the reference, as neardup's readers give them.

      - name: answer_log
        identifier: state_answers
        description: >
          Every answer that was ever given or withdrawn, in order, with the columns of the model `answers`.
        columns:
          - {name: sequence, data_type: bigint}
          - {name: kind, data_type: varchar}
          - {name: labeller, data_type: varchar}
          - {name: verdict, data_type: varchar}
          - {name: answered_at, data_type: timestamp}
          - {name: definition, data_type: varchar}
          - {name: pair_key, data_type: varchar}
          - {name: a_doc_id, data_type: varchar}
          - {name: b_doc_id, data_type: varchar}
          - {name: a_text, data_type: varchar}
          - {name: b_text, data_type: varchar}
          - {name: weight, data_type: double}
          - {name: stratum, data_type: varchar}
          - {name: population, data_type: bigint}
          - {name: round, data_type: integer}
          - {name: is_adjudication, data_type: boolean}
          - {name: level, data_type: varchar}
          - {name: a_title, data_type: varchar}
          - {name: b_title, data_type: varchar}
          - {name: a_hash, data_type: varchar}
          - {name: b_hash, data_type: varchar}
          - {name: keeper_id, data_type: varchar}
          - {name: cause, data_type: varchar}
          - {name: text, data_type: varchar}

      - name: runs
        identifier: state_runs
        description: >
          One row for each good run, with the columns of the model `runs`.
        columns:
          - {name: run_id, data_type: integer}
          - {name: started_at, data_type: timestamp}
          - {name: version, data_type: varchar}
          - {name: model, data_type: varchar}
          - {name: chunker, data_type: varchar}
          - {name: threshold, data_type: double}
          - {name: documents, data_type: bigint}
          - {name: documents_dropped, data_type: bigint}
          - {name: chunks, data_type: bigint}
          - {name: chunks_dropped, data_type: bigint}
          - {name: candidate_pairs, data_type: bigint}
          - {name: review_pairs, data_type: bigint}
          - {name: texts_embedded, data_type: bigint}
          - {name: largest_component, data_type: bigint}
          - {name: search_recall, data_type: double}
          - {name: median_tokens, data_type: double}
          - {name: component_sizes, data_type: 'struct(size bigint, component_count bigint)[]'}
          - {name: sources, data_type: 'struct(source varchar, documents bigint)[]'}
          - {name: policy_key, data_type: varchar}
          - {name: settings, data_type: json}

      - name: merge_log
        identifier: state_merge_log
        description: >
          The entries that good runs made, with the columns of the model `merge_log`.
        columns:
          - {name: run_id, data_type: integer}
          - {name: event, data_type: varchar}
          - {name: level, data_type: varchar}
          - {name: dropped_id, data_type: varchar}
          - {name: canonical_id, data_type: varchar}
          - {name: previous_canonical_id, data_type: varchar}
          - {name: rung, data_type: varchar}
          - {name: score, data_type: double}
          - {name: jaccard, data_type: double}
          - {name: threshold, data_type: double}
          - {name: model, data_type: varchar}
          - {name: reason, data_type: varchar}
          - {name: answer_id, data_type: bigint}

      - name: keepers
        identifier: state_keepers
        description: >
          Where each document and chunk stood after the last good run.
        columns:
          - {name: level, data_type: varchar}
          - {name: item_id, data_type: varchar}
          - {name: text_hash, data_type: varchar}
          - {name: kept_since, data_type: integer}
          - {name: kept_before, data_type: integer}
          - {name: group_before, data_type: varchar}
          - {name: group_id, data_type: varchar}
          - {name: canonical_id, data_type: varchar}

      - name: set_aside
        identifier: state_set_aside
        description: >
          The same after each earlier run whose corpus may yet return.
        columns:
          - {name: run_id, data_type: integer}
          - {name: level, data_type: varchar}
          - {name: item_id, data_type: varchar}
          - {name: text_hash, data_type: varchar}
          - {name: kept_since, data_type: integer}
          - {name: kept_before, data_type: integer}
          - {name: group_before, data_type: varchar}
          - {name: group_id, data_type: varchar}
          - {name: canonical_id, data_type: varchar}

      - name: row_log
        identifier: state_row_log
        description: >
          One row for each time that a kept row was added, changed or, with a null hash, removed.
        columns:
          - {name: run_id, data_type: integer}
          - {name: level, data_type: varchar}
          - {name: item_id, data_type: varchar}
          - {name: row_hash, data_type: varchar}

      - name: undelivered
        identifier: state_undelivered
        description: >
          The `changes` of the last run, if it was killed after it had published them.
        columns:
          - {name: level, data_type: varchar}
          - {name: item_id, data_type: varchar}
          - {name: change, data_type: varchar}

      - name: builds
        identifier: builds
        description: >
          One row for each node that publishing rests on, with the key of the SQL and settings that built it. The hooks
          that start and end an invocation write it, and the gate's row says why nothing may be published.
