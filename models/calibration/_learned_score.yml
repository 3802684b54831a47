models:
  - name: signal_values
    description: >
      One row for each signal of each scored pair of documents, built in or the user's own. Empty until documents are
      labelled.
    config: {meta: {grain: [a_doc_id, b_doc_id, signal]}}

  - name: whole_labels
    description: >
      One row for each labelled pair of whole texts that is in the corpus. These train the score and measure its errors.
    config: {meta: {grain: [pair_key]}}

  - name: score_weights
    description: >
      One row for each signal in each of ten folds, from a logistic regression on the labels of the other nine. A pair
      is scored by its own fold, so no label judges a fit that it trained. Empty with too few labels.
    config: {meta: {grain: [fold, signal], check: frozen}}
    columns:
      - name: fold
        description: Which tenth of the pairs these weights score.
      - name: signal
        description: The signal, or `intercept`.
      - name: centre
        description: The signal's mean among those labels.
      - name: weight
        description: What one unit above the centre adds to the log-odds.

  - name: signal_contributions
    description: One row for each signal of each scored pair of documents, with what it added to the score.
    config: {meta: {grain: [a_doc_id, b_doc_id, signal]}}
    columns:
      - name: a_doc_id
        description: The first document's id.
      - name: b_doc_id
        description: The second document's id, which sorts after the first.
      - name: signal
        description: The signal, or `intercept`.
      - name: value
        description: Its value.
      - name: weight
        description: Its weight in the pair's fold.
      - name: contribution
        description: What it added. A pair's contributions sum to the log-odds of its score.

  - name: document_scores
    description: One row for each scored pair of documents.
    config: {meta: {grain: [pair_id]}}
