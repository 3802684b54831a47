# Macros for use in your own models. Call them with the package's name, as in neardup.quoted('a_words').
macros:
  - name: quoted
    description: >
      SQL that puts some of a document's words in double quotes, cut to 60 characters. Use it in a rule's reason, which
      must stay short whatever the text.
    arguments:
      - {name: words, type: string, description: A SQL expression for the words.}

  - name: single_spaced
    description: SQL for a text on one line, trimmed and with single spaces, so that wrapping does not hide a phrase.
    arguments:
      - &text {name: text, type: string, description: A SQL expression for the text.}

  - name: subject_words
    description: >
      SQL for the list of a text's words in lower case, without the commonest English articles and prepositions.
      `subject_differs` compares titles with it.
    arguments:
      - *text

  - name: whole
    description: >
      SQL for the id that a whole document has in `passages`, and in `a_chunk` and `b_chunk` when the pair's `level` is
      `document`.
    arguments:
      - {name: doc_id, type: string, description: A SQL expression for the document's id.}

  - name: text_key
    description: SQL for the key by which labels and overrides know a text. Spacing does not change it.
    arguments:
      - *text

  - name: pair_key
    description: SQL for the `pair_key` of two texts, in either order, to join a list of your own to `pair_evidence`.
    arguments:
      - {name: a_key, type: string, description: A SQL expression for the first text's `text_key`.}
      - {name: b_key, type: string, description: A SQL expression for the second text's `text_key`.}

  - name: literal
    description: A Jinja string, such as a var's value, as a SQL string with its quotes escaped.
    arguments:
      - {name: text, type: string, description: The text itself.}

  - name: identifier
    description: A Jinja string as a quoted SQL name, for an input column with spaces or punctuation in its name.
    arguments:
      - {name: name, type: string, description: The column's name.}

  - name: input_column_names
    description: >
      The names of the input's own columns, as a Jinja list, so that a rule can check for an optional column before it
      uses it. Call it outside any condition, because it makes the model depend on `input_rows`.

  - name: setting
    description: >
      A setting's value while a model compiles: its var, or else its default, unchecked. Use it only to shape the SQL.
      To compare a value, join the `settings` model, which is checked and which a unit test can replace.
    arguments:
      - {name: name, type: string, description: The setting's name without `neardup_`.}

  - name: refuse
    description: SQL that stops the build when it is evaluated. The command line reports the message as bad input.
    arguments:
      - {name: message, type: string, description: A SQL expression for the message.}

  - name: join_neighbouring_chunks
    description: >
      A select that joins neighbouring chunks of one document in a list of search results into one passage, with any
      overlap written once. It gives each passage's query, `place`, `doc_id`, `chunk_ids`, best score and `text`.
    arguments:
      - {name: results, type: any, description: "A relation or a CTE with a `chunk_id`, a query and a score."}
      - {name: query_column, type: string, description: The column that holds the query.}
      - {name: score_column, type: string, description: "The column that holds the score, where higher is better."}
