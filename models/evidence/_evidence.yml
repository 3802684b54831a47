models:
  - name: passages
    description: >
      One row for each text that a rule may be asked about: every chunk, whole document and labelled text. One set of
      rules then serves all three. A rule joins to it to read a pair's texts.
    columns:
      - &passage_id
        name: passage_id
        description: >
          A chunk's id, a document's id followed by `#whole`, or a labelled text's id, which starts with `label:`.
      - name: level
        description: "`chunk`, `document` or `label`."
      - name: doc_id
        description: '{{ doc("neardup_doc_id") }}'
      - name: family
        description: '{{ doc("neardup_family") }}'
      - name: text
        description: The passage's text.
      - name: text_hash
        description: '{{ doc("neardup_text_hash") }}'
      - name: token_count
        description: '{{ doc("neardup_token_count") }}'

  - name: passage_boilerplate
    description: >
      One row for each passage that has a boilerplate line, with what remains without those lines. That remainder is
      what tells two fillings of a template apart.
    columns:
      - *passage_id
      - name: boilerplate
        description: The boilerplate lines, as the passage writes them.
      - name: residual_text
        description: The passage without them.
      - name: is_pure
        description: Whether no letter or digit remains.
      - name: residual_tokens
        description: How many tokens remain. Null where that is plainly more than `min_tokens`.

  - name: compared_pairs
    description: >
      One row for each pair of passages to gather evidence on: candidate chunks, documents that are compared whole, and
      labelled pairs. From here to `verdicts` all three are treated alike.
    columns:
      - &a_passage
        name: a_chunk
        description: '{{ doc("neardup_a_passage") }}'
      - &b_passage
        name: b_chunk
        description: '{{ doc("neardup_b_passage") }}'
      - &pair_level
        name: level
        description: '{{ doc("neardup_pair_level") }}'
      - &rung
        name: rung
        description: '{{ doc("neardup_rung") }}'
      - &score
        name: score
        description: '{{ doc("neardup_score") }}'
      - &jaccard
        name: jaccard
        description: '{{ doc("neardup_jaccard") }}'
      - &cosine
        name: cosine
        description: '{{ doc("neardup_cosine") }}'
      - &a_doc_id
        name: a_doc_id
        description: '{{ doc("neardup_a_doc_id") }}'
      - &b_doc_id
        name: b_doc_id
        description: '{{ doc("neardup_b_doc_id") }}'
      - &a_hash
        name: a_hash
        description: '{{ doc("neardup_a_hash") }}'
      - &b_hash
        name: b_hash
        description: '{{ doc("neardup_b_hash") }}'
      - &a_tokens
        name: a_tokens
        description: The first passage's length in tokens.
      - &b_tokens
        name: b_tokens
        description: The second passage's length in tokens.
      - &pair_key
        name: pair_key
        description: '{{ doc("neardup_pair_key") }}'
      - &diff_key
        name: diff_key
        description: Names the word diff of these two texts with their boilerplate. Null for identical texts.

  - name: word_diffs
    description: >
      One row for each distinct pair of texts, with their aligned word diff as Python returns it, cached between runs.
      Spacing, case, markup and the like are already set aside. `word_differences` is the readable form.
    columns:
      - *diff_key
      - &cache_key
        name: cache_key
        description: '{{ doc("neardup_cache_key") }}'
      - name: diff
        description: The edits, the share of words that align, and the figures and negations of each side.

  - name: word_counts
    description: >
      One row for each word of four letters or more in the corpus. It tells a typo, which is rare, from a term that no
      dictionary has.
    columns:
      - name: word
        description: The word, in lower case.
      - name: document_count
        description: How many distinct document texts have it, once for each way that it is punctuated.

  - name: word_differences
    description: >
      One row for each edit between the two passages of a pair. Rules read it to ask what exactly changed.
    columns:
      - *a_passage
      - *b_passage
      - name: edit_number
        description: The edit's place in the diff, from 1.
      - name: kind
        description: "`moved`, `swapped`, `added inside` or `added at an end`."
      - name: a_words
        description: The words on the first side. Empty if only the second has any.
      - name: b_words
        description: The words on the second side. Empty if only the first has any.
      - name: word_count
        description: The edit's size in words.
      - name: a_figures
        description: The numbers, dates, versions and identifiers that the edit has on the first side.
      - name: b_figures
        description: Those that it has on the second side.
      - name: a_negations
        description: How many negations the first side's words hold.
      - name: b_negations
        description: How many the second side's hold.
      - name: is_typo
        description: Whether the edit is one keystroke between a word and a spelling that is rare and in no dictionary.

  - name: pair_evidence
    description: >
      One row for each compared pair, with all that is known about it before any rule speaks. Most rules are a filter on
      this table, so start here to write one.
    columns:
      - *a_passage
      - *b_passage
      - *pair_level
      - *rung
      - *score
      - *jaccard
      - *cosine
      - *a_doc_id
      - *b_doc_id
      - *a_hash
      - *b_hash
      - *a_tokens
      - *b_tokens
      - *pair_key
      - name: a_title
        description: The first document's title.
      - name: b_title
        description: The second document's title.
      - name: a_family
        description: The first document's family.
      - name: b_family
        description: The second document's family.
      - name: a_scope
        description: The first document's scope.
      - name: b_scope
        description: The second document's scope.
      - name: a_batch_id
        description: The first document's stream.
      - name: b_batch_id
        description: The second document's stream.
      - name: a_ordinal
        description: The first document's place in its stream.
      - name: b_ordinal
        description: The second document's place in its stream.
      - name: has_boilerplate
        description: Whether either passage has a boilerplate line.
      - name: residual_tokens
        description: >
          The tokens that remain without boilerplate, on the side with fewer. Null if there is no boilerplate, or plenty
          remains.
      - name: has_one_sided_boilerplate
        description: Whether the diff passed over boilerplate that only one side has.
      - name: words_differ
        description: Whether the texts differ in any way that is not known to be harmless.
      - name: aligned_share
        description: The share of words that the diff could align.
      - name: is_same_wording
        description: >
          Whether one text is an edit of the other and not a rewrite, so that their edits can be read one by one.
      - name: edit_count
        description: How many edits there are, typos aside.
      - name: changed_words
        description: How many words those edits hold.
      - name: edit_kind
        description: '{{ doc("neardup_edit_kind") }}'
      - name: a_words
        description: The gravest edit's words on the first side.
      - name: b_words
        description: The gravest edit's words on the second side.
      - name: a_only_figures
        description: The figures that the first text has and the second has nowhere.
      - name: b_only_figures
        description: The figures that the second text has and the first has nowhere.
      - name: a_negations
        description: The negations in the first text.
      - name: b_negations
        description: The negations in the second text.

  - name: residual_tests
    description: >
      One row for each pair of different texts with boilerplate, scored with and without it for `templated_sibling`.
      Whole documents and quick runs are scored by Jaccard, and the rest by the local model. With the screen on, pairs
      that the test could not change are left out.
    columns:
      - *a_passage
      - *b_passage
      - *cache_key
      - name: scores
        description: The `raw_score` of the full texts and the `residual_score` without boilerplate.

  - name: residual_scores
    description: >
      One row for each candidate pair, with how much of its likeness is boilerplate. Real copies stay alike without it,
      and two fillings of one template do not.
    config:
      materialized: table
      contract: {enforced: true}
    columns:
      - name: a_chunk
        data_type: varchar
        description: '{{ doc("neardup_a_chunk") }}'
      - name: b_chunk
        data_type: varchar
        description: '{{ doc("neardup_b_chunk") }}'
      - name: raw_score
        data_type: double
        description: The score of the full texts.
      - name: residual_score
        data_type: double
        description: >
          The score without boilerplate. It equals the raw score if the texts are identical or have none, and is null if
          the test was skipped.
      - name: score_drop
        data_type: double
        description: The raw score less the residual score.
      - name: shared_line_fraction
        data_type: double
        description: The distinct lines that both chunks have, as a share of those in the chunk with more.
