models:
  - name: compared_pairs
    description: >
      One row for each pair of passages to gather evidence on: candidate chunks, documents that are compared whole, and
      labelled pairs. From here to `verdicts` all three are treated alike.
    config: {meta: {grain: [a_chunk, b_chunk]}}
    columns:
      - name: a_chunk
        description: '{{ doc("neardup_a_passage") }}'
      - name: b_chunk
        description: '{{ doc("neardup_b_passage") }}'
      - name: level
        description: '{{ doc("neardup_pair_level") }}'
      - name: rung
        description: '{{ doc("neardup_rung") }}'
      - name: score
        description: '{{ doc("neardup_score") }}'
      - name: jaccard
        description: '{{ doc("neardup_jaccard") }}'
      - name: cosine
        description: '{{ doc("neardup_cosine") }}'
      - name: a_doc_id
        description: '{{ doc("neardup_a_doc_id") }}'
      - name: b_doc_id
        description: '{{ doc("neardup_b_doc_id") }}'
      - name: a_hash
        description: '{{ doc("neardup_a_hash") }}'
      - name: b_hash
        description: '{{ doc("neardup_b_hash") }}'
      - name: a_tokens
        description: The first passage's length in tokens.
      - name: b_tokens
        description: The second passage's length in tokens.
      - name: pair_key
        description: '{{ doc("neardup_pair_key") }}'
      - &diff_key
        name: diff_key
        description: Names the word diff of these two texts with their boilerplate. Null for identical texts.

  - name: word_diffs
    description: >
      One row for each distinct pair of texts, with their aligned word diff as Python returns it, cached between runs.
      Spacing, case, markup and the like are already set aside. `word_differences` is the readable form.
    config: {meta: {grain: [diff_key]}}
    columns:
      - *diff_key
      - name: cache_key
        description: '{{ doc("neardup_cache_key") }}'
      - name: diff
        description: The edits, the share of words that align, and the figures and negations of each side.
