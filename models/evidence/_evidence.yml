models:
  - name: compared_pairs
    description: >
      One row for each pair of texts to gather evidence on: candidate chunks, documents that are compared whole, and
      labelled pairs. From here to `verdicts` all three are treated alike.
    config: {meta: {grain: [a_chunk, b_chunk], check: {pairs: [a_doc_id, b_doc_id]}}}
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
        description: The first side's length in tokens.
      - name: b_tokens
        description: The second side's length in tokens.
      - name: pair_key
        description: '{{ doc("neardup_pair_key") }}'
      - &diff_key
        name: diff_key
        description: Names the alignment of these two texts. Null where they are identical, or are not aligned.
      - name: a_unread
        description: The fingerprints of what a reader could not read in the first side, such as its pictures.
      - name: b_unread
        description: Those of the second side.
      - name: is_aligned
        description: False for two whole documents that are too unlike to align. They meet the rules all the same.
      - name: is_near_copy
        description: >
          For documents, whether their wording matches as a whole, or every chunk of each has a close one in the other.
      - name: is_compared
        description: >
          Whether the two texts meet the rules. Documents that match only chunk by chunk do not; their chunks do.

  - name: alignments
    description: >
      One row for each distinct pair of texts, with their alignment as Python returns it, cached between runs.
      `differences` is the readable form.
    config: {meta: {grain: [diff_key]}}
    columns:
      - *diff_key
      - name: reuse_key
        description: '{{ doc("neardup_reuse_key") }}'
      - name: alignment
        description: The differences, the share of words that align, and the figures and negations of each side.

  - name: keyed_pairs
    description: >
      One row for each pair that can have differences, with a key of all that its rows in `differences` depend on. Only
      the pairs whose key is new are described again.
    config: {meta: {grain: [a_chunk, b_chunk]}}
    columns:
      - name: a_chunk
        description: '{{ doc("neardup_a_passage") }}'
      - name: b_chunk
        description: '{{ doc("neardup_b_passage") }}'
      - name: a_doc_id
        description: The first side's document.
      - name: b_doc_id
        description: The second side's document.
      - name: diff_key
        description: Names the alignment. Null where only the columns differ.
      - name: reuse_key
        description: '{{ doc("neardup_reuse_key") }}'
      - name: is_stored
        description: Whether the last build of `differences` has rows under that key.

  - name: differences
    description: >
      One row for each difference between the two texts of a pair, apart from their wrapping. The texts are aligned
      sentence by sentence, and then within the sentences that differ. Nothing here is forgiven: an excuse is a select
      over these rows.
    config: {meta: {grain: [a_chunk, b_chunk, difference_number], rows_from: [alignments, column_differences]}}
    columns:
      - name: a_chunk
        description: '{{ doc("neardup_a_passage") }}'
      - name: b_chunk
        description: '{{ doc("neardup_b_passage") }}'
      - name: difference_number
        description: '{{ doc("neardup_difference_difference_number") }}'
      - name: field
        description: The field of a record that it is in. For the kind `column`, the column that differs.
      - name: kind
        description: '{{ doc("neardup_difference_kind") }}'
      - name: context
        description: '{{ doc("neardup_difference_context") }}'
      - name: a_start
        description: '{{ doc("neardup_difference_a_start") }}'
      - name: a_text
        description: '{{ doc("neardup_difference_a_text") }}'
      - name: b_start
        description: '{{ doc("neardup_difference_b_start") }}'
      - name: b_text
        description: '{{ doc("neardup_difference_b_text") }}'
      - name: text_before
        description: '{{ doc("neardup_difference_text_before") }}'
      - name: text_after
        description: '{{ doc("neardup_difference_text_after") }}'
      - name: surroundings
        description: '{{ doc("neardup_difference_surroundings") }}'
      - name: word_count
        description: '{{ doc("neardup_difference_word_count") }}'
      - name: is_at_end
        description: '{{ doc("neardup_difference_is_at_end") }}'
      - name: is_moved
        description: '{{ doc("neardup_difference_is_moved") }}'
      - name: is_in_capitals
        description: '{{ doc("neardup_difference_is_in_capitals") }}'
      - name: is_in_both
        description: '{{ doc("neardup_difference_is_in_both") }}'
      - name: other_has_kind
        description: '{{ doc("neardup_difference_other_has_kind") }}'
      - name: a_figures
        description: '{{ doc("neardup_difference_a_figures") }}'
      - name: b_figures
        description: '{{ doc("neardup_difference_b_figures") }}'
      - name: a_negations
        description: '{{ doc("neardup_difference_a_negations") }}'
      - name: b_negations
        description: '{{ doc("neardup_difference_b_negations") }}'
      - name: unknown_spelling
        description: '{{ doc("neardup_difference_unknown_spelling") }}'
      - name: text_kind
        description: '{{ doc("neardup_difference_text_kind") }}'
      - name: language
        description: '{{ doc("neardup_difference_language") }}'
      - name: places
        description: '{{ doc("neardup_difference_places") }}'
      - name: changed_places
        description: '{{ doc("neardup_difference_changed_places") }}'
      - name: is_systematic
        description: '{{ doc("neardup_difference_is_systematic") }}'
      - name: is_equivalent
        description: '{{ doc("neardup_difference_is_equivalent") }}'
      - name: known_words
        description: '{{ doc("neardup_difference_known_words") }}'
      - name: protected_token
        description: '{{ doc("neardup_difference_protected_token") }}'
      - name: is_plain
        description: '{{ doc("neardup_difference_is_plain") }}'
      - name: is_one_sided
        description: '{{ doc("neardup_difference_is_one_sided") }}'
      - name: general_cause
        description: '{{ doc("neardup_difference_general_cause") }}'
      - name: exact_cause
        description: '{{ doc("neardup_difference_exact_cause") }}'
      - name: a_format
        description: '{{ doc("neardup_difference_a_format") }}'
      - name: b_format
        description: '{{ doc("neardup_difference_b_format") }}'
      - name: other_format
        description: '{{ doc("neardup_difference_other_format") }}'
      - name: reuse_key
        description: '{{ doc("neardup_reuse_key") }}'
