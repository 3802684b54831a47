unit_tests:
  - name: cutoff_tradeoffs_match_a_worked_table
    description: >
      These 2,400,000 pairs imply 44,346 true ones, which is what the first row's false-merge rate leaves. A cutoff of
      0.96 merges 14,300, with a false-merge rate of 0.159 and a false-miss rate of 0.729, or 0.739 at a search recall
      of 0.961. A cutoff of 0.98 merges 1,800, with a false-merge rate of 0.012.
    model: cutoff_tradeoffs
    given:
      - input: ref('neardup', 'band_stats')
        format: csv
        rows: |
          band_lower,population,duplicate_rate,effective_labels,search_recall
          0.85,1450000,0,120,0.961
          0.88,770000,0.008,120,0.961
          0.90,96000,0.067,120,0.961
          0.92,44000,0.183,120,0.961
          0.94,14500,0.367,120,0.961
          0.95,11200,0.567,120,0.961
          0.96,9400,0.783,120,0.961
          0.97,3100,0.933,120,0.961
          0.98,1300,0.983,120,0.961
          0.99,500,1,120,0.961
    expect:
      format: csv
      rows: |
        cutoff,merged_pairs,false_merge_rate,false_miss_rate,overall_false_miss_rate
        0.85,2400000,0.981522375,0,0.039
        0.88,950000,0.953319684211,0,0.039
        0.90,180000,0.787853888889,0.13890674081,0.172489377919
        0.92,84000,0.621972619048,0.28394702602,0.311873092005
        0.94,40000,0.4074425,0.46551798008,0.486362778856
        0.95,25500,0.279184313725,0.585516717291,0.601681565317
        0.96,14300,0.158713286713,0.728716939181,0.739296978553
        0.97,4900,0.046897959184,0.894687944654,0.898795114812
        0.98,1800,0.012277777778,0.959908718427,0.961472278409
        0.99,500,0,0.988725102207,0.989164823221

  - name: a_cutoff_needs_more_than_25_clean_labels
    description: No false merge in 25 labels still allows a rate of 11%, which is over the ceiling. It takes 29.
    model: chosen_cutoffs
    given:
      - &settings
        input: ref('neardup', 'settings')
        rows:
          - {merge_tolerance: 0.02, merge_ceiling: 0.1, review_tolerance: 0.5, min_band_rate: 0.8, family_min_labels: 50}
      - input: ref('neardup', 'score_bands')
        format: csv
        rows: |
          scale,band_lower,population,labelled,effective_labels,duplicate_rate
          25 labels,0.98,500,25,25,1
          29 labels,0.98,500,29,29,1
    expect:
      rows:
        - {scale: 25 labels, cutoff: null, review_cutoff: 0.98, labels_short: 4}
        - {scale: 29 labels, cutoff: 0.98, review_cutoff: 0.98, labels_short: null}

  - name: one_answer_in_a_thin_top_band_leaves_the_labels_sound
    description: Labels are sound by their pooled rate at the top. Labels that go against the score are not.
    model: chosen_cutoffs
    given:
      - *settings
      - input: ref('neardup', 'score_bands')
        format: csv
        rows: |
          scale,band_lower,population,labelled,effective_labels,duplicate_rate
          thin,0.95,75,15,15,0.933
          thin,0.98,6,3,3,0.667
          random,0.95,75,15,15,0.533
          random,0.98,6,3,3,1
    expect:
      rows:
        - {scale: thin, are_labels_sound: true, cutoff: null}
        - {scale: random, are_labels_sound: false, cutoff: null}

  - name: a_cutoff_stops_at_an_unlabelled_band
    description: A band without labels is unknown, so no cutoff under it can merge, however good its own labels are.
    model: chosen_cutoffs
    given:
      - *settings
      - input: ref('neardup', 'score_bands')
        rows:
          - {scale: one, band_lower: 0.96, population: 500, labelled: 200, effective_labels: 200, duplicate_rate: 1}
          - {scale: one, band_lower: 0.98, population: 3, labelled: 0}
    expect:
      rows:
        - {cutoff: null}

  - name: a_labelled_family_has_a_cutoff_of_its_own
    description: >
      The wiki has enough labels for a threshold of its own, which is the lowest edge that passes. The tickets have too
      few, and the forms have none in one band, so both get no row and follow the corpus.
    model: chosen_cutoffs
    given:
      - *settings
      - input: ref('neardup', 'score_bands')
        format: csv
        rows: |
          scale,family,band_lower,population,labelled,effective_labels,duplicate_rate
          corpus,,0.96,300,40,40,0.75
          corpus,,0.98,300,120,120,1
          wiki,wiki,0.96,100,25,25,1
          wiki,wiki,0.98,100,25,25,1
          tickets,tickets,0.96,100,15,15,0.333
          tickets,tickets,0.98,100,34,34,1
          forms,forms,0.96,100,0,,
          forms,forms,0.98,100,61,61,1
    expect:
      rows:
        - {scale: corpus, cutoff: 0.98}
        - {scale: wiki, cutoff: 0.96}
