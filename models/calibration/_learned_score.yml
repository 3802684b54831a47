models:
  - name: signal_values
    description: >
      One row for each signal of each scored pair of documents, built in or the user's own. Empty until documents are
      labelled.
    config: {meta: {grain: [a_doc_id, b_doc_id, signal]}}
    columns:
      - name: a_doc_id
        description: The first document's id.
      - name: b_doc_id
        description: The second document's id, which sorts after the first.
      - name: signal
        description: A column of `pair_signals`, or the name of one of `extra_signals`.
      - name: value
        description: Its value. Null if it is unknown.

  - name: whole_labels
    description: >
      One row for each labelled pair of whole texts that is in the corpus. These train the score and measure its errors.
    config: {meta: {grain: [pair_key], check: frozen}}
    columns:
      - name: pair_key
        description: What labels know the two texts by.
      - name: a_doc_id
        description: The first document's id.
      - name: b_doc_id
        description: The second document's id, which sorts after the first.
      - name: is_duplicate
        description: The consensus. A dispute counts as no.
      - name: weight
        description: How many pairs it stood for when it was drawn.
      - name: design
        description: The sample that it was drawn in.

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
    config: {meta: {grain: [a_doc_id, b_doc_id]}}
    columns:
      - name: a_doc_id
        description: The first document's id.
      - name: b_doc_id
        description: The second document's id, which sorts after the first.
      - name: pair_key
        description: What labels know the two texts by.
      - name: score
        description: The learned score, from 0 to 1. Null until there is a fit.
      - name: cosine
        description: The cosine of their embeddings.
      - name: prior
        description: A guess that needs no labels, by which the first sample is stratified.
      - name: is_eligible
        description: Whether the score may merge the pair.
      - name: is_sampled
        description: Whether the score has to decide the two texts, and this pair speaks for all their copies.

  - name: score_bands
    description: >
      One row for each band that has pairs of documents, by the learned score and, for comparison, by the cosine.
    config: {meta: {grain: [score_name, band_lower], check: frozen}}
    columns:
      - name: score_name
        description: Either `learned` or `cosine`.
      - name: band_lower
        description: The band's lowest score.
      - name: band_upper
        description: Where the next band starts.
      - name: population
        description: How many distinct pairs it has.
      - name: labelled
        description: How many of them are labelled.
      - name: duplicates
        description: How many of those are duplicates.
      - name: effective_labels
        description: How many equally weighted labels these are worth.
      - name: duplicate_rate
        description: The weighted share of duplicates. Null means unknown.
      - name: duplicate_rate_low
        description: The lower end of that rate's 95% interval.
      - name: duplicate_rate_high
        description: The upper end.
      - name: implied_true_pairs
        description: The population times the duplicate rate.
      - name: search_recall
        description: Null, since no exact search measures the search for whole documents.

  - name: document_sample
    description: One row for each pair of whole documents to label next. `label_sample` includes them.
    config: {meta: {grain: [pair_key], check: frozen}}
    columns:
      - name: pair_key
        description: What labels know the two texts by.
      - name: a_doc_id
        description: The first document's id.
      - name: b_doc_id
        description: The second document's id, which sorts after the first.
      - name: a_text
        description: The first document's text.
      - name: b_text
        description: The second document's text.
      - name: weight
        description: How many pairs this one stands for.
      - name: stratum
        description: An opaque name for its round and stratum.
      - name: population
        description: How many unanswered pairs the stratum has.
      - name: stratum_name
        description: The stratum, in words.

  - name: score_card
    description: >
      One row with the threshold of the learned score, its error rates, and what the cosine alone would do on the same
      labels.
    config: {meta: {grain: [], check: frozen}}
    columns:
      - name: pairs
        description: How many distinct pairs of documents the score has to decide.
      - name: labelled
        description: How many labels of whole documents count.
      - name: duplicates
        description: How many of them say yes.
      - name: is_fitted
        description: Whether there were enough of both answers for a fit.
      - name: merge_threshold
        description: The learned score from which documents merge. Null if the labels give none.
      - name: review_threshold
        description: The learned score from which they go to review.
      - name: merged_pairs
        description: How many pairs reach the merge threshold.
      - name: false_merge_rate
        description: The estimated share of those that are not duplicates.
      - name: false_merge_low
        description: The lower end of its 95% interval, allowing for pairs that their own label holds back.
      - name: false_merge_high
        description: The upper end.
      - name: false_merge_bound
        description: Its one-sided 95% bound.
      - name: false_miss_rate
        description: The estimated share of the duplicates among `pairs` that score under the threshold.
      - name: cosine_threshold
        description: The cosine that the same labels would allow. It merges nothing.
      - name: cosine_merged_pairs
        description: How many pairs reach that cosine.
      - name: cosine_false_miss_rate
        description: The share of duplicates under it.
      - name: labels_needed
        description: The size of the next sample, if there is no threshold and that could give one.
      - name: explanation
        description: All this in a sentence or two.
