models:
  - name: word_differences
    description: >
      One row for each difference of a pair that no excuse covers, and for each typo. Rules read it to ask what changed.
    config: {meta: {grain: [a_chunk, b_chunk, edit_number], rows_from: [judged_differences]}}
    columns:
      - &a_chunk
        name: a_chunk
        description: '{{ doc("neardup_a_passage") }}'
      - &b_chunk
        name: b_chunk
        description: '{{ doc("neardup_b_passage") }}'
      - name: edit_number
        description: The edit's place in the diff, from 1.
      - name: kind
        description: '`moved`, `swapped`, `added inside` or `added at an end`.'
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
        description: Whether it is a misspelt word that an answer or an excuse of your own covers.
      - name: description
        description: The edit in a phrase, as `differences.exact_cause` has it.
      - name: reuse_key
        description: '{{ doc("neardup_reuse_key") }}'

  - name: pair_evidence
    description: >
      One row for each compared pair, with all that is known about it before any rule speaks. Most rules are a filter on
      this table, so start here to write one.
    config: {meta: {grain: [a_chunk, b_chunk]}}
    columns:
      - name: pair_id
        description: '{{ doc("neardup_pair_id") }}'
      - name: document_pair_id
        description: '{{ doc("neardup_document_pair_id") }}'
      - *a_chunk
      - *b_chunk
      - name: level
        description: '{{ doc("neardup_pair_level") }}'
      - name: rung
        description: '{{ doc("neardup_rung") }}'
      - name: score
        description: '{{ doc("neardup_score") }}'
      - name: jaccard
        description: '{{ doc("neardup_jaccard") }}'
      - name: cosine
        description: '{{ doc("neardup_cosine") }}'
      - name: a_doc_id
        description: '{{ doc("neardup_a_doc_id") }}'
      - name: b_doc_id
        description: '{{ doc("neardup_b_doc_id") }}'
      - name: a_hash
        description: '{{ doc("neardup_a_hash") }}'
      - name: b_hash
        description: '{{ doc("neardup_b_hash") }}'
      - name: a_tokens
        description: The first side's length in tokens.
      - name: b_tokens
        description: The second side's length in tokens.
      - name: pair_key
        description: '{{ doc("neardup_pair_key") }}'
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
        description: Whether either side has a boilerplate line.
      - name: residual_tokens
        description: >
          The tokens that remain without boilerplate, on the side with fewer. Null if there is no boilerplate, or plenty
          remains.
      - name: has_one_sided_boilerplate
        description: Whether an excuse covered a menu or a running line that only one side has.
      - name: words_differ
        description: Whether the texts have a difference that no excuse covers.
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
      - name: a_unread
        description: The fingerprints of what a reader could not read in the first side, such as its pictures.
      - name: b_unread
        description: Those of the second side.
      - name: titles_conflict
        description: Whether both documents have titles, and these name different things.
      - name: gravest_edit
        description: The gravest edit in a phrase.
      - name: is_aligned
        description: False for two whole documents that are too unlike to align. They have no listed differences.

  - name: residual_tests
    description: >
      One row for each pair of different texts with boilerplate, scored with and without it for `templated_sibling`.
      Whole documents and quick runs are scored by Jaccard, and the rest by the local model. With the screen on, pairs
      that the test could not change are left out.
    config: {meta: {grain: [a_chunk, b_chunk], rows_from: [passage_boilerplate]}}
    columns:
      - *a_chunk
      - *b_chunk
      - name: reuse_key
        description: '{{ doc("neardup_reuse_key") }}'
      - name: scores
        description: The `raw_score` of the full texts and the `residual_score` without boilerplate.

  - name: residual_scores
    description: >
      One row for each candidate pair, with how much of its likeness is boilerplate. Real copies stay alike without it,
      and two fillings of one template do not.
    config: {materialized: table, contract: {enforced: true}, meta: {grain: [a_chunk, b_chunk]}}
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

  - name: objections
    description: |
      One row for each pair and each rule in force that objects to it, before any label or approval answers the
      objection. Every rule feeds this model.

      To add a rule, write a model that returns `a_chunk`, `b_chunk`, `action` and `reason`, usually from
      `pair_evidence`. Name it in the setting `extra_rules`, or pass its folder to `--rules`.
    config: {meta: {grain: [a_chunk, b_chunk, rule]}}
    columns:
      - name: pair_id
        description: '{{ doc("neardup_pair_id") }}'
      - *a_chunk
      - *b_chunk
      - name: rule
        description: '{{ doc("neardup_rule") }}'
      - name: rule_number
        description: The rule's place among those in force.
      - &action
        name: action
        description: '{{ doc("neardup_action") }}'
      - &reason
        name: reason
        description: Why the rule objects, in words for the user.
      - name: is_about_place
        description: '{{ doc("neardup_is_about_place") }}'
      - name: holds_for_copies
        description: '{{ doc("neardup_holds_for_copies") }}'
      - name: is_sampled_by_kind
        description: '{{ doc("neardup_is_sampled_by_kind") }}'
      - name: holds_for_excerpts
        description: Whether it also holds an excerpt, and does not merely see that the fuller text has more.

  - name: same_document
    description: |
      One row for each pair whose two chunks are in one document. Action: `exclude`.

      **Example.** A manual gives the same safety warning in its second and ninth chapters.

      **Why.** An author repeats a paragraph because each place needs it, and overlapping chunks are alike by
      construction. Dropping one would leave a hole in the document.

      **To change it.** If it objects too often, check that `doc_id` names one document and not a whole source.
      `--skip-rule same_document` switches it off, though a group still holds only one chunk of any document.
    config: {meta: {grain: [a_chunk, b_chunk], is_about_place: true}}
    columns:
      - *a_chunk
      - *b_chunk
      - *action
      - *reason

  - name: other_scope
    description: |
      One row for each pair whose documents differ in `scope`. A missing scope differs from any given one. Action:
      `exclude`.

      **Example.** Two customers each upload the same supplier contract.

      **Why.** A reader who may search only one scope would lose the text altogether if its keeper were in another.

      **To change it.** Fill the input's `scope` column with whatever merges must not cross: a tenant, a language, a
      permission group. Without that column the rule never objects. `--skip-rule other_scope` switches it off.
    config: {meta: {grain: [a_chunk, b_chunk], is_about_place: true}}
    columns:
      - *a_chunk
      - *b_chunk
      - *action
      - *reason

  - name: stream_neighbours
    description: |
      One row for each pair from one `batch_id` whose ordinals are at most `stream_distance` apart. Action: `exclude`.

      **Example.** Message 41 of a support chat quotes message 40 and adds a line.

      **Why.** A chat or a log has no documents for `same_document` to protect. Nearby entries echo each other, and each
      is still a step of the exchange.

      **To change it.** `--set stream_distance=N` sets the reach. Without `batch_id` and `ordinal` in the input the rule
      never objects. `--skip-rule stream_neighbours` switches it off.
    config: {meta: {grain: [a_chunk, b_chunk], is_about_place: true}}
    columns:
      - *a_chunk
      - *b_chunk
      - *action
      - *reason

  - name: too_short
    description: |
      One row for each pair in which a side has under `min_tokens` tokens, unless the two are identical whole
      documents. Action: `exclude`.

      **Example.** Two unrelated guides each have a section that says only "Not supported on Windows."

      **Why.** A fragment takes its meaning from what surrounds it, so two equal fragments may state different facts.
      Keeping both costs little.

      **To change it.** For a corpus of short texts, lower the limit with `--set min_tokens=N`, which `thin_residual`
      shares. `--skip-rule too_short` switches it off.
    config: {meta: {grain: [a_chunk, b_chunk], is_about_place: false}}
    columns:
      - *a_chunk
      - *b_chunk
      - *action
      - *reason

  - name: figures_differ
    description: |
      One row for each pair in which one number, date, version or identifier stands where the other text has another.
      For a rewrite, whose words do not align, each text must have a figure that the other lacks. A figure on one side
      only is no conflict. Action: `exclude`.

      **Example.** "Backups are kept for 30 days" against "Backups are kept for 90 days".

      **Why.** A changed figure hardly moves a score, and is often the one thing that the reader came for.

      **To change it.** `--skip-rule figures_differ` switches it off, and `small_edit` then holds such near copies for
      review. To pass over only some figures, filter them in the step `replaced`.
    config:
      meta:
        grain: [a_chunk, b_chunk]
        is_about_place: false
        holds_for_copies: true
        holds_for_excerpts: false
    columns:
      - *a_chunk
      - *b_chunk
      - *action
      - *reason

  - name: negation_differs
    description: |
      One row for each pair in which an edit adds or removes a negation. For a rewrite, the two texts' negations are
      counted instead. Action: `exclude`.

      **Example.** "Restart the primary first" against "Do not restart the primary first".

      **Why.** Embeddings put a statement very near its opposite, and a merge would keep just one of two conflicting
      instructions.

      **To change it.** `--skip-rule negation_differs` switches it off. To spare rewrites, which may turn "not allowed"
      into "forbidden", make the second branch of its last filter false.
    config:
      meta:
        grain: [a_chunk, b_chunk]
        is_about_place: false
        holds_for_copies: true
        holds_for_excerpts: false
    columns:
      - *a_chunk
      - *b_chunk
      - *action
      - *reason

  - name: subject_differs
    description: |
      One row for each pair in which the swapped words are also what tells the two titles apart. Action: `exclude`.

      **Example.** The pages "Pause a queue" and "Purge a queue" match word for word, except that one says "pause" where
      the other says "purge".

      **Why.** Reference pages are often written from one pattern. The word that differs is then the page's whole
      subject, however little it weighs in a score.

      **To change it.** The rule needs titles, and never objects without them. It ignores the list `minor` of
      `neardup_words`. `--skip-rule subject_differs` switches it off.
    config:
      meta:
        grain: [a_chunk, b_chunk]
        is_about_place: false
        holds_for_excerpts: false
    columns:
      - *a_chunk
      - *b_chunk
      - *action
      - *reason

  - name: templated_sibling
    description: |
      One row for each pair whose words differ and whose score falls by more than `max_score_drop` without boilerplate.
      Action: `exclude`.

      **Example.** Two incident reports on one form score 0.96. Without the form's headings and standing text they score
      0.61, since one is about a disk and the other about a certificate.

      **Why.** The likeness belongs to the template. What each author filled in is different, and a merge would lose one
      of them.

      **To change it.** `--set max_score_drop=X` sets the allowed fall. Look at `residual_scores` to choose it, and at
      `boilerplate_lines` for what counts as the template. `--skip-rule templated_sibling` switches it off.
    config:
      meta:
        grain: [a_chunk, b_chunk]
        is_about_place: false
        holds_for_excerpts: false
    columns:
      - *a_chunk
      - *b_chunk
      - *action
      - *reason

  - name: thin_residual
    description: |
      One row for each pair whose texts differ and in which one has under `min_tokens` tokens left without boilerplate.
      Action: `review`.

      **Example.** Two access requests are a page of standard terms each, and one line that names the system.

      **Why.** A score from a handful of words is noise, so `templated_sibling` cannot vouch for the pair, and those few
      words may be all that matters.

      **To change it.** Answer the pairs with `neardup label --mode review`, or lower `min_tokens`, which `too_short`
      shares. `--skip-rule thin_residual` switches it off.
    config:
      meta:
        grain: [a_chunk, b_chunk]
        is_about_place: false
        holds_for_excerpts: false
    columns:
      - *a_chunk
      - *b_chunk
      - *action
      - *reason

  - name: small_edit
    description: |
      One row for each pair of nearly the same wording with a difference that no excuse covers, whatever its score.
      `judged_differences` names the cause. Action: `review`.

      **Example.** A copy of a runbook says "drain the replica" where the original says "drain the primary".

      **Why.** Someone who copies a text and changes a few words usually means the change. No score can tell that from
      an idle edit.

      **To change it.** Label a sample: each kind of edit merges once its labels meet `merge_tolerance`, as `edit_kinds`
      shows. Where near copies are unwanted whatever they say, as in training data, `--skip-rule small_edit` switches it
      off.
    config:
      meta:
        grain: [a_chunk, b_chunk]
        is_about_place: false
        holds_for_copies: true
        is_sampled_by_kind: true
        holds_for_excerpts: false
    columns:
      - *a_chunk
      - *b_chunk
      - *action
      - *reason

  - name: titles_differ
    description: |
      One row for each pair of nearly the same wording under titles that name different things. Action: `review` for
      documents, and `exclude` for chunks.

      **Example.** The same steps under "Resetting the X200" and "Resetting the X300", or one section in the pages
      "Warfarin" and "Insulin". `Copy of X` and `X (1)` are `X`, and a file's name is no title.

      **Why.** The title says what the text is about, and a search for either page needs its own copy.

      **To change it.** Approve the pair in review, or its cause if a word has only lost its capitals. Where titles mean
      nothing, `--skip-rule titles_differ` switches it off.
    config: {meta: {grain: [a_chunk, b_chunk], is_about_place: false}}
    columns:
      - *a_chunk
      - *b_chunk
      - *action
      - *reason

  - name: cause_matters
    description: |
      One row for each pair with nearly the same wording and an unexcused difference that someone said matters, in
      `neardup review`. Action: `exclude`.

      **Example.** The answer no to `only one side has "DRAFT"`.

      **Why.** The pairs that it holds, and later ones like them, then need no question of their own.

      **To change it.** Change the answer under Answers on the review page, or approve one pair, which outranks it.
      `--skip-rule cause_matters` switches it off.
    config: {meta: {grain: [a_chunk, b_chunk], is_about_place: false, holds_for_copies: true}}
    columns:
      - *a_chunk
      - *b_chunk
      - *action
      - *reason

  - name: unread_differs
    description: |
      One row for each pair in which both sides have parts that no reader could read, and their fingerprints differ.
      Action: `review`.

      **Example.** Two notices with the same words and different pictures, or two scans under one stamp.

      **Why.** What could not be read may be the whole point, and no score has seen it.

      **To change it.** Approve the pair in review. Where pictures are decoration, `--skip-rule unread_differs` switches
      it off, and an excuse for the kind `picture` lets such pairs merge.
    config:
      meta:
        grain: [a_chunk, b_chunk]
        is_about_place: true
        holds_for_copies: true
        holds_for_excerpts: false
    columns:
      - *a_chunk
      - *b_chunk
      - *action
      - *reason

  - name: stand_in_text
    description: |
      One row for each pair whose one text is in `stand_in_texts`. Action: `exclude`.

      **Example.** Two records with no text, or with "No abstract is available".

      **Why.** Such a text is no evidence that two records are one.

      **To change it.** `min_tokens` sets what is short, and `--skip-rule stand_in_text` switches it off.
    config: {meta: {grain: [a_chunk, b_chunk], is_about_place: true}}
    columns:
      - *a_chunk
      - *b_chunk
      - *action
      - *reason

  - name: judged_differences
    description: >
      One row for each row of `differences`, with the excuse that covers it or else its cause. A pair is held while any
      of its rows has no excuse. To add an excuse, write a model that returns `a_chunk`, `b_chunk` and
      `difference_number` from `differences`. Name it in the setting `extra_excuses`, or pass its folder to `--excuses`.
    config: {meta: {grain: [a_chunk, b_chunk, difference_number], rows_from: [differences]}}
    columns:
      - *a_chunk
      - *b_chunk
      - name: difference_number
        description: '{{ doc("neardup_difference_difference_number") }}'
      - name: kind
        description: '{{ doc("neardup_difference_kind") }}'
      - name: context
        description: '{{ doc("neardup_difference_context") }}'
      - name: a_start
        description: '{{ doc("neardup_difference_a_start") }}'
      - name: a_text
        description: '{{ doc("neardup_difference_a_text") }}'
      - name: b_start
        description: '{{ doc("neardup_difference_b_start") }}'
      - name: b_text
        description: '{{ doc("neardup_difference_b_text") }}'
      - name: text_before
        description: '{{ doc("neardup_difference_text_before") }}'
      - name: text_after
        description: '{{ doc("neardup_difference_text_after") }}'
      - name: surroundings
        description: '{{ doc("neardup_difference_surroundings") }}'
      - name: word_count
        description: '{{ doc("neardup_difference_word_count") }}'
      - name: is_at_end
        description: '{{ doc("neardup_difference_is_at_end") }}'
      - name: is_moved
        description: '{{ doc("neardup_difference_is_moved") }}'
      - name: is_in_capitals
        description: '{{ doc("neardup_difference_is_in_capitals") }}'
      - name: is_in_both
        description: '{{ doc("neardup_difference_is_in_both") }}'
      - name: other_has_kind
        description: '{{ doc("neardup_difference_other_has_kind") }}'
      - name: a_figures
        description: '{{ doc("neardup_difference_a_figures") }}'
      - name: b_figures
        description: '{{ doc("neardup_difference_b_figures") }}'
      - name: a_negations
        description: '{{ doc("neardup_difference_a_negations") }}'
      - name: b_negations
        description: '{{ doc("neardup_difference_b_negations") }}'
      - name: unknown_spelling
        description: '{{ doc("neardup_difference_unknown_spelling") }}'
      - name: text_kind
        description: '{{ doc("neardup_difference_text_kind") }}'
      - name: language
        description: '{{ doc("neardup_difference_language") }}'
      - name: places
        description: '{{ doc("neardup_difference_places") }}'
      - name: changed_places
        description: '{{ doc("neardup_difference_changed_places") }}'
      - name: is_systematic
        description: '{{ doc("neardup_difference_is_systematic") }}'
      - name: field
        description: The field of a record that it is in. For the kind `column`, the column that differs.
      - name: is_equivalent
        description: '{{ doc("neardup_difference_is_equivalent") }}'
      - name: known_words
        description: '{{ doc("neardup_difference_known_words") }}'
      - name: protected_token
        description: '{{ doc("neardup_difference_protected_token") }}'
      - name: is_plain
        description: '{{ doc("neardup_difference_is_plain") }}'
      - name: is_one_sided
        description: '{{ doc("neardup_difference_is_one_sided") }}'
      - name: general_cause
        description: '{{ doc("neardup_difference_general_cause") }}'
      - name: exact_cause
        description: '{{ doc("neardup_difference_exact_cause") }}'
      - name: a_format
        description: '{{ doc("neardup_difference_a_format") }}'
      - name: b_format
        description: '{{ doc("neardup_difference_b_format") }}'
      - name: other_format
        description: '{{ doc("neardup_difference_other_format") }}'
      - name: excuse
        description: The first excuse in force that covers it. Null if none does.
      - name: ground
        description: >
          Why the excuse holds: `proved`, `systematic` or `answered`. Null for an excuse of your own that names none.
      - name: cause
        description: >
          Why it holds its pair: `exact_cause` where that holds three pairs of documents or more, and else
          `general_cause`. Null if it is excused.
      - name: reuse_key
        description: '{{ doc("neardup_reuse_key") }}'
