models:
  - name: same_document
    description: |
      One row for each pair whose two passages are in one document. Action: `exclude`.

      **Example.** A manual gives the same safety warning in its second and ninth chapters.

      **Why.** An author repeats a passage because each place needs it, and overlapping chunks are alike by
      construction. Dropping one would leave a hole in the document.

      **To change it.** If it objects too often, check that `doc_id` names one document and not a whole source.
      `--skip-rule same_document` switches it off, though a group still holds only one chunk of any document.
    columns:
      - &a_passage
        name: a_chunk
        description: '{{ doc("neardup_a_passage") }}'
      - &b_passage
        name: b_chunk
        description: '{{ doc("neardup_b_passage") }}'
      - &action
        name: action
        description: '{{ doc("neardup_action") }}'
      - &reason
        name: reason
        description: Why the rule objects, in words for the user.

  - name: other_scope
    description: |
      One row for each pair whose documents differ in `scope`. A missing scope differs from any given one. Action:
      `exclude`.

      **Example.** Two customers each upload the same supplier contract.

      **Why.** A reader who may search only one scope would lose the text altogether if its keeper were in another.

      **To change it.** Fill the input's `scope` column with whatever merges must not cross: a tenant, a language, a
      permission group. Without that column the rule never objects. `--skip-rule other_scope` switches it off.
    columns:
      - *a_passage
      - *b_passage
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
    columns:
      - *a_passage
      - *b_passage
      - *action
      - *reason

  - name: too_short
    description: |
      One row for each pair in which a passage has under `min_tokens` tokens, unless the two are identical whole
      documents. Action: `exclude`.

      **Example.** Two unrelated guides each have a section that says only "Not supported on Windows."

      **Why.** A fragment takes its meaning from what surrounds it, so two equal fragments may state different facts.
      Keeping both costs little.

      **To change it.** For a corpus of short texts, lower the limit with `--set min_tokens=N`, which `thin_residual`
      shares. `--skip-rule too_short` switches it off.
    columns:
      - *a_passage
      - *b_passage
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
    columns:
      - *a_passage
      - *b_passage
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
    columns:
      - *a_passage
      - *b_passage
      - *action
      - *reason

  - name: subject_differs
    description: |
      One row for each pair in which the swapped words are also what tells the two titles apart. Action: `exclude`.

      **Example.** The pages "Pause a queue" and "Purge a queue" match word for word, except that one says "pause" where
      the other says "purge".

      **Why.** Reference pages are often written from one pattern. The word that differs is then the page's whole
      subject, however little it weighs in a score.

      **To change it.** The rule needs titles, and never objects without them. The macro `subject_words` lists the words
      that it ignores. `--skip-rule subject_differs` switches it off.
    columns:
      - *a_passage
      - *b_passage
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
    columns:
      - *a_passage
      - *b_passage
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
    columns:
      - *a_passage
      - *b_passage
      - *action
      - *reason

  - name: small_edit
    description: |
      One row for each pair of nearly the same wording with a difference that is not known to be harmless, whatever its
      score. Spacing, case, markup, page furniture and typos are harmless. Action: `review`.

      **Example.** A copy of a runbook says "drain the replica" where the original says "drain the primary".

      **Why.** Someone who copies a text and changes a few words usually means the change. No score can tell that from
      an idle edit.

      **To change it.** Label a sample: each kind of edit merges once its labels meet `merge_tolerance`, as `edit_kinds`
      shows. Where near copies are unwanted whatever they say, as in training data, `--skip-rule small_edit` switches it
      off.
    columns:
      - *a_passage
      - *b_passage
      - *action
      - *reason

  - name: objections
    description: |
      One row for each pair and each rule in force that objects to it, before any label or approval answers the
      objection. Every rule feeds this model.

      To add a rule, write a model that returns `a_chunk`, `b_chunk`, `action` and `reason`, usually from
      `pair_evidence`. Name it in the setting `extra_rules`, or pass its folder to `--rules`.
    columns:
      - *a_passage
      - *b_passage
      - &rule
        name: rule
        description: '{{ doc("neardup_rule") }}'
      - &rule_number
        name: rule_number
        description: The rule's place among those in force.
      - *action
      - *reason

  - name: standing_objections
    description: >
      One row for each objection that still holds. Labels can release a kind of small edit, and a duplicate label
      answers a `review` of a lexical pair. An approval answers any `review` and the built-in rules about wording, but
      not those about where a passage stands, nor an `exclude` from a rule of your own.
    columns:
      - *a_passage
      - *b_passage
      - *rule
      - *rule_number
      - *action
      - *reason
      - name: level
        description: '{{ doc("neardup_pair_level") }}'

  - name: excluded_pairs
    description: >
      One row for each candidate pair and each rule whose objection to it stands, so a pair may be here several times.
      Look here to learn why two chunks did not merge.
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
      - name: rule
        data_type: varchar
        description: '{{ doc("neardup_rule") }}'
      - name: action
        data_type: varchar
        description: '{{ doc("neardup_action") }}'
      - name: reason
        data_type: varchar
        description: Why the rule objects, in words for the user.
