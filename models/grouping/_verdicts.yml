models:
  - name: standing_objections
    description: >
      One row for each objection that still holds. Labels can release a kind of small edit, and a duplicate label
      answers a `review` of a lexical pair. An approval answers any `review` and the built-in rules about wording, but
      not those about where a text stands, nor an `exclude` from a rule of your own.
    config: {meta: {grain: [pair_id, rule]}}

  - name: answered_documents
    description: >
      One row for each candidate pair of documents that an answer in review decides, whatever their chunks say. An
      answer holds for the two documents while their texts stay the same, and for copies of them. Only a rule about
      place, or a no to their texts or to chunks that match each other best, outranks an approval.
    config: {meta: {grain: [pair_id]}}

  - name: own_verdicts
    description: >
      One row for each compared pair, decided on its own evidence. The first of these that applies decides: a `never`, a
      standing objection, an approval or a label that confirms an edit, identical text, a released kind of edit, the
      lexical rung, and last the thresholds. A pair that nothing settles is held for review.
    config: {meta: {grain: [pair_id]}}

  - name: chunk_coverage
    description: >
      One row for each pair of documents: how many of their chunks have an accepted match in the other, whether those
      are in the same order, and the weakest match.
    config: {meta: {grain: [pair_id]}}

  - name: passage_vetoes
    description: >
      One row for each pair of documents that stay apart because a person, or a rule of your own, keeps two of their
      chunks apart. `rule` is null for a person.
    config: {meta: {grain: [pair_id]}}

  - name: copy_verdicts
    description: >
      One row for each pair of documents, judged as copies. They merge if they match whole, or if every chunk of each
      has a match in the other, in the same order.
    config: {meta: {grain: [pair_id]}}

  - name: whole_verdicts
    description: >
      One row for each pair of documents that the definition judges as two wholes: as an excerpt, a version or a
      rewrite.
    config: {meta: {grain: [pair_id]}}

  - name: document_verdicts
    description: >
      One row for each pair of documents, from the strongest step that speaks for it: an answer in review, then a merge
      or a veto of `copy_verdicts`, then `whole_verdicts`, and last what else `copy_verdicts` says.
    config: {meta: {grain: [pair_id]}}

  - name: document_vetoes
    description: >
      One row for each pair of documents that no approval can merge: a rule about place excludes them or two of their
      chunks, or a person said no to their texts or to chunks that match each other best.
    config: {meta: {grain: [pair_id]}}

  - name: pair_answers
    description: >
      One row for each compared pair that a yes bears on, and one for each that a no bears on, with the answer that
      counts: the pair's own, or else the latest about its causes or its chunks.
    config: {meta: {grain: [pair_id, is_yes]}}

  - name: settled_verdicts
    description: >
      `verdicts`, after answers have joined groups. A member that met its keeper only through other members has a
      `merge` with it, and an objection to the wording of two members is lifted.
    config: {meta: {grain: [level, a_id, b_id]}}

  - name: verdicts
    description: >
      One row for each pair of chunks, documents or labelled texts, with its decision. Chunks and labelled texts are
      decided in `own_verdicts`, and documents in `document_verdicts`.
    config: {meta: {grain: [pair_id], check: {by: a_doc_id, pairs: [a_doc_id, b_doc_id]}}}
    columns:
      - name: pair_id
        description: '{{ doc("neardup_pair_id") }}'
      - name: document_pair_id
        description: '{{ doc("neardup_document_pair_id") }}'
      - name: a_chunk
        description: '{{ doc("neardup_a_passage") }}'
      - name: b_chunk
        description: '{{ doc("neardup_b_passage") }}'
      - name: level
        description: '{{ doc("neardup_pair_level") }}'
      - name: a_doc_id
        description: '{{ doc("neardup_a_doc_id") }}'
      - name: b_doc_id
        description: '{{ doc("neardup_b_doc_id") }}'
      - name: a_hash
        description: '{{ doc("neardup_a_hash") }}'
      - name: b_hash
        description: '{{ doc("neardup_b_hash") }}'
      - name: pair_key
        description: '{{ doc("neardup_pair_key") }}'
      - name: rung
        description: '{{ doc("neardup_rung") }}'
      - name: score
        description: '{{ doc("neardup_score") }}'
      - name: jaccard
        description: '{{ doc("neardup_jaccard") }}'
      - name: cosine
        description: '{{ doc("neardup_cosine") }}'
      - name: threshold
        description: >
          The merge threshold for this pair: the stricter of its two families', and null if either has none.
      - name: decision
        description: >
          `merge` (accepted), `review` (held for an answer), `exclude` (a rule forbids it) or `distinct` (it scores too
          low, or someone said so).
      - name: decided_by
        description: >
          What settled it: `override`, `rule`, `documents` (a no about the two documents), `exact`, `edit kind`,
          `lexical` or `threshold`.
      - name: rule
        description: The first rule whose objection stands, with `exclude` ahead of `review`.
      - name: reason
        description: The grounds for the decision, in words for the user.
      - name: a_id
        description: The id of the chunk or document that sorts first.
      - name: b_id
        description: The other's id.
      - name: basis
        description: >
          For documents, what decided: `answer`, `whole`, `chunks`, `excerpt`, `version`, `score`, `label`, `cosine`,
          `coverage` or `rule`.
      - name: objections
        description: Each objection to the pair that still stands, the gravest first.
      - name: is_approved
        description: Whether the merge rests on an approval.
      - name: is_marked_apart
        description: Whether a person said no to these two.
      - name: is_forbidden
        description: Whether a no or a rule about place keeps them apart, so that no approval puts them in one group.
      - name: keeper_id
        description: The fuller document, where only that one may be kept.
      - name: chosen_id
        description: The document that an approval wants kept, if it names one.
      - name: answer_id
        description: The `sequence` in `answers` of the yes that a merge rests on, or of a no that bears on the pair.

  - name: pair_decisions
    description: >
      One row for each candidate pair, with its decision and the reason. `merge` means that the pair is accepted, and
      `groups` says whether a chunk was then dropped. The logic is in `verdicts`.
    config: {materialized: table, contract: {enforced: true}, meta: {grain: [a_chunk, b_chunk]}}
    columns:
      - name: a_chunk
        data_type: varchar
        description: '{{ doc("neardup_a_chunk") }}'
      - name: b_chunk
        data_type: varchar
        description: '{{ doc("neardup_b_chunk") }}'
      - name: decision
        data_type: varchar
        description: >
          `merge` (accepted), `review` (held for an answer), `exclude` (a rule forbids it) or `distinct` (it scores too
          low, or someone said so).
      - name: reason
        data_type: varchar
        description: The grounds for the decision, in words for the user.
      - name: decided_by
        data_type: varchar
        description: >
          What settled it: `override`, `rule`, `documents` (a no about the two documents), `exact`, `edit kind`,
          `lexical` or `threshold`.
      - name: rung
        data_type: varchar
        description: '{{ doc("neardup_rung") }}'
      - name: score
        data_type: double
        description: '{{ doc("neardup_score") }}'
      - name: threshold
        data_type: double
        description: >
          The merge threshold for this pair: the stricter of its two families', and null if either has none.

  - name: document_decisions
    description: >
      One row for each candidate pair of documents, with its decision. They merge if they are accepted whole, or if
      every chunk of each, pure boilerplate aside, has an accepted match in the other, in the same order. Anything less
      could lose the one chunk that differs.
    config: {meta: {grain: [a_doc_id, b_doc_id]}}
    columns:
      - name: a_doc_id
        description: '{{ doc("neardup_a_doc_id") }}'
      - name: b_doc_id
        description: '{{ doc("neardup_b_doc_id") }}'
      - name: decision
        description: >
          `merge`, `review`, `exclude` or `distinct`.
      - name: basis
        description: Whether an `answer` in review, the `whole` texts or the `chunks` settled it.
      - name: rung
        description: The rung of the whole pair, or of the weakest match between chunks.
      - name: score
        description: The Jaccard of the whole pair, or the score of that weakest match.
      - name: threshold
        description: The merge threshold for that weakest match, if it has one.
      - name: is_approved
        description: Whether someone's approval is among the grounds.
      - name: reason
        description: The grounds for the decision, in words for the user.
      - name: keeper_id
        description: The fuller document, where only that one may be kept.

  - name: excluded_pairs
    description: >
      One row for each candidate pair and each rule whose objection to it stands, so a pair may be here several times.
      Look here to learn why two chunks did not merge.
    config: {materialized: table, contract: {enforced: true}, meta: {grain: [a_chunk, b_chunk, rule]}}
    columns:
      - name: a_chunk
        data_type: varchar
        description: '{{ doc("neardup_a_chunk") }}'
      - name: b_chunk
        data_type: varchar
        description: '{{ doc("neardup_b_chunk") }}'
      - name: rule
        data_type: varchar
        description: '{{ doc("neardup_rule") }}'
      - name: action
        data_type: varchar
        description: '{{ doc("neardup_action") }}'
      - name: reason
        data_type: varchar
        description: Why the rule objects, in words for the user.
