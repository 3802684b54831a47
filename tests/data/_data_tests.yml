# The command line prints a test's description when it fails: say what failed, where to look and what to do.
data_tests:
  - name: no_same_document_pair_merges
    description: >
      Two chunks of one document were merged or put in one group. Look them up in `pair_decisions` and `groups`; no
      setting causes this, so undo any edit to the `same_document` rule or to the grouping models.

  - name: no_excluded_pair_shares_a_group
    description: >
      Two items that a rule keeps apart are in one group. Compare `excluded_pairs` with `groups`, or
      `document_decisions` with `document_groups`; no setting causes this, so undo any edit to the grouping models.

  - name: no_group_is_over_the_cap
    description: >
      A group holds more distinct texts than `max_group_size`, when it should have been held. Look at it in
      `groups` or `document_groups`, and raise the cap with `--set max_group_size=N` only if they are all copies.

  - name: one_keeper_in_each_group
    description: >
      A group has no keeper, or several. Look at `is_canonical` in `groups` and `document_groups`; no setting causes
      this, so undo any edit to the grouping models.

  - name: each_dropped_item_matches_a_kept_one
    description: >
      An item would be dropped for a keeper that it was never accepted against, or that is dropped too. Follow it
      from `item_fates` to `pair_decisions` or `document_decisions`; no setting causes this, so undo any edit to the
      grouping models.

  - name: kept_plus_dropped_equals_the_input
    description: >
      A document or chunk is counted twice, or is neither kept nor dropped. Look its id up in `chunks` and
      `item_fates`, and check that no edited model loses or repeats rows.

  - name: the_reference_loses_nothing
    description: >
      A reference document or one of its chunks would be dropped. Look it up in `item_fates` and `ranked_documents`;
      no setting causes this, so undo any edit to the keeper order or to the grouping models.

  - name: largest_component_is_under_the_maximum
    description: >
      Accepted pairs connect more distinct texts than `max_component` allows, which usually means a template or a
      threshold that is too low. Read the `example_chunk` of the largest row in `components`, then add a rule or
      raise the threshold, or if the texts are real copies, raise the limit with `--set max_component=N`.

  - name: largest_component_does_not_jump
    description: >
      The largest component grew more than fivefold, and by over a hundred texts, since the last good run. Read its
      `example_chunk` in `components` for a new template or a source loaded twice, and if the growth is right, run
      once with `--set accept_changes=true`.

  - name: expectations_hold
    description: >
      The corpus fails an expectation, often because part of the input is missing or repeated. Read the messages in
      `expectation_results` and fix the input, or if the change is meant, run once with `--set accept_changes=true`,
      which waives the built-in expectations only.

  - name: threshold_meets_the_tolerance
    description: >
      By the labels, the threshold in force merges more distinct pairs than `merge_tolerance` allows. Choose a higher
      one from `cutoff_tradeoffs`, or stop pinning it and let the labels choose.

  - name: search_recall_is_over_the_floor
    description: >
      The search finds too few of the pairs that score at or above the threshold, so many duplicates would stay. See
      `search_recall` for the bands that lose them, then use `--set screen=off` or raise `neighbours`, or accept the
      loss by lowering `min_search_recall`.

  - name: labellers_agree
    description: >
      Two labellers agree too little for their labels to set a threshold: their kappa is under `min_kappa`. Look at
      their disagreements with `neardup label --mode adjudicate`, and clarify the rule there or with `neardup sample
      --clarify TEXT`. That starts a new round. Once both have labelled ten or more of its pairs, its kappa counts
      instead.
