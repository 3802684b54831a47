models:
  - name: fullest_records
    description: >
      One row for each kept document that is one row of the input, with the input's columns. A value that it lacks comes
      from the first of its dropped copies, in keeper order, that has one.
    config: {meta: {grain: [doc_id]}}
    columns:
      - name: group_id
        description: Its group. Null if it has no copies.
      - name: doc_id
        description: The kept document's id.
      - name: sources
        description: A JSON object with each column's name, and the id of the document that gave its value.
