models:
  - name: excerpt_places
    description: >
      One row for each two documents of which the shorter has nothing of its own. It has the `excerpt`, what the longer
      has before and after it, and the first `gap` in it.
    config: {meta: {grain: [a_doc_id, b_doc_id]}}

  - name: excerpt_edges
    description: >
      One row for each of `excerpt_places`, with what the layout and the punctuation show: whether the excerpt starts a
      sentence, its `ending` (`sentence`, `cut`, or a `false stop` where the longer goes on), whether something leads
      into it or encloses it, its headings, and the sentences on either side. It reads no words, so it holds for any
      `language`.
    config: {meta: {grain: [a_doc_id, b_doc_id]}}

  - name: excerpts
    description: >
      One row for each two documents of which the shorter has nothing of its own: it stands in the longer word for word,
      or every difference without an excuse is text that only the longer has.
    config: {meta: {grain: [a_doc_id, b_doc_id]}}
    columns:
      - name: a_doc_id
        description: The first document's id.
      - name: b_doc_id
        description: The second document's id, which sorts after the first.
      - name: decision
        description: >
          It is `merge` for an unbroken part that brings what governs it, and `review` where there is any doubt of that.
      - name: reason
        description: Why.

unit_tests:
  - name: excerpt_places_finds_the_shorter_in_the_longer
    model: excerpt_places
    given:
      - input: ref('neardup', 'whole_pairs')
        rows:
          - &pair {a_doc_id: full, b_doc_id: wrapped, longer_doc_id: full, shorter_doc_id: wrapped, may_be_excerpt: true}
          - {<<: *pair, b_doc_id: marked, shorter_doc_id: marked}
          - {<<: *pair, b_doc_id: gapped, shorter_doc_id: gapped}
          - {<<: *pair, b_doc_id: other, shorter_doc_id: other}
      - input: ref('neardup', 'documents')
        format: sql
        rows: |
          select doc_id, text, cast(null as timestamp) as created_at
          from (values
              ('full', 'Stop it. Drain the tank. Go home.'), ('wrapped', 'Drain' || chr(10) || 'the  tank.'),
              ('marked', 'Stop it. Drain the…'), ('gapped', 'Stop it. Go home.'), ('other', 'Fill the tank.')
          ) as given (doc_id, text)
      - input: ref('neardup', 'judged_differences')
        rows:
          - &gap
            a_chunk: full#whole
            b_chunk: gapped#whole
            kind: words
            a_start: 9
            a_text: Drain the tank.
            is_one_sided: true
            is_moved: false
            is_at_end: false
          - {<<: *gap, b_chunk: other#whole, is_one_sided: false}
    expect:
      rows:
        - {b_doc_id: wrapped, text_before: "Stop it. ", text_after: " Go home.", is_marked_as_cut: false, gap: null}
        - {b_doc_id: marked, text_before: "", text_after: " tank. Go home.", is_marked_as_cut: true, gap: null}
        - {b_doc_id: gapped, text_before: "", text_after: "", is_marked_as_cut: false, gap: Drain the tank.}

  - name: excerpt_edges_reads_layout_and_punctuation
    model: excerpt_edges
    given:
      - input: ref('neardup', 'excerpt_places')
        format: sql
        rows: |
          select * from (values
              ('whole', 'Find it. Stop it. ', 'Drain it.', ' Go home.'),
              ('introduced', 'This is for fitters.' || chr(12), 'Drain it.', ''),
              ('in a figure', 'Find it. Give 0.', '5 mg a day.', ''),
              ('in a list', 'Never' || chr(10), '- drain it.', ''),
              ('after a colon', 'Never:' || chr(12) || 'Stop it. ', 'Drain it.', ''),
              ('quoted', 'He said “Find it. Stop it. ', 'Drain it.', '”'),
              ('cut', '', 'Drain the ta', 'nk.'),
              ('a false stop', '', 'Use version 2.', '4 today.')
          ) as given (a_doc_id, text_before, excerpt, text_after)
    expect:
      rows:
        - &whole {a_doc_id: whole, starts_a_sentence: true, has_a_lead_in: false, is_enclosed: false, ending: sentence}
        - {<<: *whole, a_doc_id: introduced, has_a_lead_in: true}
        - {<<: *whole, a_doc_id: in a figure, starts_a_sentence: false}
        - {<<: *whole, a_doc_id: in a list, starts_a_sentence: false, has_a_lead_in: true}
        - {<<: *whole, a_doc_id: after a colon, has_a_lead_in: true}
        - {<<: *whole, a_doc_id: quoted, is_enclosed: true}
        - {<<: *whole, a_doc_id: cut, ending: cut}
        - {<<: *whole, a_doc_id: a false stop, ending: false stop}

  - name: excerpts_doubts_what_words_around_it_turn
    model: excerpts
    given:
      - input: ref('neardup', 'neardup_words')
        rows:
          - {list: limit, word: only}
          - {list: dispute, word: hoax*}
          - {list: banner, word: draft}
          - {list: excerpt language, word: en}
      - input: ref('neardup', 'excerpt_edges')
        format: sql
        rows: |
          select
              *, 'b' as b_doc_id, 'Drain it' as excerpt, '' as text_before, 0 as words_before, 30 as words_after,
              cast(null as varchar) as gap, cast(null as varchar) as sentence_before, text_after as sentence_after,
              true as starts_a_sentence, false as has_a_lead_in, false as is_enclosed, false as is_marked_as_cut,
              cast(null as varchar) as remark_before, cast(null as varchar) as remark_after,
              false as is_one_of_several_cases,
              if(a_doc_id like '%Swedish', 'sv', 'en') as language, false as is_newer, false as names_agree, false as names_conflict
          from (values
              ('plain', 'sentence', ' Go home.', '', 'Tanks'),
              ('in Swedish', 'sentence', ' Gå hem.', '', null),
              ('cut in Swedish', 'cut', ' och gå hem.', 'Drain it', null),
              ('a heading', 'sentence', ' Go home.', '', 'Winter only'),
              ('a remark', 'sentence', ' Only in winter.', '', null),
              ('disputed', 'sentence', ' Hoaxers wrote it.', '', null),
              ('a draft', 'sentence', ' A draft.', '', null),
              ('cut in words', 'cut', ' and go home.', 'Drain it', null),
              ('cut before a condition', 'cut', ' only in winter.', 'Drain it', null),
              ('cut in a figure', 'cut', '5 litres.', 'Drain 25', null)
          ) as given (a_doc_id, ending, text_after, at_cut, headings)
    expect:
      rows:
        - {a_doc_id: plain, decision: merge}
        - {a_doc_id: in Swedish, decision: review}
        - {a_doc_id: cut in Swedish, decision: merge}
        - {a_doc_id: a heading, decision: review}
        - {a_doc_id: a remark, decision: review}
        - {a_doc_id: disputed, decision: review}
        - {a_doc_id: a draft, decision: review}
        - {a_doc_id: cut in words, decision: merge}
        - {a_doc_id: cut before a condition, decision: review}
        - {a_doc_id: cut in a figure, decision: review}
