models:
  - name: difference_fields
    description: One row for each difference between two records, or their chunks, with the field that it is in.
    config: {meta: {grain: [a_chunk, b_chunk, difference_number]}}
    columns:
      - &a_chunk
        name: a_chunk
        description: '{{ doc("neardup_a_passage") }}'
      - &b_chunk
        name: b_chunk
        description: '{{ doc("neardup_b_passage") }}'
      - name: difference_number
        description: As in `differences`.
      - name: field
        description: The field's name, or the speaker in a chat.

  - name: column_differences
    description: >
      One row for each two documents and each of their `other_columns` in which they disagree, or in which the one that
      would be dropped says more. Case, punctuation and abbreviated words are no disagreement. Two near copies
      also have a row if `titles_differ` holds them only because a word of one title has lost its capitals.
    config: {meta: {grain: [a_chunk, b_chunk, difference_number]}}
    columns:
      - *a_chunk
      - *b_chunk
      - name: difference_number
        description: Below zero, so that columns come before the differences of the texts.
      - name: context
        description: '`column`, or `title`.'
      - name: field
        description: The column's name.
      - name: a_text
        description: Its value on the first side, or the words of a title that differ. Empty if there is none.
      - name: b_text
        description: Its value on the second.
