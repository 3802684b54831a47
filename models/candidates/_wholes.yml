models:
  - name: whole_search
    description: >
      One row that says whether documents are searched as wholes. On a large corpus that is skipped where it could merge
      nothing.
    config: {meta: {grain: [], check: frozen}}
    columns:
      - name: can_score
        description: Whether a learned score could merge in this run. Where facts count, that takes the verifier.
      - name: can_merge
        description: Whether the search could lead to a merge. Otherwise it serves only the sample and the advice.
      - name: is_on
        description: Whether the search runs.

  - name: whole_texts
    description: >
      One row for each distinct text of a whole document, described by its copy with the lowest id. Empty when the
      search is off.
    config: {meta: {grain: [text_hash]}}
    columns:
      - name: text_hash
        description: The SHA-256 of the text.
      - name: text
        description: The whole text.
      - name: title
        description: That copy's title.
      - name: source
        description: That copy's source.
      - name: scope_key
        description: The scope of all its copies. Null if they are in several.
      - name: vector
        description: The mean of its chunks' vectors. Null unless most of them were embedded.

  - name: whole_index
    description: One row. Building it stores `whole_texts` in the workspace, for the search to read.
    config: {meta: {grain: [], check: frozen}}
    columns:
      - name: fingerprint
        description: Changes with any of those texts. Null if there are none.
      - name: text_count
        description: How many texts are stored.

  - name: whole_neighbours
    description: >
      One row for each of `whole_texts`, with its nearest texts by meaning, rare words, word pairs, character n-grams,
      heading, codes and each field that identifies. The cost for a text does not grow with the corpus.
    config:
      meta:
        grain: [text_hash]
        check: {by: text_hash, without: [neighbours], finds: {neighbours: text_hash}, again: true}
    columns:
      - name: text_hash
        description: The SHA-256 of the text.
      - name: source
        description: Its source.
      - name: paired_with
        description: Near-identical and labelled partners, which are listed however far down they come.
      - name: reuse_key
        description: A hash of all that the result depends on.
      - name: neighbours
        description: Each neighbour's hash, source and cosine under every measure.

  - name: whole_matches
    description: One row for each two distinct texts of which one is among the other's best three under some measure.
    config: {meta: {grain: [a_hash, b_hash], check: {pairs: [a_hash, b_hash]}}}
    columns:
      - name: a_hash
        description: The lower of the two texts' hashes.
      - name: b_hash
        description: The higher.
      - name: alike
        description: >
          Their cosines, by embedding (`cosine`) and by the TF-IDF of `words`, character `grams`, `heading`, `codes` and
          word pairs (`phrases`). `blend` is the mean of the first four.
      - name: leads
        description: >
          How far each cosine is above that of either side's next best match in the other's source, and above its sixth
          best (`_crowd`), averaged over the sides. `weaker` is the lower side's lead by the blend, and `overall`
          ignores sources.
      - name: reuse_key
        description: A hash of all that the result depends on.
      - name: overlap
        description: >
          Their lengths in words; the Jaccard of their word pairs, and of those that at most eight texts have
          (`own_jaccard`); the share of the shorter's word pairs that the longer has (`contained`); each side's
          coverage; the lengths of the longest codes that they share or conflict in; whether one has more negations; and
          whether they look like two uses of one template (`fills_a_template`). `field_overlaps` lists their `fields`.
          For close texts, `edits` counts the
          sentences that only one has, the `insertions` and `replacements` within sentences, and the `facts`: edits of a
          figure, sign, name or negation. Those that many other texts have in the same words are `stamps`.
          `sentences` has the words of those passages, and `clauses` those of the insertions and replacements.

  - name: whole_pairs
    description: >
      One row for each two documents of one scope whose texts are in `whole_matches`. Copies of a text are paired with
      the best copy of the other.
    config: {meta: {grain: [a_doc_id, b_doc_id], check: {pairs: [a_doc_id, b_doc_id]}, rows_from: [whole_matches]}}
    columns:
      - name: pair_id
        description: '{{ doc("neardup_pair_id") }}'
      - name: a_doc_id
        description: The first document's id.
      - name: b_doc_id
        description: The second document's id, which sorts after the first.
      - name: longer_doc_id
        description: The one with more characters.
      - name: shorter_doc_id
        description: The other.
      - name: alike
        description: As in `whole_matches`.
      - name: leads
        description: As in `whole_matches`.
      - name: overlap
        description: As in `whole_matches`.
      - name: shorter_covered
        description: >
          The share of the shorter text's content words that the best matching sentence of the other has, sentence by
          sentence.
      - name: longer_covered
        description: The same for the longer text.
      - name: is_same_source
        description: Whether they have one source, or neither has any.
      - name: are_single_chunks
        description: Whether each is one chunk.
      - name: names_agree
        description: >
          Whether their titles have the same words, as the macro `are_same_words` has it. A short first line stands in
          for a missing title.
      - name: has_same_words
        description: Whether both are short enough to be records, and have the same words.
      - name: names_conflict
        description: Whether each of those has a word that the other lacks, or their words are in another order.
      - name: may_be_version
        description: Whether they share enough wording, under one title or opening, to be versions of one piece.
      - name: is_version
        description: Whether their edits too are those of a version, and not those of a template or a follow-up.
      - name: may_be_excerpt
        description: Whether the longer has most of the shorter's word pairs.
      - name: may_be_rewrite
        description: Whether they are covered well enough for the learned score to merge them under this definition.
      - name: is_scored
        description: Whether they get signals and a learned score.
