models:
  - name: answers
    description: >
      One row for each answer that stands under this definition, from the log in the workspace's state: each person's
      latest about a pair or a cause, unless they withdrew it. A label stands for its round, beside any adjudication.
      An answer holds its texts or their hashes, so it outlives a change of model or chunker.
    config: {meta: {grain: [sequence], check: frozen}}
    columns:
      - name: sequence
        description: The answer's number in the log.
      - name: kind
        description: >
          `label` (of a sampled pair; only these enter error rates), `override` (of a pair, in review or from a file),
          `cause`, or `clarification` (of the labelling rule).
      - name: labeller
        description: Who or what answered.
      - name: verdict
        description: >
          `duplicate` or `distinct` for a label, `always` or `never` for an override, `harmless` or `matters` for a
          cause, or `unsure` for any of them. `added` for a clarification.
      - name: answered_at
        description: When it was answered, in UTC. The oldest workspaces do not say.
      - name: pair_key
        description: The key of two chunks' texts, or for an override of two documents, of their ids and texts.
      - name: a_doc_id
        description: The document of the first text, when it was answered.
      - name: b_doc_id
        description: The document of the second text, when it was answered.
      - name: a_text
        description: The first text as it was shown. For an override of two documents, only its opening.
      - name: b_text
        description: The second text, likewise.
      - name: weight
        description: For a label, how many pairs this one stood for when it was drawn.
      - name: stratum
        description: For a label, the opaque name of the stratum that it was drawn from.
      - name: population
        description: For a label, how many pairs that stratum held at the draw.
      - name: round
        description: The round of a label, from 1, or the round that a clarification started.
      - name: is_adjudication
        description: Whether a label settles a disagreement. Then it decides the pair, and is left out of agreement.
      - name: level
        description: For an override, `document` if it is about two whole documents, else `chunk`.
      - name: a_title
        description: For two documents, the title that the first had.
      - name: b_title
        description: For two documents, the title that the second had.
      - name: a_hash
        description: For two documents, the `text_hash` that the first had.
      - name: b_hash
        description: For two documents, the `text_hash` that the second had.
      - name: keeper_id
        description: The document that was chosen to stay, if one was.
      - name: cause
        description: The phrase that names a difference. It matches a `general_cause` or an `exact_cause`.
      - name: text
        description: What a clarification adds to the labelling rule.
