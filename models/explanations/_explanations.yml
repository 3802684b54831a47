version: 2

models:
  - name: merge_explanations
    description: >
      Why each item was dropped. One row for each document or chunk that is not kept, chunks that went with their
      document included. It is built after the exports and holds its own texts, so it still describes the last good run
      when a later build fails. `neardup explain ID` and the report read it.
    columns:
      - &level
        name: level
        description: "`document` or `chunk`."
      - &dropped_id
        name: dropped_id
        description: The id of the dropped document or chunk.
      - name: doc_id
        description: The dropped document, or the one that holds the dropped chunk.
      - name: title
        description: That document's title.
      - name: fate
        description: "`dropped`, or for a chunk of a dropped document, `dropped with document`."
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
      - &keeper_reason
        name: keeper_reason
        description: The first respect in which the keeper outranks the dropped item, worded to follow "because".
      - &reason
        name: reason
        description: Why the item and its keeper were accepted as a pair.
      - &decided_in
        name: decided_in
        description: The model that made the decision.
      - &rung
        name: rung
        description: "`exact`, `lexical` or `semantic`. For documents matched by chunks, that of the weakest match."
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
        description: "Where that threshold came from, as a sentence: a pin, or labels of the corpus or of a family."
      - &rules_waived
        name: rules_waived
        description: Rules that objected, and were answered by an approval or by labels for that kind of edit.
      - &rules_passed
        name: rules_passed
        description: The rules in force that did not object.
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

  - name: merge_evidence
    description: >
      The scores, threshold and rules behind each merge that this build proposes. One row for each item that has a
      keeper.
    columns:
      - *level
      - *dropped_id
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

  - name: keeper_reasons
    description: >
      Why the keeper was kept and not the other. One row for each item that has a keeper. It puts the order of
      `ranked_documents` and `ranked_chunks` into words, so a change to that order belongs here too.
    columns:
      - *level
      - *dropped_id
      - *keeper_reason

  - name: decision_funnel
    description: >
      What became of the candidate pairs of chunks. One row for each step that can decide a pair: a person's mark, each
      rule in force, the thresholds, and acceptance. A pair that several rules object to counts under the one that
      gave its verdict.
    columns:
      - name: place
        description: The step's position, from 1.
      - name: step
        description: A rule's name, or `marked apart`, `low score`, `uncertain score` or `accepted`.
      - *decided_in
      - name: pairs_in
        description: The pairs that no earlier step decided.
      - name: pairs_decided
        description: The pairs that this step decided.
      - name: pairs_to_review
        description: Those of them that it sent to review.

  - name: retrieval_queries
    description: >
      The queries on which retrieval is measured, one row each: those of the setting `queries`, or else up to 50
      titles, sampled by hash.
    columns:
      - &query
        name: query
        description: The query's text.
      - &origin
        name: origin
        description: "`given` for the user's query, `title` for a sampled title."

  - name: retrieval_hits
    description: >
      Each query's ten best chunks before deduplication and after it. One row for each query, corpus and place. It
      embeds the queries and no corpus text. Empty in a quick run, and with the user's own vectors.
    columns:
      - *query
      - name: corpus
        description: "`before` for all chunks, `after` for the kept ones."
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
      What deduplication does to a top 10, which ordinary recall cannot see. One row for each query that finds
      anything. Empty in a quick run, and with the user's own vectors.
    columns:
      - *query
      - *origin
      - *searched_with
      - name: distinct_before
        description: Distinct passages in the top 10 of all chunks. Those that share a keeper or a text count once.
      - name: distinct_after
        description: Distinct passages in the top 10 of the kept chunks.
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
