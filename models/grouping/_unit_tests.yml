# Each row's a_chunk names its case.
unit_tests:
  - name: verdicts_take_the_stricter_of_two_families
    description: The blog has no row and follows the corpus. The forms have labels that allow no threshold.
    model: own_verdicts
    given:
      - input: ref('neardup', 'thresholds')
        rows:
          - {level: chunk, family: null, origin: labels, merge_threshold: 0.94, review_threshold: 0.85}
          - {level: chunk, family: wiki, origin: labels, merge_threshold: 0.9, review_threshold: 0.85}
          - {level: chunk, family: tickets, origin: labels, merge_threshold: 0.98, review_threshold: 0.85}
          - {level: chunk, family: forms, origin: none}
      - input: ref('neardup', 'pair_evidence')
        rows:
          - {a_chunk: at its own threshold, rung: semantic, score: 0.9, a_family: wiki, b_family: wiki}
          - {a_chunk: under review, rung: semantic, score: 0.8, a_family: wiki, b_family: wiki}
          - {a_chunk: between the two, rung: semantic, score: 0.96, a_family: wiki, b_family: tickets}
          - {a_chunk: over both, rung: semantic, score: 0.99, a_family: tickets, b_family: wiki}
          - {a_chunk: under the corpus, rung: semantic, score: 0.92, a_family: wiki, b_family: blog}
          - {a_chunk: one has none, rung: semantic, score: 0.99, a_family: wiki, b_family: forms}
      - input: ref('neardup', 'standing_objections')
        format: sql
        rows: |
          select 0 as pair_id, '' as rule, 0 as rule_number, '' as action, '' as reason
          where false
      - {input: "ref('neardup', 'overrides')", rows: []}
      - input: ref('neardup', 'edit_kinds')
        format: sql
        rows: |
          select '' as edit_kind, false as is_released, 0 as max_changed_words
          where false
      - input: ref('neardup', 'answered_documents')
        format: sql
        rows: |
          select 0 as pair_id, false as is_marked_apart, '' as reason
          where false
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
    model: own_verdicts
    given:
      - input: ref('neardup', 'thresholds')
        rows:
          - {level: chunk, family: null, origin: pinned, merge_threshold: 0.9}
      - input: ref('neardup', 'pair_evidence')
        rows:
          - {a_chunk: identical, rung: exact, score: 1}
          - {a_chunk: never and identical, pair_key: refused, rung: exact, score: 1}
          - {a_chunk: never and high, pair_key: refused, rung: semantic, score: 0.99}
          - {a_chunk: never and held, pair_id: 1, pair_key: refused, rung: lexical, score: 0.99}
          - {a_chunk: approved and low, pair_key: approved, rung: semantic, score: 0.8}
          - {a_chunk: approved and excluded, pair_id: 2, pair_key: approved, rung: semantic, score: 0.99}
      - input: ref('neardup', 'standing_objections')
        format: sql
        rows: |
          from (values
            (1, 'small_edit', 2, 'review', ''),
            (2, 'other_scope', 1, 'exclude', '')
          ) as given (pair_id, rule, rule_number, action, reason)
      - input: ref('neardup', 'overrides')
        rows:
          - {pair_key: refused, verdict: never}
          - {pair_key: approved, verdict: always}
      - input: ref('neardup', 'edit_kinds')
        format: sql
        rows: |
          select '' as edit_kind, false as is_released, 0 as max_changed_words
          where false
      - input: ref('neardup', 'answered_documents')
        format: sql
        rows: |
          select 0 as pair_id, false as is_marked_apart, '' as reason
          where false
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
          a1,a,00000000000000000000000000000001,1,false
          a2,a,00000000000000000000000000000002,2,false
          a3,a,00000000000000000000000000000003,3,false
          a4,a,00000000000000000000000000000004,4,false
          b rewritten,b,00000000000000000000000000000005,5,false
          b copied,b,00000000000000000000000000000006,6,false
          b approved,b,00000000000000000000000000000007,7,false
          c rewritten,c,00000000000000000000000000000008,8,false
      - input: ref('neardup', 'accepted_pairs')
        format: sql
        rows: |
          from (values
            (1, 1, 'chunk', 'a1', 'b rewritten', 'semantic', 0.9, false, null::varchar, null, null::varchar),
            (2, 1, 'chunk', 'a2', 'b copied', 'lexical', 0.9, false, null, null, null),
            (3, 1, 'chunk', 'a3', 'b approved', 'semantic', 0.9, true, null, 1, null),
            (4, 2, 'chunk', 'a4', 'c rewritten', 'semantic', 0.9, false, null, null, null)
          ) as given (pair_id, document_pair_id, level, a_id, b_id, rung, score, is_approved, keeper_id, answer_id, chosen_id)
      - input: ref('neardup', 'whole_pairs')
        format: csv
        rows: |
          pair_id,may_be_rewrite,are_single_chunks,shorter_covered,longer_covered
          1,true,false,0.7,0.6
          2,true,false,0.7,0.1
      - input: ref('neardup', 'settings')
        rows: [{linkage: representative, max_group_size: 50, support: mutual}]
      - {input: "ref('neardup', 'ranked_documents')", rows: []}
      - {input: "ref('neardup', 'document_groups')", rows: []}
      - {input: "ref('neardup', 'stored_keepers')", rows: []}
      - {input: "ref('neardup', 'passage_boilerplate')", rows: []}
      - input: ref('neardup', 'text_links')
        format: sql
        rows: |
          select '' as level, uuid() as a_hash, uuid() as b_hash, 0 as score
          where false
      - input: ref('neardup', 'oversized_texts')
        format: sql
        rows: select '' as level, uuid() as text_hash where false
      - input: ref('neardup', 'component_members')
        format: sql
        rows: |
          select '' as component_id, uuid() as text_hash
          where false
      - input: ref('neardup', 'text_pairs')
        format: sql
        rows: |
          select uuid() as a_hash, uuid() as b_hash, 0 as score
          where false
      - input: ref('neardup', 'texts')
        format: sql
        rows: select uuid() as text_hash, '' as text where false
      - {input: "ref('neardup', 'text_vectors')", rows: []}
      - {input: "ref('neardup', 'verdicts')", rows: []}
    expect:
      rows:
        - {member_id: b rewritten, refusal: patchwork}
        - {member_id: b copied, refusal: null}
        - {member_id: b approved, refusal: null}
        - {member_id: c rewritten, refusal: null}

  - name: chunks_cover_a_document_only_all_and_in_order
    description: >
      A chunk of pure boilerplate needs no match. The second pair has its chunks in another order, and the third lacks a
      match.
    model: chunk_coverage
    given:
      - input: ref('neardup', 'own_verdicts')
        format: sql
        rows: |
          from (values
            (1, 'a1', 'b1', 'chunk', 'merge', 1, 'exact', 0, '', ''),
            (1, 'a2', 'b2', 'chunk', 'merge', 1, 'exact', 0, '', ''),
            (2, 'a1', 'c2', 'chunk', 'merge', 1, 'exact', 0, '', ''),
            (2, 'a2', 'c1', 'chunk', 'merge', 1, 'exact', 0, '', ''),
            (3, 'b1', 'c2', 'chunk', 'merge', 1, 'exact', 0, '', '')
          ) as given (document_pair_id, a_chunk, b_chunk, level, decision, score, rung, threshold, reason, decided_by)
      - input: ref('neardup', 'compared_pairs')
        rows:
          - {pair_id: 1, level: document, a_doc_id: a, b_doc_id: b}
          - {pair_id: 2, level: document, a_doc_id: a, b_doc_id: c}
          - {pair_id: 3, level: document, a_doc_id: b, b_doc_id: c}
      - input: ref('neardup', 'ranked_chunks')
        rows:
          - {chunk_id: a1, doc_id: a, ordinal: 1}
          - {chunk_id: a2, doc_id: a, ordinal: 2}
          - {chunk_id: b1, doc_id: b, ordinal: 1}
          - {chunk_id: b2, doc_id: b, ordinal: 2}
          - {chunk_id: b3, doc_id: b, ordinal: 3}
          - {chunk_id: c1, doc_id: c, ordinal: 1}
          - {chunk_id: c2, doc_id: c, ordinal: 2}
      - input: ref('neardup', 'passage_boilerplate')
        rows:
          - {passage_id: b3, is_pure: true}
    expect:
      rows:
        - {pair_id: 1, is_covered: true, is_reordered: false}
        - {pair_id: 2, is_covered: true, is_reordered: true}
        - {pair_id: 3, is_covered: false, is_reordered: false}

  - name: a_veto_or_a_rule_outranks_matching_chunks
    description: All four pairs match chunk by chunk. Only the verifier's doubt about the wholes gives way to that.
    model: copy_verdicts
    given:
      - input: ref('neardup', 'chunk_coverage')
        format: sql
        rows: |
          from (values
            (1, true, false, 4, 4, null::varchar, {rung: 'exact', score: 1, threshold: 0, reason: ''}),
            (2, true, false, 4, 4, null::varchar, {rung: 'exact', score: 1, threshold: 0, reason: ''}),
            (3, true, false, 4, 4, null::varchar, {rung: 'exact', score: 1, threshold: 0, reason: ''}),
            (4, true, false, 4, 4, null::varchar, {rung: 'exact', score: 1, threshold: 0, reason: ''})
          ) as given (pair_id, is_covered, is_reordered, matched_count, needed_count, approval, weakest)
      - input: ref('neardup', 'own_verdicts')
        format: sql
        rows: |
          from (values
            (2, 'exclude', 'rule', 'figures_differ', 'lexical', 0.9, ''),
            (3, 'review', 'rule', 'unsupported_sentence', 'lexical', 0.9, '')
          ) as given (pair_id, decision, decided_by, rule, rung, score, reason)
      - input: ref('neardup', 'passage_vetoes')
        format: sql
        rows: |
          from (values
            (4, 'own_rule', 'own_rule: it objects')
          ) as given (pair_id, rule, reason)
    expect:
      rows:
        - {pair_id: 1, decision: merge, decided_by: coverage, rule: null, score: 1}
        - {pair_id: 2, decision: exclude, decided_by: rule, rule: figures_differ, score: 0.9}
        - {pair_id: 3, decision: merge, decided_by: coverage, rule: null, score: 1}
        - {pair_id: 4, decision: exclude, decided_by: veto, rule: own_rule, score: null}

  - name: the_strongest_step_speaks_for_two_documents
    description: An answer outranks all. What wholes say outranks copies, unless these merge or meet a veto.
    model: document_verdicts
    given:
      - input: ref('neardup', 'answered_documents')
        format: sql
        rows: |
          from (values
            (1, 'exclude')
          ) as given (pair_id, decision)
      - input: ref('neardup', 'compared_pairs')
        rows:
          - {pair_id: 1}
      - input: ref('neardup', 'copy_verdicts')
        format: sql
        rows: |
          from (values
            (1, 'merge', 'exact', 1),
            (2, 'merge', 'exact', 1),
            (3, 'exclude', 'veto', 1),
            (4, 'exclude', 'rule', 1),
            (5, 'review', 'rule', 1)
          ) as given (pair_id, decision, decided_by, score)
      - input: ref('neardup', 'whole_verdicts')
        format: sql
        rows: |
          from (values
            (2, 'distinct', 1),
            (3, 'merge', 1),
            (4, 'merge', 1)
          ) as given (pair_id, decision, score)
    expect:
      rows:
        - {pair_id: 1, decision: exclude}
        - {pair_id: 2, decision: merge}
        - {pair_id: 3, decision: exclude}
        - {pair_id: 4, decision: merge}
        - {pair_id: 5, decision: review}

  - name: only_pairs_of_kept_items_wait_and_each_once
    description: >
      The second pair has the texts of the first, and the third has a dropped side. The fourth merges, but its group is
      too large.
    model: waiting_pairs
    given:
      - input: ref('neardup', 'verdicts')
        rows:
          - {pair_id: 1, level: chunk, a_id: a, b_id: b, pair_key: ab, rung: lexical, decision: review, is_approved: false}
          - {pair_id: 2, level: chunk, a_id: a, b_id: c, pair_key: ab, rung: lexical, decision: review, is_approved: false}
          - {pair_id: 3, level: chunk, a_id: a, b_id: gone, pair_key: ag, rung: lexical, decision: review, is_approved: false}
          - {pair_id: 4, level: chunk, a_id: c, b_id: d, pair_key: cd, rung: lexical, decision: merge, is_approved: false}
          - {pair_id: 5, level: chunk, a_id: b, b_id: c, pair_key: bc, rung: lexical, decision: merge, is_approved: false}
      - input: ref('neardup', 'doubtful_documents')
        format: sql
        rows: |
          select 0 as document_pair_id, 0 as score, '' as reason, false as is_ruled_out
          where false
      - input: ref('neardup', 'kept_items')
        format: sql
        rows: |
          select *, item_id as keeper_id from (values
            ('chunk', 'a', 1, false, null),
            ('chunk', 'b', 2, false, null),
            ('chunk', 'c', 3, false, null),
            ('chunk', 'd', 4, false, 60)
          ) as given (level, item_id, keeper_rank, is_reference, group_size)
      - input: ref('neardup', 'settings')
        rows:
          - {max_group_size: 50}
    expect:
      rows:
        - {pair_id: 1}
        - {pair_id: 4}
