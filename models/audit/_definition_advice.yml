models:
  - name: definition_advice
    description: >
      One row for each other built-in definition, with about how many of the documents that are kept now it would drop
      without labels.
    config: {meta: {grain: [definition]}}
    columns:
      - name: definition
        description: Its name.
      - name: summary
        description: What it merges without labels.
      - name: more_dropped
        description: How many kept documents have a better kept partner under it.
      - name: is_complete
        description: False where the search for whole documents was off, so that the count is a lower bound.
