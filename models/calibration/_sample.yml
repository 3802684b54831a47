models:
  - name: passage_strata
    description: >
      One row for each distinct pair of chunks that are not identical, with the stratum that it is sampled in: a band
      of the cosine, a kind of small edit, a rule that objects, or the lexical rung.
    config: {meta: {grain: [pair_key]}}

  - name: document_strata
    description: >
      One row for each distinct pair of documents that has signals, with its stratum: a band of the learned score or,
      before there is one, of a guess that needs no labels.
    config: {meta: {grain: [pair_key]}}

  - name: pair_strata
    description: >
      One row for each distinct pair of texts at each level, with its score and its stratum. A stratum is a set of pairs
      that is sampled at one rate. Samples are drawn from these rows, and error rates are of them.
    config: {meta: {grain: [level, pair_key]}}
    columns:
      - name: pair_id
        description: '{{ doc("neardup_pair_id") }}'
      - name: pair_key
        description: '{{ doc("neardup_pair_key") }}'
      - name: a_chunk
        description: '{{ doc("neardup_a_passage") }}'
      - name: b_chunk
        description: '{{ doc("neardup_b_passage") }}'
      - name: is_candidate
        description: Whether this run's search proposed the pair. If not, only a label brought it here.
      - name: a_family
        description: The first document's family.
      - name: b_family
        description: The second document's family.
      - name: rung
        description: '{{ doc("neardup_rung") }}'
      - name: score
        description: '{{ doc("neardup_score") }}'
      - name: band_lower
        description: '{{ doc("neardup_band_lower") }}'
      - name: objection_count
        description: How many rules object.
      - name: rule
        description: The objecting rule that the pair is counted under. It is `small_edit` only if no other objects.
      - name: edit_kind
        description: '{{ doc("neardup_edit_kind") }}'
      - name: changed_words
        description: How many words those edits hold.
      - name: stratum_kind
        description: >
          `band` (a threshold decides), `edit` (held by `small_edit` alone), `rule` (held by another rule) or `lexical`
          (merges unaided). Pairs that are `distant` (held, and not close), `settled` (their documents have the same
          words) or `below floor` are not sampled.
      - name: stratum
        description: The stratum's kind, and its band, kind of edit or rule.
      - name: level
        description: Whether the pairs are of chunks (`chunk`) or of whole documents (`document`).
      - name: is_eligible
        description: Whether a threshold could merge the pair.
      - name: cosine
        description: For documents, the cosine of their mean vectors.

  - name: label_scores
    description: >
      One row for each labelled pair, with its answer and where it falls under this run's model. Every rate is estimated
      from the rows that count.
    config: {meta: {grain: [pair_key], rows_from: [labelled_pairs]}}
    columns:
      - name: pair_key
        description: '{{ doc("neardup_pair_key") }}'
      - name: a_doc_id
        description: '{{ doc("neardup_a_doc_id") }}'
      - name: b_doc_id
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
        description: >
          Whether the label enters the rates: it is from this corpus, is not unsure and has a stratum.
      - name: score
        description: '{{ doc("neardup_score") }}'
      - name: is_candidate
        description: Whether this run's search proposed the pair. If not, only a label brought it here.
      - name: a_family
        description: The first document's family.
      - name: b_family
        description: The second document's family.
      - name: rung
        description: '{{ doc("neardup_rung") }}'
      - name: band_lower
        description: '{{ doc("neardup_band_lower") }}'
      - name: objection_count
        description: How many rules object.
      - name: rule
        description: The objecting rule that the pair is counted under. It is `small_edit` only if no other objects.
      - name: edit_kind
        description: '{{ doc("neardup_edit_kind") }}'
      - name: changed_words
        description: How many words those edits hold.
      - name: stratum_kind
        description: >
          `band` (a threshold decides), `edit` (held by `small_edit` alone), `rule` (held by another rule) or `lexical`
          (merges unaided). Pairs that are `distant` (held, and not close), `settled` (their documents have the same
          words) or `below floor` are not sampled.
      - name: stratum
        description: The stratum's kind, and its band, kind of edit or rule.
      - name: level
        description: Whether the pairs are of chunks (`chunk`) or of whole documents (`document`).

  - name: stratum_stats
    description: >
      One row for each sampled stratum, with its duplicate rate. Beyond the bands, it shows how often each rule holds a
      real duplicate and how sound the lexical merges are.
    config: {meta: {grain: [stratum], check: frozen}}
    columns:
      - name: stratum_kind
        description: >
          `band`, `edit`, `rule` or `lexical`.
      - name: stratum
        description: The stratum's kind, and its band, kind of edit or rule.
      - name: population
        description: How many distinct candidate pairs the row covers.
      - name: labelled
        description: How many of the row's pairs have a label that counts.
      - name: duplicates
        description: How many of those are duplicates.
      - name: effective_labels
        description: How many equally weighted labels these are worth.
      - name: duplicate_rate
        description: The weighted share of duplicates. Without labels it is null, which means unknown.
      - name: duplicate_rate_low
        description: The lower end of that rate's 95% interval.
      - name: duplicate_rate_high
        description: The upper end of that rate's 95% interval.
      - name: largest_harmless_edit
        description: For a kind of small edit, the most words changed in a pair labelled duplicate.

  - name: edit_kinds
    description: >
      One row for each kind of edit that `small_edit` alone holds. Once a kind's labels meet the tolerance, its pairs
      merge without review.
    config: {meta: {grain: [edit_kind]}}

  - name: sampling_frame
    description: >
      One row for each pair that a sample could hold, with its cell and any label. A cell is a stratum, or a family's
      part of one.
    config: {meta: {grain: [level, pair_key]}}

  - name: passage_cells
    description: >
      One row for each cell of chunks. It gets a quota of labels first, and then competes for more by its `worth`: how
      far one more label would narrow an error rate.
    config: {meta: {grain: [cell]}}

  - name: document_cells
    description: >
      One row for each cell of documents, with its share of the next round. Labels teach where the score is unsure, and
      certify where pairs would merge. Both kinds are drawn at random within a cell, so each has a known weight.
    config: {meta: {grain: [cell]}}

  - name: label_sample
    description: >
      One row for each pair to label next, of chunks or documents. The first are worth most, and any first part of it
      is a fair sample. No labelled pair is offered again.
    config: {meta: {grain: [pair_key], rows_from: [pair_strata]}}
    columns:
      - name: pair_key
        description: '{{ doc("neardup_pair_key") }}'
      - name: a_doc_id
        description: '{{ doc("neardup_a_doc_id") }}'
      - name: b_doc_id
        description: '{{ doc("neardup_b_doc_id") }}'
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
      - name: level
        description: Whether the pairs are of chunks (`chunk`) or of whole documents (`document`).
      - name: place
        description: Its place in the sample, from 1. The first are worth most.

  - name: labeller_agreement
    description: >
      One row for each two labellers who answered some of the same pairs in a round. Low agreement means that the
      labelling rule is unclear, and that rates from these labels cannot be trusted. Adjudications are left out.
    config: {meta: {grain: [round, a_labeller, b_labeller], rows_from: [answers]}}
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

  - name: band_disagreements
    description: >
      One row for each band with a pair that several labellers answered, to show at which scores they part. Pairs under
      every band, or without a score, share a row with null edges.
    config: {meta: {grain: [is_whole, band_lower]}}
    columns:
      - name: band_lower
        description: '{{ doc("neardup_band_lower") }}'
      - name: band_upper
        description: '{{ doc("neardup_band_upper") }}'
      - name: labelled_twice
        description: How many pairs have two answers or more.
      - name: disagreements
        description: How many of those have both a yes and a no.
      - name: unsettled
        description: How many are still tied.
      - name: is_whole
        description: Whether the pairs are whole documents, whose bands are those of the learned score.
