models:
  - name: labeller_agreement
    description: >
      One row for each two labellers who answered some of the same pairs in a round. Low agreement means that the
      labelling rule is unclear, and that rates from these labels cannot be trusted. Adjudications are left out.
    config: {meta: {grain: [round, a_labeller, b_labeller]}}
    columns:
      - name: a_labeller
        description: The labeller whose name sorts first.
      - name: b_labeller
        description: The other labeller.
      - name: shared_pairs
        description: How many pairs both answered with yes or no.
      - name: disagreements
        description: On how many they differ.
      - name: raw_agreement
        description: The share on which they agree.
      - name: chance_agreement
        description: The share that chance would give, from how often each says yes.
      - name: kappa
        description: Cohen's kappa. Null where chance alone would give full agreement.
      - name: is_adjudication
        description: Whether one of the two only settled disputes, so that their kappa is not tested.
      - name: note
        description: Why the kappa is untested or undefined, if it is.
      - name: round
        description: The round of labelling. Each clarification of the rule starts another.
      - name: is_tested
        description: >
          Whether the gate and the card go by this kappa: the two share ten pairs, neither only adjudicated, and no
          later round has such a row.

  - name: pair_strata
    description: >
      One row for each distinct pair of texts, candidate or labelled, with the stratum that it is sampled and counted
      in. Keeping settled copies and excluded pairs out of the bands makes each band's rate speak of the pairs that a
      threshold decides.
    config: {meta: {grain: [pair_key]}}
    columns:
      - &pair_key
        name: pair_key
        description: '{{ doc("neardup_pair_key") }}'
      - name: a_chunk
        description: '{{ doc("neardup_a_passage") }}'
      - name: b_chunk
        description: '{{ doc("neardup_b_passage") }}'
      - &is_candidate
        name: is_candidate
        description: Whether this run's search proposed the pair. If not, only a label brought it here.
      - &a_family
        name: a_family
        description: The first document's family.
      - &b_family
        name: b_family
        description: The second document's family.
      - &rung
        name: rung
        description: '{{ doc("neardup_rung") }}'
      - &score
        name: score
        description: '{{ doc("neardup_score") }}'
      - &band_lower
        name: band_lower
        description: '{{ doc("neardup_band_lower") }}'
      - &objection_count
        name: objection_count
        description: How many rules object.
      - &rule
        name: rule
        description: The objecting rule that the pair is counted under. It is `small_edit` only if no other objects.
      - &edit_kind
        name: edit_kind
        description: '{{ doc("neardup_edit_kind") }}'
      - &changed_words
        name: changed_words
        description: How many words those edits hold.
      - &stratum_kind
        name: stratum_kind
        description: >
          `band` (a threshold decides), `edit` (held by `small_edit` alone), `rule` (held by another rule) or `lexical`
          (merges unaided). Pairs that are `distant` (held, and not close), `settled` (their documents have the same
          words) or `below floor` are not sampled.
      - &stratum
        name: stratum
        description: The stratum's kind, and its band, kind of edit or rule.

  - name: label_scores
    description: >
      One row for each labelled pair, with its answer and where it falls under this run's model. Every rate is estimated
      from the rows that count.
    config: {meta: {grain: [pair_key]}}
    columns:
      - *pair_key
      - &a_doc_id
        name: a_doc_id
        description: '{{ doc("neardup_a_doc_id") }}'
      - &b_doc_id
        name: b_doc_id
        description: '{{ doc("neardup_b_doc_id") }}'
      - name: consensus
        description: The majority's `duplicate` or `distinct`, `disputed` for a tie, or `unsure` if nobody decided.
      - name: is_duplicate
        description: Whether the consensus is `duplicate`. A dispute counts as distinct until it is settled.
      - name: weight
        description: How many pairs this one stands for. It is 1 if nothing says.
      - name: has_weight
        description: Whether the pair came with a sampling weight.
      - name: design
        description: The sample that it belongs to. Weights are compared only within one.
      - name: is_from_corpus
        description: Whether both texts are in this corpus.
      - name: is_counted
        description: 'Whether the label enters the rates: it is from this corpus, is not unsure and has a stratum.'
      - *score
      - *is_candidate
      - *a_family
      - *b_family
      - *rung
      - *band_lower
      - *objection_count
      - *rule
      - *edit_kind
      - *changed_words
      - *stratum_kind
      - *stratum

  - name: band_disagreements
    description: >
      One row for each band with a pair that several labellers answered, to show at which scores they part. Pairs under
      every band, or without a score, share a row with null edges.
    config: {meta: {grain: [is_whole, band_lower]}}
    columns:
      - *band_lower
      - &band_upper
        name: band_upper
        description: '{{ doc("neardup_band_upper") }}'
      - name: labelled_twice
        description: How many pairs have two answers or more.
      - name: disagreements
        description: How many of those have both a yes and a no.
      - name: unsettled
        description: How many are still tied.
      - name: is_whole
        description: Whether the pairs are whole documents, whose bands are those of the learned score.

  - name: stratum_stats
    description: >
      One row for each sampled stratum, with its duplicate rate. Beyond the bands, it shows how often each rule holds a
      real duplicate and how sound the lexical merges are.
    config: {meta: {grain: [stratum]}}
    columns:
      - name: stratum_kind
        description: '`band`, `edit`, `rule` or `lexical`.'
      - *stratum
      - &population
        name: population
        description: How many distinct candidate pairs the row covers.
      - &labelled
        name: labelled
        description: How many of the row's pairs have a label that counts.
      - &duplicates
        name: duplicates
        description: How many of those are duplicates.
      - &effective_labels
        name: effective_labels
        description: How many equally weighted labels these are worth.
      - &duplicate_rate
        name: duplicate_rate
        description: The weighted share of duplicates. Without labels it is null, which means unknown.
      - &duplicate_rate_low
        name: duplicate_rate_low
        description: The lower end of that rate's 95% interval.
      - &duplicate_rate_high
        name: duplicate_rate_high
        description: The upper end of that rate's 95% interval.

  - name: edit_kinds
    description: >
      One row for each kind of edit that `small_edit` alone holds. Once a kind's labels meet the tolerance, its pairs
      merge without review.
    config: {meta: {grain: [edit_kind], check: frozen}}
    columns:
      - name: edit_kind
        description: '`moved`, `swapped`, `added inside` or `added at an end`.'
      - *population
      - *labelled
      - name: false_merge_rate
        description: The estimated share of these pairs that are not duplicates.
      - name: false_merge_bound
        description: Its one-sided 95% upper bound.
      - name: max_changed_words
        description: Twice the largest edit that was labelled a duplicate. Larger edits stay in review.
      - name: is_released
        description: Whether this kind merges.

  - name: family_band_stats
    description: >
      One row for each band in the whole corpus, and for each band in each family that has labels. Thresholds are chosen
      from it.
    config: {meta: {grain: [family, band_lower]}}
    columns:
      - name: family
        description: The family, or null for the whole corpus. A pair across two families counts in both.
      - *band_lower
      - *band_upper
      - *population
      - *labelled
      - *duplicates
      - *effective_labels
      - *duplicate_rate
      - *duplicate_rate_low
      - *duplicate_rate_high
      - name: implied_true_pairs
        description: The population times the duplicate rate.
      - name: search_recall
        description: The share of the band's pairs that the search finds, where that could be measured.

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
      One row for each band edge, with what would go wrong if it were the threshold. A higher cutoff merges fewer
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
        description: The estimated share of the bands' duplicates that score under the cutoff.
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
        description: The lowest duplicate rate of a band at or above the cutoff.
      - name: is_indistinct_from_next
        data_type: boolean
        description: Whether the labels are too few to tell this cutoff's false-merge rate from the next one's.

  - name: thresholds
    description: >
      One row for the corpus, and one for each family with enough labels to stand alone. Unless one is pinned, the merge
      threshold is the lowest band edge whose false-merge rate is within `merge_tolerance`, whose bound is under
      `merge_ceiling`, and above which every band with pairs is labelled and reaches `min_band_rate`. There is no
      default: without a threshold, no rewrite merges.
    config: {meta: {grain: [family], check: frozen}}
    columns:
      - name: family
        description: The family, or null for the row that serves all others.
      - &merge_threshold
        name: merge_threshold
        description: The score from which semantic pairs merge. Null if there is none.
      - &review_threshold
        name: review_threshold
        description: The score under which pairs are distinct without review. Null if the labels give none.
      - &origin
        name: origin
        description: 'Where the merge threshold comes from: `pinned`, `labels` or `none`.'
      - &thresholds_labelled
        name: labelled
        description: How many labels the bands have.
      - &false_merge_rate
        name: false_merge_rate
        description: The estimated share of the merged pairs that are not duplicates.
      - &false_merge_bound
        name: false_merge_bound
        description: The false-merge rate's one-sided 95% upper bound, which must be under `merge_ceiling`.
      - &false_miss_rate
        name: false_miss_rate
        description: The estimated share of the bands' duplicates that score under the cutoff.
      - &overall_false_miss_rate
        name: overall_false_miss_rate
        description: The false-miss rate, also counting the duplicates that the search never proposed.
      - name: labels_needed
        description: >
          About how many more labels at `labels_needed_from` or above could give a threshold. Null if there is one, or
          if more are unlikely to help. A sample holds other pairs too, so `calibration_card` says what it takes.
      - name: labels_needed_from
        description: The cutoff that is nearest to passing.
      - &explanation
        name: explanation
        description: Where the threshold comes from or why there is none, in a sentence or two.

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
      - *merge_threshold
      - *review_threshold
      - *origin
      - *thresholds_labelled
      - *false_merge_rate
      - *false_merge_bound
      - *false_miss_rate
      - *overall_false_miss_rate
      - name: labels_needed
        description: >
          How many pairs to label next for a threshold, which is the size of `label_sample`. Null if there is a
          threshold, or if more labels are unlikely to help.
      - *explanation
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
      - &duplicate_median
        name: duplicate_median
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

  - name: label_sample
    description: >
      One row for each pair to label next, which `neardup sample` and `neardup label` offer. A first round fills each
      stratum's quota in hash order, and later rounds go on where a label narrows the intervals most.
    config: {meta: {grain: [pair_key]}}
    columns:
      - *pair_key
      - *a_doc_id
      - *b_doc_id
      - name: a_text
        description: The first chunk's text.
      - name: b_text
        description: The second chunk's text.
      - name: weight
        description: How many pairs this one will stand for once the round is answered.
      - name: stratum
        description: An opaque name for the stratum, which hides the score from the labeller.
      - name: population
        description: How many pairs the stratum holds.
      - name: stratum_name
        description: The stratum's readable name. Do not show it to labellers.
      - name: band_lower
        description: The score band that the pair was drawn from. Null in other strata.
      - name: sets_threshold
        description: Whether its label will bear on the threshold in `calibration_card`.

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
      - *duplicate_median
      - name: labels
        description: How many labelled pairs were scored.
      - name: texts_per_second
        description: How fast the model embeds this corpus on this machine.
      - name: merge_threshold
        description: The threshold that the labels give under this model, if any.
      - *false_merge_rate
      - *false_merge_bound
      - *false_miss_rate
