models:
  - name: scaled_pairs
    description: >
      One row for each pair that a score decides, on each scale that it counts for. A scale is one score on one
      population: the cosine of chunks, in the corpus or in one family, or the learned score or the cosine of
      documents.
    config: {meta: {grain: []}}

  - name: score_bands
    description: >
      One row for each band of each scale, with its pairs and its labels' duplicate rate. Every threshold and error rate
      comes from these rows. `band_stats` has those of the scale in force.
    config: {meta: {grain: [scale, band_lower]}}
    columns:
      - name: scale
        description: The level, the score and the family, as one name.
      - name: level
        description: Whether the pairs are of chunks (`chunk`) or of whole documents (`document`).
      - name: family
        description: The family, or null for the whole corpus.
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

  - name: chosen_cutoffs
    description: >
      One row for each scale that has enough labels to stand alone: the lowest threshold that the labels certify, and
      the one that further labels are likeliest to.
    config: {meta: {grain: [scale]}}

  - name: thresholds
    description: >
      One row for each scale that is calibrated, with its thresholds, their error rates, and what more labels would buy.
      A family with no row follows the corpus.
    config: {meta: {grain: [level, score_name, family], check: frozen}}
    columns:
      - name: level
        description: Whether the pairs are of chunks (`chunk`) or of whole documents (`document`).
      - name: score_name
        description: >
          `cosine` or `learned`.
      - name: family
        description: The family, or null for the row that serves all others.
      - name: merge_threshold
        description: The score from which semantic pairs merge. Null if there is none.
      - name: review_threshold
        description: The score under which pairs are distinct without review. Null if the labels give none.
      - name: origin
        description: >
          Where the merge threshold comes from: `pinned`, `labels` or `none`.
      - name: labelled
        description: How many labels the bands have.
      - name: false_merge_rate
        description: The estimated share of the merged pairs that are not duplicates.
      - name: false_merge_bound
        description: The false-merge rate's one-sided 95% upper bound, which must be under `merge_ceiling`.
      - name: false_miss_rate
        description: The estimated share of the bands' duplicates that score under the threshold.
      - name: overall_false_miss_rate
        description: The false-miss rate, also counting the duplicates that the search never proposed.
      - name: explanation
        description: Where the threshold comes from or why there is none, in a sentence or two.
      - name: pairs
        description: How many pairs the score decides.
      - name: are_labels_sound
        description: >
          Whether ten labels or more confirm the highest bands. A likely pair of documents that was labelled duplicate
          then merges.
      - name: false_merge_low
        description: The lower end of the false-merge rate's 95% interval.
      - name: false_merge_high
        description: Its upper end.
      - name: next_threshold
        description: The threshold that further labels are likeliest to certify.
      - name: merged_pairs
        description: How many pairs reach the merge threshold that the labels certify.
      - name: more_labels
        description: >
          About how many more labels, on pairs above the next lower threshold, would certify it. Null if none is near.
      - name: more_merges
        description: How many more pairs would then merge.

  - name: band_stats
    description: >
      One row for each score band, over the pairs that a threshold decides: semantic ones to which no rule objects. It
      shows what a score means in this corpus.
    config: {materialized: table, contract: {enforced: true}, meta: {grain: [band_lower]}}
    columns:
      - name: band_lower
        data_type: double
        description: '{{ doc("neardup_band_lower") }}'
      - name: band_upper
        data_type: double
        description: '{{ doc("neardup_band_upper") }}'
      - name: population
        data_type: bigint
        description: How many distinct candidate pairs the row covers.
      - name: labelled
        data_type: bigint
        description: How many of the row's pairs have a label that counts.
      - name: duplicates
        data_type: bigint
        description: How many of those are duplicates.
      - name: effective_labels
        data_type: double
        description: How many equally weighted labels these are worth.
      - name: duplicate_rate
        data_type: double
        description: The weighted share of duplicates. Without labels it is null, which means unknown.
      - name: duplicate_rate_low
        data_type: double
        description: The lower end of that rate's 95% interval.
      - name: duplicate_rate_high
        data_type: double
        description: The upper end of that rate's 95% interval.
      - name: implied_true_pairs
        data_type: double
        description: The population times the duplicate rate.
      - name: search_recall
        data_type: double
        description: The share of the band's pairs that the search finds, where that could be measured.
      - name: score_name
        data_type: varchar
        description: Either `cosine`, or `learned` under a definition whose labels are of whole documents only.

  - name: cutoff_tradeoffs
    description: >
      One row for each band edge, with what would go wrong if it were the threshold. A higher one merges fewer
      distinct pairs and misses more duplicates. A rate is null if a band that it needs has pairs and no labels.
    config: {materialized: table, contract: {enforced: true}, meta: {grain: [cutoff]}}
    columns:
      - name: cutoff
        data_type: double
        description: The score from which pairs would merge.
      - name: merged_pairs
        data_type: bigint
        description: How many pairs score that much.
      - name: false_merge_rate
        data_type: double
        description: The estimated share of the merged pairs that are not duplicates.
      - name: false_merge_low
        data_type: double
        description: The lower end of its 95% interval.
      - name: false_merge_high
        data_type: double
        description: The upper end of its 95% interval.
      - name: false_merge_bound
        data_type: double
        description: The false-merge rate's one-sided 95% upper bound, which must be under `merge_ceiling`.
      - name: false_miss_rate
        data_type: double
        description: The estimated share of the bands' duplicates that score under the threshold.
      - name: false_miss_low
        data_type: double
        description: The lower end of its 95% interval.
      - name: false_miss_high
        data_type: double
        description: The upper end of its 95% interval.
      - name: overall_false_miss_rate
        data_type: double
        description: The false-miss rate, also counting the duplicates that the search never proposed.
      - name: effective_labels
        data_type: double
        description: How many equally weighted labels the false-merge rate rests on.
      - name: lowest_band_rate
        data_type: double
        description: The lowest duplicate rate of a band at or above this threshold.
      - name: is_indistinct_from_next
        data_type: boolean
        description: Whether the labels are too few to tell this threshold's false-merge rate from the next one's.

  - name: threshold_audit
    description: >
      One row: how many of the pairs over a pinned threshold are false merges, by your labels.
    config: {meta: {grain: []}}

  - name: level_cards
    description: >
      One row for chunks and one for documents: the corpus's thresholds, with what the next sample could do for them.
    config: {meta: {grain: [level]}}

  - name: score_card
    description: >
      One row with the threshold of the learned score, its error rates, and what the cosine alone would do on the same
      labels.
    config: {meta: {grain: []}}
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
        description: The learned score from which they are held for review.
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

  - name: calibration_card
    description: >
      One row with all that is needed to defend the corpus's threshold: what it was measured on, by whom, and how often
      it errs.
    config: {meta: {grain: []}}
    columns:
      - name: model
        description: The model that the scores come from.
      - name: chunker
        description: The chunker's version and options.
      - name: calibrated_on
        description: The date of this build.
      - name: labelling_rule
        description: The question that the labellers answer.
      - name: merge_threshold
        description: The score from which semantic pairs merge. Null if there is none.
      - name: review_threshold
        description: The score under which pairs are distinct without review. Null if the labels give none.
      - name: origin
        description: >
          Where the merge threshold comes from: `pinned`, `labels` or `none`.
      - name: labelled
        description: How many labels the bands have.
      - name: false_merge_rate
        description: The estimated share of the merged pairs that are not duplicates.
      - name: false_merge_bound
        description: The false-merge rate's one-sided 95% upper bound, which must be under `merge_ceiling`.
      - name: false_miss_rate
        description: The estimated share of the bands' duplicates that score under the threshold.
      - name: overall_false_miss_rate
        description: The false-miss rate, also counting the duplicates that the search never proposed.
      - name: labels_needed
        description: >
          How many pairs to label next for a threshold, which is the size of `label_sample`. Null if there is a
          threshold, or if more labels are unlikely to help.
      - name: explanation
        description: Where the threshold comes from or why there is none, in a sentence or two.
      - name: labellers
        description: Everyone with a stored label.
      - name: kappa
        description: The lowest Cohen's kappa of any two labellers, adjudicators aside.
      - name: search_recall
        description: The share of pairs that the search finds, at and above the threshold or else `close_score`.
      - name: search_misses
        description: How many sampled pairs it missed there.
      - name: floor
        description: >
          The lowest cosine that the search reports: the first band edge above `random_high`, unless `close_score` or a
          pinned threshold is lower.
      - name: random_pair_mean
        description: The mean cosine of unrelated pairs.
      - name: duplicate_median
        description: The median score of the pairs labelled duplicate.
      - name: band_table
        description: Each band's counts and rates, with both error rates at its edge.
      - name: definition
        description: The definition that the labels answered.
      - name: score_name
        description: The score that the thresholds, rates and bands above are of, either `cosine` or `learned`.
      - name: false_merge_low
        description: The lower end of the false-merge rate's 95% interval.
      - name: false_merge_high
        description: The upper end.
      - name: learned_threshold
        description: The learned score from which whole documents merge.
      - name: learned_merged_pairs
        description: How many pairs of documents reach it.
      - name: learned_false_miss_rate
        description: The share of duplicate pairs of documents under it.
      - name: cosine_threshold
        description: The cosine that the same labels of documents would allow.
      - name: cosine_merged_pairs
        description: How many pairs of documents reach that.
      - name: cosine_false_miss_rate
        description: The share of duplicate pairs of documents under that.
      - name: all_labelled
        description: How many pairs are labelled in all. Of these, `labelled` bear on the threshold.
      - name: merged_pairs
        description: How many pairs reach the merge threshold that the labels certify.
      - name: more_labels
        description: >
          About how many more labels, on pairs above the next lower threshold, would certify it. Null if none is near.
      - name: more_merges
        description: How many more pairs would then merge.
      - name: pinned_audit
        description: >
          With a pinned threshold, the pairs above it, how many of them are labelled, and their false-merge rate.

  - name: model_comparison
    description: >
      One row for each model in `compare_models`, with the same labels scored under it. It shows what a change of model
      would give without embedding the corpus again.
    config: {meta: {grain: [model]}}
    columns:
      - name: model
        description: The model's name.
      - name: random_pair_mean
        description: The mean cosine of sampled pairs of the corpus's texts.
      - name: duplicate_median
        description: The median score of the pairs labelled duplicate.
      - name: labels
        description: How many labelled pairs were scored.
      - name: texts_per_second
        description: How fast the model embeds this corpus on this machine.
      - name: merge_threshold
        description: The threshold that the labels give under this model, if any.
      - name: false_merge_rate
        description: The estimated share of the merged pairs that are not duplicates.
      - name: false_merge_bound
        description: The false-merge rate's one-sided 95% upper bound, which must be under `merge_ceiling`.
      - name: false_miss_rate
        description: The estimated share of the bands' duplicates that score under the threshold.
