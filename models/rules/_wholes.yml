models:
  - name: whole_findings
    description: >
      One row for each of `whole_pairs` that met the rules, with what the definition makes of it without labels, and the
      objection that it treats as a veto.
    config: {meta: {grain: [a_doc_id, b_doc_id], rows_from: [whole_pairs]}}
    columns:
      - name: pair_id
        description: '{{ doc("neardup_pair_id") }}'
      - name: a_doc_id
        description: The first document's id.
      - name: b_doc_id
        description: The second document's id, which sorts after the first.
      - name: pair_key
        description: What labels know the two texts by.
      - name: decision
        description: For an excerpt or a version, `merge` or `review`. Otherwise null.
      - name: basis
        description: Which of those two it is.
      - name: reason
        description: Why.
      - name: veto_action
        description: The action of the strongest objection that is a veto under this definition.
      - name: veto_reason
        description: Its rule and reason.
      - name: wording_objections
        description: How many rules about wording object, vetoes or not.
      - name: is_for_score
        description: Whether only the learned score can decide the pair.
      - name: is_excerpt
        description: >
          Whether the shorter text is an excerpt that could go for the longer, under a definition that allows that.

  - name: pair_signals
    description: >
      One row for each scored pair of documents. Every column after the ids is a signal of the learned score, so adding
      a column adds a signal.
    config: {meta: {grain: [a_doc_id, b_doc_id], rows_from: [whole_pairs]}}
    columns:
      - name: a_doc_id
        description: The first document's id.
      - name: b_doc_id
        description: The second document's id, which sorts after the first.
      - name: cosine
        description: The cosine of their embeddings.
      - name: word_cosine
        description: The TF-IDF cosine of their words.
      - name: gram_cosine
        description: The TF-IDF cosine of their character 3- to 5-grams, with punctuation inside codes removed.
      - name: heading_cosine
        description: The same for their titles, or else their first lines.
      - name: code_cosine
        description: The same for their words that have a digit.
      - name: cosine_lead
        description: How far `cosine` is above that of either side's next best match in the other's source.
      - name: word_lead
        description: The same for `word_cosine`.
      - name: gram_lead
        description: The same for `gram_cosine`.
      - name: heading_lead
        description: The same for `heading_cosine`.
      - name: code_lead
        description: The same for `code_cosine`.
      - name: weaker_lead
        description: The lower of the two sides' leads by the mean of the first four cosines.
      - name: overall_lead
        description: The lead by that mean over the next best match in any source.
      - name: is_mutual_best
        description: Whether each is the other's best match in its source.
      - name: cosine_crowd_lead
        description: How far `cosine` is above that of either side's sixth best match.
      - name: word_crowd_lead
        description: The same for `word_cosine`.
      - name: gram_crowd_lead
        description: The same for `gram_cosine`.
      - name: shorter_covered
        description: How much of the shorter text the longer covers, sentence by sentence.
      - name: longer_covered
        description: How much of the longer text the shorter covers.
      - name: jaccard
        description: The Jaccard of their word pairs.
      - name: own_jaccard
        description: The same for the word pairs that few other texts have.
      - name: fills_a_template
        description: Whether they look like two uses of one template.
      - name: length_gap
        description: The logarithm of the ratio of their lengths.
      - name: shared_code
        description: The length of the longest code or figure that both have.
      - name: shared_code_rarity
        description: One if only they have some code, and less the more texts have their rarest.
      - name: conflicting_code
        description: The length of the longest code that each has and the other lacks.
      - name: shared_heading_code
        description: As `shared_code`, for codes in a heading.
      - name: conflicting_heading_code
        description: As `conflicting_code`, for codes in the headings.
      - name: missing_heading_code
        description: The length of the longest code in either heading that the other text lacks.
      - name: titles_agree
        description: Whether their titles have the same words.
      - name: titles_conflict
        description: Whether each title has a word that the other lacks.
      - name: is_same_source
        description: Whether they have one source.
      - name: wording_objections
        description: How many rules about wording object to them.
      - name: field_agreement
        description: >
          For records, a sum over the fields that both have: 1 for the same words and -1 for none in common, and half
          of that in a field that does not identify.
      - name: prior
        description: A guess that needs no labels, from the other signals. It orders the first round.

  - name: support_floor
    description: >
      One row that says which rewrites could merge, and so are worth verifying. Without labels or a pinned threshold,
      none could.
    config: {meta: {grain: [], check: frozen}}
    columns:
      - name: passage_floor
        description: >
          The pinned threshold, or else the lowest band in which a quarter of the labels say yes. Null if there is none.
      - name: may_score_wholes
        description: Whether a pair of whole documents is labelled duplicate, so that the learned score may merge some.

  - name: sentence_support
    description: >
      One row for each rewrite that an entailment model has read, sentence by sentence. Testing stops at the first
      sentence that fails, and scores are cached in the workspace.
    config: {meta: {grain: [a_chunk, b_chunk], rows_from: [unopposed_rewrites]}}
    columns:
      - name: a_chunk
        description: The first side, as `pair_evidence` has it.
      - name: b_chunk
        description: The second.
      - name: sentence
        description: The least supported of the sentences tested. Null if all stand in the other text word for word.
      - name: entailment
        description: How likely the other text is to entail it.

  - name: unsupported_sentence
    description: |
      One row for each rewrite with a sentence that the other text does not support. Under `nothing_new`, the
      shorter document may omit or shorten sentences. Action: `review`.

      **Example.** A rewrite that names another day, or drops a condition.

      **Why.** One changed fact barely moves a cosine.

      **To change it.** For a language that `verifier_model` cannot read, choose another model.
      `--skip-rule unsupported_sentence` switches it off.
    config:
      meta: {grain: [a_chunk, b_chunk], is_about_place: false, holds_for_copies: true, holds_for_excerpts: false}
    columns:
      - name: a_chunk
        description: The first side, as `pair_evidence` has it.
      - name: b_chunk
        description: The second.
      - name: action
        description: What the objection asks for.
      - name: reason
        description: Names the sentence.
