models:
  - name: kept_documents
    description: >
      One row for each input row of a kept document, the reference included: the corpus without its duplicate documents.
      A document that came in parts keeps its parts. The other columns are the input's own, so this table has no
      enforced contract.
    columns:
      - &doc_id
        name: doc_id
        description: '{{ doc("neardup_doc_id") }}'

  - name: kept_chunks
    description: >
      One row for each kept chunk, the reference included: what to put in a search index. It also leaves out passages
      that repeat between kept documents. The other columns are the input's own, so this table has no enforced contract.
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
    columns:
      - &item_level
        name: level
        description: '{{ doc("neardup_item_level") }}'
      - name: dropped_id
        description: The dropped document's or chunk's id.
      - *doc_id
      - &canonical_id
        name: canonical_id
        description: '{{ doc("neardup_canonical_id") }}'
      - name: canonical_doc_id
        description: The document that holds the keeper, or that is kept in place of this item's document.
      - name: group_id
        description: '{{ doc("neardup_group_id") }}'

  - name: changes
    description: >
      One row for each document and chunk to add, update or remove since the last good run. Applying it brings an index
      up to date without loading it again.
    columns:
      - *item_level
      - name: item_id
        description: '{{ doc("neardup_item_id") }}'
      - name: change
        description: "`add`, `update` (the text changed) or `remove` (it was dropped, or left the input)."
      - name: doc_id
        description: The item's document. Null if the item left the input.
      - *canonical_id

  - name: exported_documents
    description: >
      One row for each input row that goes into the file `kept_documents`. It has the input's own columns in the input's
      order, and leaves out the reference.
    columns:
      - name: doc_id
        description: The input's own `doc_id`, or the document's id if the input has no such column.

  - name: exported_chunks
    description: >
      One row for each chunk that goes into the file `kept_chunks`: the table of that name, in order and without the
      reference.
    columns:
      - *chunk_id
      - *doc_id
      - *ordinal
      - *token_count
      - *text

  - name: exports
    description: >
      One row for each file that this run published. Building this model writes the exports and the new state together,
      or neither of them.
    columns:
      - name: file
        description: The file's path within the workspace.
