models:
  - name: facets
    description: >
      One row for each document and each set of documents that a rule may treat apart from the rest: those with its
      title and, if you have rules of your own, those with its value in any column. Copies are paired within each such
      set, so a rule that keeps some from the best copy does not keep them from each other.
    config: {meta: {grain: [doc_id, facet]}}
