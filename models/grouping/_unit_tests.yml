# Each row's a_chunk names its case.
unit_tests:
  - name: verdicts_take_the_stricter_of_two_families
    description: The blog has no row and follows the corpus. The forms have labels that allow no threshold.
    model: verdicts
    given:
      - input: ref('neardup', 'thresholds')
        rows:
          - {family: null, origin: labels, merge_threshold: 0.94, review_threshold: 0.85}
          - {family: wiki, origin: labels, merge_threshold: 0.9, review_threshold: 0.85}
          - {family: tickets, origin: labels, merge_threshold: 0.98, review_threshold: 0.85}
          - {family: forms, origin: none}
      - input: ref('neardup', 'pair_evidence')
        rows:
          - {a_chunk: at its own threshold, rung: semantic, score: 0.9, a_family: wiki, b_family: wiki}
          - {a_chunk: under review, rung: semantic, score: 0.8, a_family: wiki, b_family: wiki}
          - {a_chunk: between the two, rung: semantic, score: 0.96, a_family: wiki, b_family: tickets}
          - {a_chunk: over both, rung: semantic, score: 0.99, a_family: tickets, b_family: wiki}
          - {a_chunk: under the corpus, rung: semantic, score: 0.92, a_family: wiki, b_family: blog}
          - {a_chunk: one has none, rung: semantic, score: 0.99, a_family: wiki, b_family: forms}
      - {input: "ref('neardup', 'standing_objections')", rows: []}
      - {input: "ref('neardup', 'overrides')", rows: []}
      - {input: "ref('neardup', 'edit_kinds')", rows: []}
      - {input: "ref('neardup', 'answered_documents')", rows: []}
    expect:
      rows:
        - {a_chunk: at its own threshold, threshold: 0.9, decision: merge}
        - {a_chunk: under review, threshold: 0.9, decision: distinct}
        - {a_chunk: between the two, threshold: 0.98, decision: review}
        - {a_chunk: over both, threshold: 0.98, decision: merge}
        - {a_chunk: under the corpus, threshold: 0.94, decision: review}
        - {a_chunk: one has none, threshold: null, decision: review}

  - name: verdicts_put_never_first
    description: A `never` outranks identical text, a score and a rule. An approval outranks only the score.
    model: verdicts
    given:
      - input: ref('neardup', 'thresholds')
        rows:
          - {family: null, origin: pinned, merge_threshold: 0.9}
      - input: ref('neardup', 'pair_evidence')
        rows:
          - {a_chunk: identical, b_chunk: b, rung: exact, score: 1}
          - {a_chunk: never and identical, b_chunk: b, pair_key: refused, rung: exact, score: 1}
          - {a_chunk: never and high, b_chunk: b, pair_key: refused, rung: semantic, score: 0.99}
          - {a_chunk: never and held, b_chunk: b, pair_key: refused, rung: lexical, score: 0.99}
          - {a_chunk: approved and low, b_chunk: b, pair_key: approved, rung: semantic, score: 0.8}
          - {a_chunk: approved and excluded, b_chunk: b, pair_key: approved, rung: semantic, score: 0.99}
      - input: ref('neardup', 'standing_objections')
        rows:
          - {a_chunk: never and held, b_chunk: b, rule: small_edit, rule_number: 2, action: review}
          - {a_chunk: approved and excluded, b_chunk: b, rule: other_scope, rule_number: 1, action: exclude}
      - input: ref('neardup', 'overrides')
        rows:
          - {pair_key: refused, verdict: never}
          - {pair_key: approved, verdict: always}
      - {input: "ref('neardup', 'edit_kinds')", rows: []}
      - {input: "ref('neardup', 'answered_documents')", rows: []}
    expect:
      rows:
        - {a_chunk: identical, decision: merge, decided_by: exact}
        - {a_chunk: never and identical, decision: distinct, decided_by: override}
        - {a_chunk: never and high, decision: distinct, decided_by: override}
        - {a_chunk: never and held, decision: distinct, decided_by: override}
        - {a_chunk: approved and low, decision: merge, decided_by: override}
        - {a_chunk: approved and excluded, decision: exclude, decided_by: rule}
