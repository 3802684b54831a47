models:
  - name: whole_verdicts
    description: >
      One row for each pair of documents that is decided as two wholes: as an excerpt, a version or a rewrite.
      `document_decisions` takes it unless they are plain copies or a person has answered.
    config: {meta: {grain: [a_doc_id, b_doc_id]}}
    columns:
      - name: a_doc_id
        description: The first document's id.
      - name: b_doc_id
        description: The second document's id, which sorts after the first.
      - name: decision
        description: One of `merge`, `review`, `exclude` and `distinct`.
      - name: basis
        description: What decided. One of `excerpt`, `version`, `score`, `cosine`, `coverage` and `rule`.
      - name: rung
        description: For an excerpt or a version `lexical`, and otherwise `semantic`.
      - name: score
        description: The figure behind the decision.
      - name: threshold
        description: The threshold that the score met or missed.
      - name: keeper_id
        description: The fuller document, where only that one may be kept.
      - name: reason
        description: Why.
