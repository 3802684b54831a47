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

  - name: chunk_offers_leave_no_patchwork
    description: >
      Two documents look like rewrites and both stay, so their rewritten passages stay too. A copied passage still goes,
      and so do one that a person approved and a rewritten one in an unrelated document.
    model: chunk_offers
    given:
      - input: ref('neardup', 'ranked_chunks')
        format: csv
        rows: |
          chunk_id,doc_id,text_hash,keeper_rank,is_reference
          a1,a,1,1,false
          a2,a,2,2,false
          a3,a,3,3,false
          a4,a,4,4,false
          b rewritten,b,5,5,false
          b copied,b,6,6,false
          b approved,b,7,7,false
          c rewritten,c,8,8,false
      - input: ref('neardup', 'accepted_pairs')
        format: csv
        rows: |
          level,a_id,b_id,rung,score,is_approved
          chunk,a1,b rewritten,semantic,0.9,false
          chunk,a2,b copied,lexical,0.9,false
          chunk,a3,b approved,semantic,0.9,true
          chunk,a4,c rewritten,semantic,0.9,false
      - input: ref('neardup', 'whole_pairs')
        format: csv
        rows: |
          a_doc_id,b_doc_id,may_be_rewrite,are_single_chunks,shorter_covered,longer_covered
          a,b,true,false,0.7,0.6
          a,c,true,false,0.7,0.1
      - input: ref('neardup', 'settings')
        rows: [{linkage: representative, max_group_size: 50}]
      - {input: "ref('neardup', 'ranked_documents')", rows: []}
      - {input: "ref('neardup', 'document_groups')", rows: []}
      - {input: "ref('neardup', 'passage_boilerplate')", rows: []}
      - {input: "ref('neardup', 'text_links')", rows: []}
      - {input: "ref('neardup', 'oversized_texts')", rows: []}
      - {input: "ref('neardup', 'component_pairs')", rows: []}
      - {input: "ref('neardup', 'verdicts')", rows: []}
      - {input: "ref('neardup', 'standing_objections')", rows: []}
    expect:
      rows:
        - {member_id: b rewritten, refusal: patchwork}
        - {member_id: b copied, refusal: null}
        - {member_id: b approved, refusal: null}
        - {member_id: c rewritten, refusal: null}
