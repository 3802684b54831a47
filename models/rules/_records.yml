models:
  - name: field_overlaps
    description: >
      One row for each of `whole_pairs` and each field that either side has. A plain text has the fields `heading` and
      `text`. A field that only numbers the rows is left out.
    config: {meta: {grain: [a_doc_id, b_doc_id, field]}}
    columns:
      - &a_doc_id
        name: a_doc_id
        description: The first document's id.
      - &b_doc_id
        name: b_doc_id
        description: The second document's id, which sorts after the first.
      - name: are_records
        description: Whether both have named fields.
      - name: place
        description: The field's place in the record, from 1.
      - name: field
        description: Its name.
      - name: relation
        description: >
          `equal` apart from case, accents and punctuation; `abbreviated` word for word; `qualified` by a remark after
          one value; or `different`. Null where one side lacks the field.
      - name: holders
        description: How many texts have the commoner of the two values.
      - name: identifies
        description: Whether the field has at least half as many distinct values as records.
      - name: words
        description: The number of distinct words in the shorter value.
      - name: contained
        description: >
          The share of one value's words, by rarity, that the other has, even shortened or misspelt: the higher of the
          two shares. Where one side lacks the field, the share that it has in other fields.
      - name: covered
        description: The lower of those shares.
      - name: likeness
        description: The edit similarity of their sorted words.
      - name: shared_rarity
        description: The rarity, from 0 to 1, of the rarest word that both values have.
      - name: own_rarity
        description: Each side has a word of its own that is at least this rare.
      - name: own_figures
        description: How many of the two sides have a figure or a code of their own.
      - name: gap
        description: For two numbers, the logarithm of their ratio, up to 2.
      - name: is_in_both
        description: Whether both have a value.
      - name: agrees
        description: Whether the values are equal or abbreviated.

  - name: field_signals
    description: One row for each pair and each signal of a field that it has a value for.
    config: {meta: {grain: [a_doc_id, b_doc_id, signal]}}
    columns:
      - *a_doc_id
      - *b_doc_id
      - name: signal
        description: The field and a measure of `field_overlaps`, as in `title.contained`.
      - name: value
        description: That measure.

  - name: agreeing_records
    description: >
      One row for each two records that agree in enough fields and conflict in none. Enough is every field equal; or else
      the first field and more than half of all, at least three, with eight words between them and two rare values.
    config: {meta: {grain: [a_doc_id, b_doc_id]}}
    columns:
      - *a_doc_id
      - *b_doc_id
      - name: titles_agree
        description: Whether the title is among the fields that agree.
      - name: reason
        description: Names the fields.

  - name: columns_differ
    description: |
      One row for each pair of copies whose rows disagree in another column, where the user named no text column.
      Action: `review`.

      **Example.** One answer under three questions, or three editorials with no abstract and different authors.

      **Why.** neardup guessed which column is the text, and what tells the rows apart may be in another.

      **To change it.** Answer the cause that names the column, in `neardup review`. Or name the columns that count with
      `--text-column`. `--skip-rule columns_differ` switches it off.
    config:
      meta: {grain: [a_chunk, b_chunk], is_about_place: true, holds_for_copies: true}
    columns:
      - name: a_chunk
        description: '{{ doc("neardup_a_passage") }}'
      - name: b_chunk
        description: '{{ doc("neardup_b_passage") }}'
      - name: action
        description: What the objection asks for.
      - name: reason
        description: Names the column, and quotes its values.
