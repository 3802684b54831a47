# Labels and overrides load as text, so that an id such as 007 survives and a bad cell is refused by row.
seeds:
  - name: neardup_bands
    description: >
      One row for each score band. Labels are sampled band by band, and a calibrated threshold is always a band's lower
      edge. These edges suit MiniLM. To use your own, name a seed or a CSV file in the setting `bands`.
    config:
      column_types: {band_lower: double, sample_size: integer}
    columns:
      - name: band_lower
        description: The lowest score in the band, which runs to the next edge or to 1.
      - name: sample_size
        description: How many of the band's pairs the first round of labelling draws.

  - name: neardup_words
    description: |
      One row for each word or phrase of each list that the rules and excuses read.

      | list | holds |
      |---|---|
      | `minor` | words that name no subject |
      | `menu` | words of a site's navigation |
      | `notice`, `owner`, `body`, `place` | words of a copyright notice: its own, kinds of owner, and an owner's seat |
      | `directive` | keys of front matter that are meant for a site's tools |
      | `free` | words that take no number as their own, so that a date beside them is a date |
      | `measured` | words after which a number is an amount |
      | `numbered` | words after which a number is a name or a list, and no amount |
      | `literal` | names of values that are typed as they stand, such as a password |
      | `verbatim` | names of marks, and words by which a text says that a spelling near them matters |
      | `prefix` | prefixes that make another word with a hyphen than without, as in `re-sign` |
      | `opener` | words that open an English sentence, and are no part of a dotted name |
      | `section` | words that label the sections of an abstract |
      | `short` | words of two letters that a capital makes no symbol of |
      | `proper`, `acronym` | words that are another with a first capital, as `Polish` is, or in capitals, as `US` is |
      | `modifier` | words that say something else without a hyphen after them, as in `little-used car` |
      | `asking` | words that open a question |
      | `unit` | units that mean the same with and without a space after their figure |
      | `status` | words by which a line that looks like furniture says how its page stands |
      | `loose field` | names of fields and columns whose value stays the same when a database extends it, such as a list of authors |
      | `title affix` | what says nothing in a title. `~` stands for the rest of the title |
      | `banner` | words that put a text out of force |
      | `dispute` | words by which a text disowns what it cites |
      | `limit` | negations and conditions, which limit what stands near them |
      | `preposition` | words by which a heading opens on a time, a place or a case |
      | `magnitude` | words that multiply the figure before them |
      | `pointer` | words that point to the text before or after them, or report it |
      | `demonstrative` | words by which a sentence opens on what came before |
      | `excerpt language` | the ISO 639 codes of the languages that the seven lists from `banner` on cover |
    config:
      column_types: {list: varchar, word: varchar}
    columns:
      - name: list
        description: The list's name.
      - name: word
        description: >
          A word or a phrase in lower case, with one space for whatever stands between words. A `*` at either end
          matches any letters, so a word of a script without spaces has one at both.

  - name: neardup_labelling_rule
    description: >
      One row: the question that labellers answer, and so what "duplicate" means in every error rate. To ask another,
      name a seed or a CSV file in the setting `labelling_rule`.
    config:
      column_types: {rule: varchar}
    columns:
      - name: rule
        description: The question, as the labelling page shows it.

  - name: neardup_labels
    description: >
      One row for each labeller's answer about a pair of texts. It ships empty and shows the layout, which is that of
      the file from `neardup sample`. Name your own seeds or files in the setting `labels`.
    config:
      column_types:
        a_doc_id: varchar
        b_doc_id: varchar
        a_text: varchar
        b_text: varchar
        weight: varchar
        stratum: varchar
        population: varchar
        labeller: varchar
        is_duplicate: varchar
    columns:
      - &a_doc_id {name: a_doc_id, description: The document that the first text came from.}
      - &b_doc_id {name: b_doc_id, description: The document that the second text came from.}
      - &a_text {name: a_text, description: The first text in full. A pair is known by its texts and not by its ids.}
      - &b_text {name: b_text, description: The second text in full.}
      - {name: weight, description: How many pairs of the corpus this one stands for. Empty if it was not sampled.}
      - {name: stratum, description: The opaque name of the stratum that the pair was drawn from.}
      - {name: population, description: How many pairs that stratum held at the draw.}
      - &labeller {name: labeller, description: Who or what answered.}
      - {name: is_duplicate, description: "The answer: yes, no or unsure."}

  - name: neardup_overrides
    description: >
      One row for each decision about a single pair of texts. Unlike a label, an override enters no error rate. It
      ships empty and shows the layout. Name your own seeds or files in the setting `overrides`.
    config:
      column_types:
        a_doc_id: varchar
        b_doc_id: varchar
        a_text: varchar
        b_text: varchar
        labeller: varchar
        verdict: varchar
    columns:
      - *a_doc_id
      - *b_doc_id
      - *a_text
      - *b_text
      - *labeller
      - {name: verdict, description: "`always` approves the merge, and `never` forbids it."}
