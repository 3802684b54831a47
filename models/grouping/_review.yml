models:
  - name: kept_items
    description: >
      One row for each kept chunk and document, with what a question about it needs. A document that a person approved
      for its keeper is here too, so that a third version can be approved against either.
    config: {meta: {grain: [level, item_id]}}

  - name: doubtful_documents
    description: >
      One row for each pair of documents that has a held pair of chunks, unless a rule about place keeps them
      apart.
    config: {meta: {grain: [document_pair_id]}}

  - name: waiting_pairs
    description: >
      One row for each pair of kept items that a person could merge: the doubtful, and those whose group would be too
      large. `keeper` is the side that would stay.
    config: {meta: {grain: [pair_id]}}

  - name: distant_pairs
    description: >
      One row for each held pair of chunks in other wording that are not close, and that both have a closer match.
      A rewrite stands out from its neighbours, so these only share a subject. They are many, and are left to the
      labels.
    config: {meta: {grain: [pair_id]}}

  - name: blocked_pairs
    description: >
      One row for each held pair whose approval would drop nothing, since the two groups that it would join cannot be
      one.
    config: {meta: {grain: [pair_id]}}

  - name: pair_causes
    description: >
      One row for each held pair that answers to causes could settle, with the names that each of its differences
      goes by.
    config: {meta: {grain: [pair_id]}}

  - name: held_pairs
    description: >
      One row for each pair of kept documents or kept chunks that is held for review. Copies of two texts appear once.
      `neardup review` asks about these, after the causes in `held_causes`.
    config: {meta: {grain: [level, a_id, b_id]}}
    columns:
      - name: level
        description: >
          `document` or `chunk`.
      - name: a_id
        description: The document or chunk that an approval keeps, unless the other is chosen.
      - name: b_id
        description: The one that an approval drops.
      - name: a_doc_id
        description: The document of `a_id`.
      - name: b_doc_id
        description: The document of `b_id`.
      - name: kept_doc_id
        description: The document that stays. It is `a_doc_id`, unless an earlier approval has dropped that for this one.
      - name: dropped_doc_id
        description: The document that goes or loses the chunk. It is `b_doc_id`, or likewise its keeper.
      - name: place
        description: Its place among the pairs of its level, from 1. The likeliest come first.
      - name: is_asked
        description: >
          False if it has an `obstacle`, and for two chunks that are distant, or whose documents are asked about or
          kept apart by an answer about a cause.
      - name: is_distant
        description: >
          True for two chunks in other wording that score under `close_score` and any review threshold, when each has a
          closer match among the kept chunks.
      - name: is_keeper_fixed
        description: Whether `a_id` is in the reference, so that it cannot be the one to go.
      - name: obstacle
        description: Why an approval would drop nothing, if it would.
      - name: rung
        description: '{{ doc("neardup_rung") }}'
      - name: score
        description: '{{ doc("neardup_score") }}'
      - name: reason
        description: Why the pair needs an answer.
      - name: causes
        description: >
          The names of each kind of unexcused difference that it has: the `cause`, and then the other phrases that match
          it. Over 20 are named by their kinds alone, and over 20 kinds are not listed.
      - name: needs_own_answer
        description: Whether something else holds it too, so that excusing every difference would not release it.

  - name: held_causes
    description: >
      One row for each cause that holds several pairs, those that settle most first. One answer about it holds for all
      of them, in later runs too.
    config: {meta: {grain: [cause], check: frozen, rows_from: [held_pairs]}}
    columns:
      - name: cause
        description: The phrase that names the difference.
      - name: place
        description: Its place in the order of asking, from 1.
      - name: pairs
        description: How many of the asked `held_pairs` have it.
      - name: examples
        description: A few of its differences, from different pairs, with the words around them.

  - name: review_queue
    description: >
      One row for each pair of kept chunks that is held for review, up to `review_limit`. Copies of two texts are asked
      about once. The likeliest pairs come first, and those of two documents stay together. It is the chunks of
      `held_pairs`. Answer them with `neardup review`.
    config: {materialized: table, contract: {enforced: true}, meta: {grain: [a_chunk, b_chunk]}}
    columns:
      - name: a_chunk
        data_type: varchar
        description: '{{ doc("neardup_a_chunk") }}'
      - name: b_chunk
        data_type: varchar
        description: '{{ doc("neardup_b_chunk") }}'
      - name: reason
        data_type: varchar
        description: Why the pair needs an answer.
      - name: place
        data_type: bigint
        description: Its place in this table, from 1.
      - name: a_doc_id
        data_type: varchar
        description: '{{ doc("neardup_a_doc_id") }}'
      - name: b_doc_id
        data_type: varchar
        description: '{{ doc("neardup_b_doc_id") }}'
      - name: rung
        data_type: varchar
        description: '{{ doc("neardup_rung") }}'
      - name: score
        data_type: double
        description: '{{ doc("neardup_score") }}'
      - name: pairs_left_out
        data_type: bigint
        description: How many held pairs did not fit in this table. Every row has the same number.
