# The steps from `whole_matches` to `whole_pairs`, which describes the columns that come through.
models:
  - name: whole_sides
    description: >
      One row for each document whose text is in `whole_matches`. Its `name` is its title, or else its `headline`: a
      short first line. Its `opening` is all of a record, and the start of a longer text. Its `notices` are the words at
      either end that withdraw or dispute it.
    config: {meta: {grain: [doc_id]}}

  - name: whole_comparisons
    description: >
      One row for each two documents of one scope whose texts are in `whole_matches`, with how their names, openings
      and notices compare, and whether the order of keepers prefers the longer.
    config: {meta: {grain: [a_doc_id, b_doc_id]}}

  - name: whole_versions
    description: >
      One row for each of `whole_comparisons`, which says whether the two are versions of one piece. The limits are
      named at its top.
    config: {meta: {grain: [a_doc_id, b_doc_id]}}

unit_tests:
  - name: whole_versions_tells_an_editor_from_a_template
    model: whole_versions
    given:
      - input: ref('neardup', 'neardup_words')
        rows:
          - {list: limit, word: unless}
          - {list: dispute, word: hoax*}
      - input: ref('neardup', 'whole_comparisons')
        format: sql
        rows: |
          select
              a_doc_id, would_keep_longer, true as names_agree, false as open_alike, false as are_single_chunks,
              false as are_in_series, a_doc_id = 'retracted' as notices_differ,
              {
                  'a_words': words, 'b_words': words, 'jaccard': 0.8, 'own_jaccard': 0.8, 'conflicting_code': 0,
                  'fills_a_template': false, 'negations_differ': false,
                  'edits': {
                      'a_passages': a, 'b_passages': b, 'insertions': i, 'replacements': r, 'facts': f, 'stamps': 0,
                      'sentences': [' ' || a_doc_id || ' '], 'clauses': [' soon ']
                  }
              } as overlap
          from (values
              ('shortened', 80, true, 1, 0, 0, 0, 0),
              ('a follow-up', 80, false, 0, 1, 0, 0, 0),
              ('a short text with another word', 80, true, 2, 0, 0, 1, 0),
              ('extended', 400, false, 0, 2, 0, 0, 0),
              ('extended with another word', 400, false, 0, 3, 0, 1, 0),
              ('extended with one more word', 400, false, 0, 3, 1, 0, 0),
              ('extended unless it rains', 400, true, 0, 2, 0, 0, 0),
              ('revised as a hoax', 400, true, 1, 2, 6, 9, 3),
              ('three more clauses', 400, true, 0, 0, 3, 0, 0),
              ('another name and padding', 400, true, 0, 3, 0, 0, 1),
              ('retracted', 400, false, 0, 1, 0, 0, 0),
              ('one more word', 400, true, 0, 0, 1, 0, 0),
              ('a passage each', 400, true, 1, 1, 0, 0, 0),
              ('another amount and a clause', 400, true, 1, 0, 0, 0, 1),
              ('revised', 400, true, 1, 2, 6, 9, 3),
              ('a long form', 400, true, 1, 2, 3, 2, 12)
          ) as given (a_doc_id, words, would_keep_longer, a, b, i, r, f)
    expect:
      rows:
        - {a_doc_id: shortened, is_version: true}
        - {a_doc_id: a follow-up, is_version: false}
        - {a_doc_id: a short text with another word, is_version: false}
        - {a_doc_id: extended, is_version: true}
        - {a_doc_id: extended with another word, is_version: false}
        - {a_doc_id: extended with one more word, is_version: false}
        - {a_doc_id: extended unless it rains, is_version: false}
        - {a_doc_id: revised as a hoax, is_version: false}
        - {a_doc_id: three more clauses, is_version: false}
        - {a_doc_id: another name and padding, is_version: false}
        - {a_doc_id: retracted, is_version: false}
        - {a_doc_id: one more word, is_version: false}
        - {a_doc_id: a passage each, is_version: false}
        - {a_doc_id: another amount and a clause, is_version: false}
        - {a_doc_id: revised, is_version: true}
        - {a_doc_id: a long form, is_version: false}
