models:
  - name: parts
    description: >
      One row for each input row, placed within its document. It lets a document arrive page by page, and lets a chunk
      be traced back to its row.
    config: {meta: {grain: [input_row]}}
    columns:
      - name: input_row
        description: The row's `_nd_row` in `input_rows`.
      - &doc_id
        name: doc_id
        description: '{{ doc("neardup_doc_id") }}'
      - name: chunk_id
        description: The chunk's id, if the row is a chunk that the user brought.
      - name: ordinal
        description: The ordinal that the input gave.
      - name: part_number
        description: The row's place in its document, from 1.
      - name: part_count
        description: How many rows the document has.
      - name: first_character
        description: Where the row starts in the document's text, from 1.

  - name: documents
    description: >
      One row for each logical document, with its parts joined in order. It also has the input's other columns, taken
      from the first part, so a rule can join to it and use any of them.
    config: {meta: {grain: [doc_id], check: {by: doc_id}}}
    columns:
      - *doc_id
      - name: title
        description: The title, which `subject_differs` reads.
      - name: source
        description: The connector or site. Two documents of one source are compared like any others.
      - &family
        name: family
        description: '{{ doc("neardup_family") }}'
      - name: scope
        description: A tenant, language or permission group that merges must stay within.
      - &created_at
        name: created_at
        description: When the document was made. Other things being equal, the oldest is kept.
      - name: priority
        description: The higher, the more it is preferred as a keeper.
      - name: batch_id
        description: The chat, log or other stream that the document is an entry of.
      - name: ordinal
        description: Its place in that stream, or the ordinal of its first part.
      - &is_reference
        name: is_reference
        description: Whether it belongs to the reference, and so is never dropped.
      - name: has_id
        description: Whether the input gave the id.
      - name: needs_chunking
        description: False where the user brought its chunks.
      - name: other_columns
        description: The columns beside a guessed text column that carry content, in the form of a record's text.
      - name: text
        description: The full text, with a blank line between parts. In a record, each field starts with its name.
      - &text_hash
        name: text_hash
        description: '{{ doc("neardup_text_hash") }}'

  - name: document_texts
    description: >
      One row for each distinct document text, so that identical documents are processed once.
    config: {meta: {grain: [text_hash]}}
    columns:
      - *text_hash
      - name: text
        description: The document's full text.

  - name: document_signatures
    description: >
      One row for each distinct document text, with the MinHash signature by which mirrors find each other.
    config: {meta: {grain: [text_hash], check: {by: text_hash, without: [reuse_key], finds: {bands: bands}}}}
    columns:
      - *text_hash
      - &reuse_key
        name: reuse_key
        description: '{{ doc("neardup_reuse_key") }}'
      - name: bands
        description: The text's LSH buckets. Texts that share one are compared.

  - name: mirror_pairs
    description: >
      One row for each two distinct document texts that share an LSH bucket, with their true Jaccard. It keeps a
      much-copied page from becoming boilerplate, and proposes documents to compare whole.
    config: {meta: {grain: [a_hash, b_hash], check: {pairs: [a_hash, b_hash]}}}
    columns:
      - name: a_hash
        description: '{{ doc("neardup_a_hash") }}'
      - name: b_hash
        description: '{{ doc("neardup_b_hash") }}'
      - *reuse_key
      - name: jaccard
        description: '{{ doc("neardup_jaccard") }}'

  - name: boilerplate_lines
    description: >
      One row for each spelling of a line that many of a family's documents have, such as a footer or a template's
      heading. Such lines make unrelated documents look alike, so pairs are scored again without them. The settings
      `boilerplate_share` and `boilerplate_min_documents` say how many.
    config: {meta: {grain: [family, line], check: frozen}}
    columns:
      - *family
      - name: line
        description: The line, trimmed.
      - name: document_count
        description: How many of the family's documents have it, in any case or spacing. Mirrors count once.
      - name: share
        description: That count as a share of the family.

  - name: chunkable_texts
    description: >
      One row for each document that neardup must chunk, with the text to cut. It is where `strip_boilerplate` takes
      effect.
    config: {meta: {grain: [doc_id]}}
    columns:
      - *doc_id
      - name: text
        description: The document's text, less its boilerplate if that is stripped.
      - *text_hash
      - name: is_stripped
        description: Whether any boilerplate was left out.

  - name: chunk_places
    description: >
      One row for each chunk, whether neardup cut it or the user brought it. A chunk that is all of its document has no
      text here, so that a short document's text is stored once. `chunks` fills it in. Cuts follow headings, paragraphs
      and sentences, and an unchanged document keeps its rows.
    config: {meta: {grain: [chunk_id], check: {by: doc_id, without: [reuse_key]}}}
    columns:
      - &chunk_id
        name: chunk_id
        description: '{{ doc("neardup_chunk_id") }}'
      - *doc_id
      - name: ordinal
        description: &ordinal The chunk's place in its document, from 0 unless the input numbers it.
      - name: piece
        description: The chunk's text, or null where that is the document's.
      - &token_count
        name: token_count
        description: '{{ doc("neardup_token_count") }}'
      - *text_hash
      - name: first_character
        description: &first_character Where the chunk starts in the text that it was cut from, from 1.
      - *reuse_key

  - name: chunks
    description: >
      One row for each chunk, with its text. Chunks are what the rungs compare and the rules judge.
    config: {materialized: view, contract: {enforced: true}, meta: {grain: [chunk_id]}}
    columns:
      - name: chunk_id
        data_type: varchar
        description: '{{ doc("neardup_chunk_id") }}'
      - name: doc_id
        data_type: varchar
        description: '{{ doc("neardup_doc_id") }}'
      - name: ordinal
        data_type: bigint
        description: *ordinal
      - name: text
        data_type: varchar
        description: The chunk's text.
      - name: token_count
        data_type: integer
        description: '{{ doc("neardup_token_count") }}'
      - name: text_hash
        data_type: varchar
        description: The whole SHA-256 of the text. Other models have half of it, so join to them through `chunk_places`.
      - name: first_character
        data_type: bigint
        description: *first_character

  - name: chunk_inputs
    description: >
      One row for each chunk, with the input's own columns from the row in which the chunk starts. A rule joins to it to
      use a column that differs between the parts of a document.
    config: {meta: {grain: [chunk_id]}}
    columns:
      - *chunk_id

  - name: text_copies
    description: One row for each distinct chunk text, with what is known of it but not the text itself.
    config: {meta: {grain: [text_hash]}}
    columns:
      - *text_hash
      - *token_count
      - name: chunk_id
        description: The lowest id among the chunks with this text.
      - name: copy_count
        description: How many chunks have it.
      - name: only_doc_id
        description: The document that holds every copy, if one does.
      - name: has_words
        description: Whether it has a letter or a digit.
      - name: unreadable_script
        description: The text's script, if the model cannot read it. Such a text is compared by its words only.

  - name: texts
    description: >
      `text_copies` with the column `text`. Signing, embedding and search work on these rows, so a text costs the same
      however many copies it has.
    config: {meta: {grain: [text_hash], check: {by: text_hash, without: [text]}}}

  - name: stored_keepers
    description: >
      One row for each document and chunk that this run knows from an earlier one. It keeps keepers and group ids steady
      from run to run. The rows are the last good run's, unless the input is more like a corpus that was set aside.
    config: {meta: {grain: [level, item_id], check: {by: doc_id}}}
    columns:
      - name: level
        description: '{{ doc("neardup_item_level") }}'
      - name: item_id
        description: '{{ doc("neardup_item_id") }}'
      - name: text_hash
        description: The first 12 characters of the text's hash, enough to notice an edit.
      - name: kept_since
        description: '{{ doc("neardup_kept_since") }}'
      - name: group_id
        description: '{{ doc("neardup_group_id") }}'
      - name: canonical_id
        description: '{{ doc("neardup_canonical_id") }}'
      - name: set_aside_from
        description: The earlier run that the row comes from. Null for the last good run.
      - name: group_before
        description: For a former keeper that an answer dropped, the id of the group that it kept.

  - name: ranked_documents
    description: >
      One row for each document, in the order in which keepers are chosen: the reference, the setting `keep`, the
      highest priority, a page's newer version, what earlier runs kept, under `same_facts` the one with most emphasis
      and links, the oldest, the fuller record, the lowest id.
    config: {meta: {grain: [doc_id]}}
    columns:
      - *doc_id
      - *text_hash
      - *is_reference
      - *created_at
      - &priority
        name: priority
        description: The document's priority, or 0 if it has none.
      - name: was_kept
        description: Whether the last good run kept it, even with another text.
      - &kept_since
        name: kept_since
        description: '{{ doc("neardup_kept_since") }}'
      - &scope_key
        name: scope_key
        description: The scope within which it looks for a keeper. Empty if it has none, or if `other_scope` is off.
      - &keeper_rank
        name: keeper_rank
        description: Its place in the order. Of two duplicates, the lower number is kept.
      - name: title_words
        description: The title's words as they are compared, with their case, their pauses and their hyphens.
      - name: title_key
        description: >
          What the document's title names, without case, spacing and the marks of a copied file. Null where there is no
          title, or only a file's name.
      - name: fullness
        description: Its characters other than white space where the definition keeps the fuller text, and otherwise 0.
      - name: preference
        description: Its rank by the setting `keep`, where that is `newest`, `oldest` or `longest`. The lower is kept.
      - name: version
        description: The newest version of a page that has its text, as in `document_versions`.
      - name: mark_count
        description: Under `same_facts`, how much emphasis and how many links and headings it has. Otherwise 0.
      - name: field_count
        description: How many fields it has, if it is a record.
      - name: column_characters
        description: The length of its `other_columns`.

  - name: document_versions
    description: >
      One row for each document whose id differs from another's only in a version, such as `v2.9` or `5.2`.
    config: {meta: {grain: [doc_id]}}
    columns:
      - *doc_id
      - *text_hash
      - name: page
        description: The id without its versions.
      - name: version
        description: Their numbers, so that 2.10 is after 2.9.
      - name: text_version
        description: The newest version of the page that has this text.

  - name: ranked_chunks
    description: >
      One row for each chunk, in the order in which keepers are chosen. A chunk ranks as its document does, except that
      one which has been kept longer comes first within a priority.
    config: {meta: {grain: [chunk_id]}}
    columns:
      - *chunk_id
      - *doc_id
      - name: ordinal
        description: The chunk's place in its document, from 0 unless the input numbers it.
      - *text_hash
      - *scope_key
      - *is_reference
      - *priority
      - *kept_since
      - *keeper_rank
      - name: title_key
        description: >
          What the document's title names, without case, spacing and the marks of a copied file. Null where there is no
          title, or only a file's name.

  - name: labelled_pairs
    description: >
      One row for each labelled pair, with its labellers' votes reduced to one answer and its weight brought up to date
      for all rounds.
    config: {meta: {grain: [pair_key], rows_from: [answers]}}
    columns:
      - &pair_key
        name: pair_key
        description: '{{ doc("neardup_pair_key") }}'
      - name: a_doc_id
        description: '{{ doc("neardup_a_doc_id") }}'
      - name: b_doc_id
        description: '{{ doc("neardup_b_doc_id") }}'
      - name: a_text
        description: The first text, as the labeller saw it.
      - name: b_text
        description: The second text, as the labeller saw it.
      - name: stratum
        description: The opaque name of the stratum that it was drawn from.
      - name: duplicate_votes
        description: How many labellers said duplicate.
      - name: distinct_votes
        description: How many said distinct.
      - name: consensus
        description: The majority's `duplicate` or `distinct`, `disputed` for a tie, or `unsure` if nobody decided.
      - name: has_weight
        description: Whether the pair came with a sampling weight.
      - name: weight
        description: How many pairs this one stands for. It is 1 if nothing says.
      - name: design
        description: The sample that it belongs to. Weights are compared only within one.
      - name: is_whole
        description: Whether the label is of two whole documents, for the learned score, and not of two chunks.

  - name: label_passages
    description: >
      One row for each side of a labelled pair whose texts are both still in the corpus. Only these pairs count, so
      labels from another corpus cannot set this one's threshold.
    config: {meta: {grain: [passage_id], check: empty, rows_from: [labelled_pairs]}}
    columns:
      - name: passage_id
        description: The text's id in `passages`.
      - *pair_key
      - name: side
        description: '`a` or `b`.'
      - *doc_id
      - *family
      - name: text
        description: The labelled text, as the corpus has it.
      - *text_hash
      - *token_count

  - name: overrides
    description: >
      One row for each pair of texts or of documents that someone has approved, marked never, or labelled with a yes or
      a no. Where decisions conflict, the pair stays apart. Overrides change merges and never the measured rates.
    config: {meta: {grain: [pair_key], rows_from: [answers]}}
    columns:
      - *pair_key
      - name: verdict
        description: >
          `always` approves the merge and `never` forbids it. `confirmed` is a duplicate label, which only answers a
          `review` of a lexical pair.
      - name: reason
        description: Who decided and when, or which labels did.
      - name: level
        description: >
          `document` for an answer about two whole documents, else `chunk`.
      - name: a_doc_id
        description: The document of the first text, when it was answered.
      - name: b_doc_id
        description: The document of the second text, when it was answered.
      - name: a_title
        description: For two documents, the title that the first had.
      - name: b_title
        description: For two documents, the title that the second had.
      - name: a_hash
        description: The `text_hash` that the first text had, if it was answered in review.
      - name: b_hash
        description: The same for the second.
      - name: keeper_id
        description: The document that was chosen to stay, if one was.
      - name: answer_id
        description: The `sequence` in `answers` of the answer that decides, or of the pair's latest label.

  - name: passages
    description: >
      One row for each text that a rule may be asked about: every chunk, whole document and labelled text. One set of
      rules then serves all three. A rule joins to it to read a pair's texts.
    config: {meta: {grain: [passage_id]}}
    columns:
      - &passage_id
        name: passage_id
        description: >
          A chunk's id, a document's id followed by `#whole`, or a labelled text's id, which starts with `label:`.
      - name: level
        description: '`chunk`, `document` or `label`.'
      - *doc_id
      - *family
      - name: text
        description: The passage's text.
      - *text_hash
      - *token_count

  - name: passage_boilerplate
    description: >
      One row for each text that has a boilerplate line, with what remains without those lines. That remainder is
      what tells two fillings of a template apart.
    config: {meta: {grain: [passage_id], rows_from: [boilerplate_lines]}}
    columns:
      - *passage_id
      - name: boilerplate
        description: The boilerplate lines, as the text writes them.
      - name: residual_text
        description: The text without them.
      - name: is_pure
        description: Whether no letter or digit remains.
      - name: residual_tokens
        description: How many tokens remain. Null where that is plainly more than `min_tokens`.

  - name: stand_in_texts
    description: >
      One row for each document text that says nothing of its document: a blank one, or a short one that stands under
      several titles, as "No abstract is available" does. Short is under five bytes for each of `min_tokens`.
    config: {meta: {grain: [text_hash]}}
    columns:
      - name: text_hash
        description: '{{ doc("neardup_text_hash") }}'
      - name: is_blank
        description: Whether it has no visible character.
      - name: document_count
        description: How many documents have it.
      - name: title_count
        description: How many titles it stands under.
