# Each row's a_chunk names its case. A case that is not under `expect` is one that the rule must let pass.
unit_tests:
  - name: same_document_objects_within_a_document
    model: same_document
    given:
      - input: ref('neardup', 'pair_evidence')
        rows:
          - {a_chunk: one document, a_doc_id: manual, b_doc_id: manual}
          - {a_chunk: two documents, a_doc_id: manual, b_doc_id: guide}
    expect:
      rows:
        - {a_chunk: one document, action: exclude, reason: both chunks are in the document manual}

  - name: other_scope_objects_across_scopes
    model: other_scope
    given:
      - input: ref('neardup', 'pair_evidence')
        rows:
          - {a_chunk: two scopes, a_scope: north, b_scope: south}
          - {a_chunk: one scope missing, a_scope: north}
          - {a_chunk: one scope, a_scope: north, b_scope: north}
          - {a_chunk: no scopes}
    expect:
      rows:
        - {a_chunk: two scopes, action: exclude, reason: "the scopes differ: north and south"}
        - {a_chunk: one scope missing, action: exclude, reason: "the scopes differ: north and none"}

  - name: stream_neighbours_objects_within_the_distance
    model: stream_neighbours
    given:
      - input: ref('neardup', 'settings')
        rows:
          - {stream_distance: 2}
      - input: ref('neardup', 'pair_evidence')
        rows:
          - {a_chunk: at the distance, a_batch_id: chat, b_batch_id: chat, a_ordinal: 42, b_ordinal: 40}
          - {a_chunk: beyond it, a_batch_id: chat, b_batch_id: chat, a_ordinal: 40, b_ordinal: 43}
          - {a_chunk: two streams, a_batch_id: chat, b_batch_id: log, a_ordinal: 40, b_ordinal: 41}
          - {a_chunk: no stream, a_ordinal: 40, b_ordinal: 41}
    expect:
      rows:
        - {a_chunk: at the distance, action: exclude, reason: "they are neighbours in the stream chat, at 42 and 40"}

  - name: too_short_objects_to_fragments
    model: too_short
    given:
      - &min_tokens
        input: ref('neardup', 'settings')
        rows:
          - {min_tokens: 20}
      - input: ref('neardup', 'pair_evidence')
        rows:
          - {a_chunk: one short side, level: chunk, rung: semantic, a_tokens: 80, b_tokens: 19}
          - {a_chunk: identical chunks, level: chunk, rung: exact, a_tokens: 5, b_tokens: 5}
          - {a_chunk: similar documents, level: document, rung: lexical, a_tokens: 5, b_tokens: 6}
          - {a_chunk: identical documents, level: document, rung: exact, a_tokens: 5, b_tokens: 5}
          - {a_chunk: at the limit, level: chunk, rung: lexical, a_tokens: 20, b_tokens: 20}
    expect:
      rows:
        - {a_chunk: one short side, action: exclude}
        - {a_chunk: identical chunks, action: exclude}
        - {a_chunk: similar documents, action: exclude}

  - name: figures_differ_objects_to_a_replaced_figure
    model: figures_differ
    given:
      - input: ref('neardup', 'pair_evidence')
        rows:
          - {a_chunk: replaced, b_chunk: b, is_same_wording: true}
          - {a_chunk: on one side, b_chunk: b, is_same_wording: true}
          - {a_chunk: rewrite with another, b_chunk: b, is_same_wording: false, a_only_figures: "[5]", b_only_figures: "[8]"}
          - {a_chunk: rewrite with one more, b_chunk: b, is_same_wording: false, a_only_figures: "[5]", b_only_figures: "[]"}
          - {a_chunk: rewrite in new order, b_chunk: b, is_same_wording: false, a_only_figures: "[]", b_only_figures: "[]"}
      - input: ref('neardup', 'word_differences')
        rows:
          - {a_chunk: replaced, b_chunk: b, edit_number: 1, a_figures: "[30]", b_figures: "[90]"}
          - {a_chunk: on one side, b_chunk: b, edit_number: 1, a_figures: "[]", b_figures: "[7]"}
          - {a_chunk: rewrite in new order, b_chunk: b, edit_number: 1, a_figures: "[5]", b_figures: "[8]"}
    expect:
      rows:
        - {a_chunk: replaced, action: exclude, reason: 'a figure differs: "30" against "90"'}
        - {a_chunk: rewrite with another, action: exclude, reason: 'a figure differs: "5" against "8"'}

  - name: negation_differs_objects_to_an_added_negation
    model: negation_differs
    given:
      - input: ref('neardup', 'pair_evidence')
        rows:
          - {a_chunk: added, b_chunk: b, is_same_wording: true}
          - {a_chunk: reworded, b_chunk: b, is_same_wording: true}
          - {a_chunk: rewrite without it, b_chunk: b, is_same_wording: false, a_negations: "[never]", b_negations: "[]"}
          - {a_chunk: rewrite moves it, b_chunk: b, is_same_wording: false, a_negations: "[never]", b_negations: "[not]"}
      - input: ref('neardup', 'word_differences')
        rows:
          - {a_chunk: added, b_chunk: b, edit_number: 1, a_words: "", b_words: do not, a_negations: 0, b_negations: 1}
          - {a_chunk: reworded, b_chunk: b, edit_number: 1, a_words: never, b_words: not, a_negations: 1, b_negations: 1}
          - {a_chunk: rewrite moves it, b_chunk: b, edit_number: 1, a_words: never, a_negations: 1, b_negations: 0}
    expect:
      rows:
        - {a_chunk: added, action: exclude, reason: 'only one text has the negation in "do not"'}
        - {a_chunk: rewrite without it, action: exclude, reason: "the negations differ: never against no negation"}

  - name: subject_differs_objects_when_the_titles_differ_alike
    model: subject_differs
    given:
      - input: ref('neardup', 'neardup_words')
        rows: [{list: minor, word: a}]
      - input: ref('neardup', 'pair_evidence')
        rows:
          - {a_chunk: title words, b_chunk: b, edit_count: 1, a_title: Pause a queue, b_title: Purge a queue}
          - {a_chunk: other words, b_chunk: b, edit_count: 1, a_title: Pause a queue, b_title: Purge a queue}
          - {a_chunk: forms of a word, b_chunk: b, edit_count: 1, a_title: Stock counts, b_title: Counting stock}
          - {a_chunk: typo, b_chunk: b, edit_count: 1, a_title: Queue limits, b_title: Qeueu limits}
          - {a_chunk: no titles, b_chunk: b, edit_count: 1}
      - input: ref('neardup', 'word_differences')
        rows:
          - &swap {a_chunk: title words, b_chunk: b, edit_number: 1, kind: swapped, is_typo: false, a_words: pause, b_words: purge}
          - {<<: *swap, a_chunk: other words, a_words: quickly, b_words: soon}
          - {<<: *swap, a_chunk: forms of a word, a_words: counts, b_words: counting}
          - {<<: *swap, a_chunk: typo, a_words: queue, b_words: qeueu, is_typo: true}
          - {<<: *swap, a_chunk: no titles}
    expect:
      rows:
        - {a_chunk: title words, action: exclude, reason: 'the subject differs as the titles do: "pause" against "purge"'}

  - name: templated_sibling_objects_when_the_score_falls
    model: templated_sibling
    given:
      - input: ref('neardup', 'settings')
        rows:
          - {max_score_drop: 0.1}
      - input: ref('neardup', 'pair_evidence')
        rows:
          - {a_chunk: falls far, b_chunk: b, words_differ: true}
          - {a_chunk: falls a little, b_chunk: b, words_differ: true}
          - {a_chunk: only rewrapped, b_chunk: b, words_differ: false}
          - {a_chunk: no boilerplate, b_chunk: b, words_differ: true}
      - input: ref('neardup', 'residual_tests')
        rows:
          - {a_chunk: falls far, b_chunk: b, scores: "{raw_score: 0.96, residual_score: 0.61}"}
          - {a_chunk: falls a little, b_chunk: b, scores: "{raw_score: 0.96, residual_score: 0.88}"}
          - {a_chunk: only rewrapped, b_chunk: b, scores: "{raw_score: 0.99, residual_score: 0.61}"}
    expect:
      rows:
        - a_chunk: falls far
          action: exclude
          reason: "they share a template: without boilerplate the score falls from 0.96 to 0.61"

  - name: thin_residual_asks_when_little_remains
    model: thin_residual
    given:
      - *min_tokens
      - input: ref('neardup', 'pair_evidence')
        rows:
          - {a_chunk: words differ, residual_tokens: 19, words_differ: true, has_one_sided_boilerplate: false}
          - {a_chunk: boilerplate differs, residual_tokens: 0, words_differ: false, has_one_sided_boilerplate: true}
          - {a_chunk: nothing differs, residual_tokens: 0, words_differ: false, has_one_sided_boilerplate: false}
          - {a_chunk: at the limit, residual_tokens: 20, words_differ: true, has_one_sided_boilerplate: false}
          - {a_chunk: no boilerplate, words_differ: true, has_one_sided_boilerplate: false}
    expect:
      rows:
        - {a_chunk: words differ, action: review}
        - {a_chunk: boilerplate differs, action: review}

  - name: small_edit_asks_and_names_the_edit
    model: small_edit
    given:
      - input: ref('neardup', 'pair_evidence')
        rows:
          - {a_chunk: swapped, edit_kind: swapped, a_words: primary, b_words: replica}
          - {a_chunk: added, edit_kind: added inside, a_words: "", b_words: if idle}
          - {a_chunk: reordered, edit_kind: moved}
          - {a_chunk: rewrite, a_words: begin, b_words: start}
          - {a_chunk: harmless}
    expect:
      rows:
        - {a_chunk: swapped, action: review, reason: 'nearly the same wording, with text swapped: "primary" against "replica"'}
        - {a_chunk: added, action: review, reason: 'nearly the same wording, with text added inside: "if idle"'}
        - {a_chunk: reordered, action: review, reason: "nearly the same wording, with text moved"}

  - name: titles_differ_holds_one_text_under_two_titles
    model: titles_differ
    given:
      - input: ref('neardup', 'pair_evidence')
        rows:
          - {a_chunk: pages, level: document, titles_conflict: true, is_same_wording: true, a_title: X2, b_title: X3}
          - {a_chunk: sections, level: chunk, titles_conflict: true, is_same_wording: true, a_title: X2, b_title: X3}
          - {a_chunk: one title, level: document, titles_conflict: false, is_same_wording: true}
          - {a_chunk: a rewrite, level: document, titles_conflict: true, is_same_wording: false}
    expect:
      rows:
        - {a_chunk: pages, action: review, reason: 'one text stands under two titles: "X2" and "X3"'}
        - {a_chunk: sections, action: exclude, reason: 'one text stands under two titles: "X2" and "X3"'}

  - name: columns_differ_holds_two_rows_and_the_chunks_of_near_copies
    model: columns_differ
    given:
      - input: ref('neardup', 'judged_differences')
        rows:
          - &colour {a_chunk: copies, b_chunk: b, context: column, exact_cause: colour, a_text: red, b_text: blue,
                    difference_number: 1}
          - {<<: *colour, a_chunk: others}
          - {<<: *colour, a_chunk: excused, excuse: harmless_cause}
          - {<<: *colour, a_chunk: in the title, context: title}
      - input: ref('neardup', 'compared_pairs')
        rows:
          - &rows {a_chunk: copies, b_chunk: b, level: document, pair_id: 1, document_pair_id: 1, is_compared: true,
                   is_near_copy: true}
          - {<<: *rows, a_chunk: others, pair_id: 2, document_pair_id: 2, is_near_copy: false}
          - {<<: *rows, a_chunk: excused, pair_id: 3, document_pair_id: 3}
          - {<<: *rows, a_chunk: in the title, pair_id: 4, document_pair_id: 4}
          - {<<: *rows, a_chunk: chunks of copies, level: chunk, pair_id: 5}
          - {<<: *rows, a_chunk: chunks of others, level: chunk, pair_id: 6, document_pair_id: 2}
    expect:
      rows:
        - &held {a_chunk: copies, action: review, reason: 'colour: "red" against "blue"'}
        - {<<: *held, a_chunk: others}
        - {<<: *held, a_chunk: chunks of copies}

  - name: unread_differs_holds_conflicting_fingerprints
    model: unread_differs
    given:
      - input: ref('neardup', 'pair_evidence')
        format: sql
        rows: >
          from (values ('two', 'b', ['x'], ['y']), ('the same', 'b', ['x'], ['x']), ('one side', 'b', ['x'], []))
          as pairs (a_chunk, b_chunk, a_unread, b_unread)
    expect:
      rows:
        - {a_chunk: two, action: review}

  - name: stand_in_text_objects_to_placeholders
    model: stand_in_text
    given:
      - input: ref('neardup', 'stand_in_texts')
        format: sql
        rows: |
          from (values (cast(repeat('a', 32) as uuid), true, 0)) as given (text_hash, is_blank, title_count)
      - input: ref('neardup', 'pair_evidence')
        rows:
          - {a_chunk: no text, a_hash: &blank aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa, b_hash: *blank}
          - {a_chunk: a real text, a_hash: &real bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb, b_hash: *real}
    expect:
      rows:
        - {a_chunk: no text, action: exclude, reason: there is no text to compare}

  - name: harmless_cause_follows_the_nearest_answer_and_spares_meaning
    model: harmless_cause
    given:
      - &cause_answers
        input: ref('neardup', 'answers')
        rows:
          - {kind: cause, cause: added, labeller: first, verdict: harmless}
          - {kind: cause, cause: added DRAFT, labeller: first, verdict: matters}
          - {kind: cause, cause: added 2025, labeller: first, verdict: harmless}
          - {kind: cause, cause: case, labeller: first, verdict: harmless}
          - {kind: cause, cause: case, labeller: second, verdict: matters}
          - {kind: cause, cause: symbol, labeller: first, verdict: unsure}
      - input: ref('neardup', 'differences')
        rows:
          - {a_chunk: by kind, kind: case, general_cause: added, exact_cause: x, is_plain: true}
          - {a_chunk: its words matter, kind: case, general_cause: added, exact_cause: added DRAFT, is_plain: true}
          - {a_chunk: by its words, kind: words, general_cause: added, exact_cause: added 2025, is_plain: false}
          - {a_chunk: not plain, kind: words, general_cause: added, exact_cause: x, is_plain: false}
          - {a_chunk: disputed, kind: case, general_cause: case, exact_cause: x, is_plain: true}
          - {a_chunk: unsure, kind: case, general_cause: symbol, exact_cause: x, is_plain: true}
    expect:
      rows:
        - {a_chunk: by kind}
        - {a_chunk: by its words}

  - name: cause_matters_excludes_unexcused_differences_of_one_wording
    model: cause_matters
    given:
      - *cause_answers
      - input: ref('neardup', 'judged_differences')
        rows:
          - {a_chunk: by words, b_chunk: b, exact_cause: added DRAFT, general_cause: added}
          - {a_chunk: by kind, b_chunk: b, exact_cause: CO against Co, general_cause: case}
          - {a_chunk: excused, b_chunk: b, general_cause: case, excuse: heading_case}
          - {a_chunk: a rewrite, b_chunk: b, general_cause: case}
      - input: ref('neardup', 'pair_evidence')
        rows:
          - {a_chunk: by words, b_chunk: b, is_same_wording: true}
          - {a_chunk: by kind, b_chunk: b, is_same_wording: true}
          - {a_chunk: excused, b_chunk: b, is_same_wording: true}
          - {a_chunk: a rewrite, b_chunk: b, is_same_wording: false}
    expect:
      rows:
        - {a_chunk: by words, reason: "first answered that this matters: added DRAFT"}
        - {a_chunk: by kind, reason: "second answered that this matters: case"}

  - name: unsupported_sentence_names_the_sentence
    model: unsupported_sentence
    given:
      - input: ref('neardup', 'settings')
        rows: [{min_entailment: 0.99}]
      - input: ref('neardup', 'sentence_support')
        rows:
          - {a_chunk: changed, sentence: It shuts on Mondays., entailment: 0.25}
          - {a_chunk: faithful, sentence: It shuts on Fridays., entailment: 0.995}
    expect:
      rows:
        - a_chunk: changed
          action: review
          reason: the other text does not surely support "It shuts on Mondays." (entailment 0.250, under 0.99)
