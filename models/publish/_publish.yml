models:
  - name: runs
    description: >
      One row for each good run, this one included, to follow the corpus and its duplicates over time. A run that fails
      a test is not recorded.
    config: {materialized: table, contract: {enforced: true}, meta: {grain: [run_id]}}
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
      - &model
        name: model
        data_type: varchar
        description: The model that the scores come from.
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
        description: How many pairs of chunks were held for review, in `review_queue` or beyond it.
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

  - name: merge_log
    description: >
      One row for each time that an item was merged, changed its keeper or was restored, over all good runs. Entries are
      only added, and a run that changes nothing adds none. A dropped document's entry covers its chunks.
    config: {materialized: table, contract: {enforced: true}, meta: {grain: [run_id, level, dropped_id]}}
    columns:
      - name: run_id
        data_type: integer
        description: The run that made the entry.
      - name: event
        data_type: varchar
        description: '`merged` (the item was dropped), `keeper_changed`, or `restored` (it is kept again).'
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
      - *model
      - name: reason
        data_type: varchar
        description: Why the item merged or what changed, in words for the user.
      - name: answer_id
        data_type: bigint
        description: >
          The `sequence` in `state/answers.jsonl` of the answer that caused this, or whose withdrawal or change did.

  - name: keepers
    description: >
      One row for each document and chunk of this run, and of each run that is set aside. A run is set aside when the
      next one loses a third of its documents, so that its keepers and group ids return if its corpus does. The rows are
      saved to the workspace's state.
    config: {meta: {grain: [run_id, level, item_id]}}
    columns:
      - name: run_id
        description: This run, or one that is set aside.
      - &level
        name: level
        description: '{{ doc("neardup_item_level") }}'
      - &item_id
        name: item_id
        description: '{{ doc("neardup_item_id") }}'
      - name: text_hash
        description: The first 12 characters of the text's hash, enough to notice an edit.
      - name: kept_since
        description: '{{ doc("neardup_kept_since") }}'
      - name: kept_before
        description: For a dropped item, the `kept_since` that it had. It is remembered while any answer stands.
      - name: group_before
        description: The id of the group that it kept, remembered for as long.
      - &group_id
        name: group_id
        description: '{{ doc("neardup_group_id") }}'
      - &canonical_id
        name: canonical_id
        description: '{{ doc("neardup_canonical_id") }}'

  - name: kept_documents
    description: >
      One row for each input row of a kept document, the reference included: the corpus without its duplicate documents.
      A document that came in parts keeps its parts. The other columns are the input's own, so this table has no
      enforced contract.
    config: {meta: {grain: null}}
    columns:
      - &doc_id
        name: doc_id
        description: '{{ doc("neardup_doc_id") }}'

  - name: kept_chunks
    description: >
      One row for each kept chunk, the reference included: what to put in a search index. It also leaves out chunks
      that repeat between kept documents. The other columns are the input's own, so this table has no enforced contract.
    config: {meta: {grain: [chunk_id]}}
    columns:
      - &chunk_id
        name: chunk_id
        description: '{{ doc("neardup_chunk_id") }}'
      - *doc_id
      - &ordinal
        name: ordinal
        description: The chunk's place in its document, from 0 unless the input numbers it.
      - &token_count
        name: token_count
        description: '{{ doc("neardup_token_count") }}'
      - &text
        name: text
        description: The chunk's text.

  - name: dropped
    description: >
      One row for each dropped document and chunk, with what is kept in its place. Use it to redirect links and
      citations.
    config: {meta: {grain: [level, dropped_id]}}
    columns:
      - *level
      - name: dropped_id
        description: The dropped document's or chunk's id.
      - *doc_id
      - *canonical_id
      - name: canonical_doc_id
        description: The document that holds the keeper, or that is kept in place of this item's document.
      - *group_id

  - name: changes
    description: >
      One row for each document and chunk to add, update or remove since the last good run. Applying it brings an index
      up to date without loading it again.
    config: {meta: {grain: [level, item_id]}}
    columns:
      - *level
      - *item_id
      - name: change
        description: '`add`, `update` (the text changed) or `remove` (it was dropped, or left the input).'
      - name: doc_id
        description: The item's document. Null if the item left the input.
      - *canonical_id

  - name: change_feed
    description: >
      The net changes to the kept documents and chunks since any earlier run, without the reference. One row for each item
      and span of runs in which it was not as it is now. With the last run that you loaded as your cursor, or 0 for
      none, select `where CURSOR between first_cursor and last_cursor`.
    config:
      meta: {grain: [level, item_id, first_cursor]}
      materialized: view
      contract: {enforced: true}
    columns:
      - &feed_run_id
        name: run_id
        data_type: integer
        description: This run, which is your cursor once you have applied its changes.
      - &feed_first_cursor
        name: first_cursor
        data_type: integer
        description: The first run since which this is the item's net change.
      - &feed_last_cursor
        name: last_cursor
        data_type: integer
        description: The last such run.
      - &feed_level
        name: level
        data_type: varchar
        description: '{{ doc("neardup_item_level") }}'
      - &feed_item_id
        name: item_id
        data_type: varchar
        description: '{{ doc("neardup_item_id") }}'
      - &feed_change
        name: change
        data_type: varchar
        description: '`add`, `update` (any column changed) or `remove` (it was dropped, or left the input).'
      - name: row
        data_type: json
        description: >
          The row of `kept_documents` or `kept_chunks`, less `embedding`. For a document in parts, its first row with the
          whole text. Null for a `remove`.
      - &feed_row_hash
        name: row_hash
        data_type: varchar
        description: A hash of the item's rows, to which the order of the columns makes no difference.
      - &feed_also_in
        name: also_in
        data_type: varchar[]
        description: The other documents that the item now stands for. A change to this list alone is no `update`.
      - &feed_vector
        name: vector
        data_type: float[]
        description: The chunk's vector, if the input gave a usable one.

  - name: feed_entries
    description: >
      The rows of `change_feed` without the kept rows themselves, which that view takes from `kept_documents` and
      `kept_chunks`.
    config: {meta: {grain: [level, item_id, first_cursor]}}
    columns:
      - *feed_run_id
      - *feed_first_cursor
      - *feed_last_cursor
      - *feed_level
      - *feed_item_id
      - *feed_change
      - name: joined_row
        description: For a document in parts, its first row with the whole text. Null for any other.
      - *feed_row_hash
      - *feed_also_in
      - *feed_vector

  - name: exports
    description: >
      One row for each file that this run published. Building this model writes the exports and the new state together,
      or neither of them.
    config: {meta: {grain: [file]}}
    columns:
      - name: file
        description: The file's path within the workspace.

  - name: keeper_reasons
    description: >
      Why the keeper was kept and not the other. One row for each item that has a keeper. It puts the order of
      `ranked_documents` and `ranked_chunks` into words, so a change to that order belongs here too.
    config: {meta: {grain: [level, dropped_id]}}
    columns:
      - &keeper_reasons_level
        name: level
        description: '`document` or `chunk`.'
      - &dropped_id
        name: dropped_id
        description: The id of the dropped document or chunk.
      - &keeper_reason
        name: keeper_reason
        description: The first respect in which the keeper outranks the dropped item, worded to follow "because".

  - name: merge_evidence
    description: >
      The scores, threshold and rules behind each merge that this build proposes. One row for each item that has a
      keeper.
    config: {meta: {grain: [level, dropped_id]}}
    columns:
      - *keeper_reasons_level
      - *dropped_id
      - &reason
        name: reason
        description: Why the item and its keeper were accepted as a pair.
      - &decided_in
        name: decided_in
        description: The model that made the decision.
      - &rung
        name: rung
        description: '`exact`, `lexical` or `semantic`. For documents matched by chunks, that of the weakest match.'
      - &score
        name: score
        description: The pair's score. For documents matched chunk by chunk, that of the weakest match.
      - &jaccard
        name: jaccard
        description: The Jaccard similarity of the two texts' shingles, where it was measured.
      - &cosine
        name: cosine
        description: The cosine of two chunks' vectors. Null for documents, and for texts that were not embedded.
      - &residual_score
        name: residual_score
        description: Two chunks' score without their boilerplate. Null for documents.
      - &threshold
        name: threshold
        description: The threshold that the score reached. Null where none was needed.
      - &threshold_source
        name: threshold_source
        description: 'Where that threshold came from, as a sentence: a pin, or labels of the corpus or of a family.'
      - &rules_waived
        name: rules_waived
        description: Rules that objected, and were answered by an approval or by labels for that kind of edit.
      - &rules_passed
        name: rules_passed
        description: The rules in force that did not object.
      - name: excuses
        description: >
          Each excuse that covered a difference from the keeper, with how many it covered and the first of them.
          `judged_differences` lists them all.
      - name: signals
        description: >
          For a merge by the learned score, each signal with its value and what it added to the log-odds, largest first.

  - name: merge_explanations
    description: >
      Why each item was dropped. One row for each document or chunk that is not kept, chunks that went with their
      document included. It is built after the exports and holds its own texts, so it still describes the last good run
      when a later build fails. `neardup explain ID` and the report read it.
    config: {meta: {grain: [level, dropped_id]}}
    columns:
      - *keeper_reasons_level
      - *dropped_id
      - name: doc_id
        description: The dropped document, or the one that holds the dropped chunk.
      - name: title
        description: That document's title.
      - name: fate
        description: '`dropped`, or for a chunk of a dropped document, `dropped with document`.'
      - name: group_id
        description: The item's group. Null for a chunk that went with its document and is in no group of its own.
      - name: canonical_id
        description: >
          The keeper. Null for a chunk that went with its document and has no keeper of its own; its evidence is then
          its document's.
      - name: canonical_doc_id
        description: The kept document that stands in for the item, or that holds its keeper.
      - name: canonical_title
        description: That document's title.
      - name: explanation
        description: The decision as a plain sentence.
      - *keeper_reason
      - *reason
      - *decided_in
      - *rung
      - *score
      - *jaccard
      - *cosine
      - *residual_score
      - *threshold
      - *threshold_source
      - *rules_waived
      - *rules_passed
      - name: model
        description: The embedding model of the run, or `jaccard` for a quick run.
      - name: first_run_id
        description: The run since which the item has been dropped, from `merge_log`.
      - name: first_run_at
        description: When that run started, in UTC.
      - name: excerpt
        description: The first 200 characters of the dropped text.
      - name: dropped_text
        description: The dropped text, for a word diff. Null where it equals the keeper's, or there is no keeper.
      - name: canonical_text
        description: The keeper's text, wherever `dropped_text` is given.
      - name: excuses
        description: >
          Each excuse that covered a difference from the keeper, with how many it covered and the first of them.
          `judged_differences` lists them all.
      - name: signals
        description: >
          For a merge by the learned score, each signal with its value and what it added to the log-odds, largest first.

  - name: retrieval_hits
    description: >
      Each query's ten best chunks before deduplication and after it. One row for each query, corpus and place. It
      embeds the queries and no corpus text. Empty in a quick run, and with the user's own vectors.
    config: {meta: {grain: [query, corpus, place]}}
    columns:
      - &query
        name: query
        description: The query's text.
      - name: corpus
        description: '`before` for all chunks, `after` for the kept ones.'
      - name: place
        description: The hit's rank, from 1. Equal scores go by chunk id.
      - name: chunk_id
        description: The chunk that was found.
      - name: score
        description: Its cosine with the query.
      - &searched_with
        name: searched_with
        description: >
          `model`, or `screen` when the screen is on. Only the screen's index then holds every text, and its vectors
          rank more by shared words than the model's do.

  - name: retrieval_impact
    description: >
      What deduplication does to a top 10, which ordinary recall cannot see. One row for each query that finds anything.
      Empty in a quick run, and with the user's own vectors.
    config: {meta: {grain: [query]}}
    columns:
      - *query
      - name: origin
        description: '`given` for the user''s query, `title` for a sampled title.'
      - *searched_with
      - name: distinct_before
        description: Distinct texts in the top 10 of all chunks. Those that share a keeper or a text count once.
      - name: distinct_after
        description: Distinct texts in the top 10 of the kept chunks.
      - name: best_hit
        description: The first chunk before deduplication.
      - name: stand_in
        description: >
          The chunk of the top 10 afterwards that stands in for the best hit: itself, its keeper or a copy, or for a
          chunk with no keeper of its own, any chunk of the document that was kept in place of its own.
      - name: stand_in_place
        description: The stand-in's rank afterwards.
      - name: loses_best_hit
        description: Whether the top 10 afterwards has no stand-in for the best hit.

  - name: also_in
    description: >
      One row for each kept document or chunk and each other document that it stands for. Use it to cite every source
      of a chunk, or to filter a search by a document whose copy was dropped. An item's own document is not listed.
    config: {materialized: table, contract: {enforced: true}, meta: {grain: [level, kept_id, doc_id]}}
    columns:
      - name: level
        description: "`document` or `chunk`."
        data_type: varchar
      - name: kept_id
        description: The kept document or chunk.
        data_type: varchar
      - name: doc_id
        description: A document that held a copy of it.
        data_type: varchar
