models:
  - name: text_signatures
    description: >
      One row for each distinct chunk text, with the MinHash signature that the lexical rung searches by. A text that is
      also a whole document has its signature in `document_signatures`.
    config: {meta: {grain: [text_hash], check: {by: text_hash, finds: {bands: bands}}}}
    columns:
      - &text_hash
        name: text_hash
        description: '{{ doc("neardup_text_hash") }}'
      - &reuse_key
        name: reuse_key
        description: '{{ doc("neardup_reuse_key") }}'
      - name: bands
        description: The text's LSH buckets. Texts that share one are compared.

  - name: lexical_proposals
    description: >
      One row for each two distinct chunk texts that share an LSH bucket. A shared bucket is only a hint, so each pair
      gets its true Jaccard here.
    config: {meta: {grain: [a_hash, b_hash], check: {pairs: [a_hash, b_hash]}}}
    columns:
      - &a_hash
        name: a_hash
        description: '{{ doc("neardup_a_hash") }}'
      - &b_hash
        name: b_hash
        description: '{{ doc("neardup_b_hash") }}'
      - *reuse_key
      - &jaccard
        name: jaccard
        description: '{{ doc("neardup_jaccard") }}'

  - name: embeddable_texts
    description: >
      One row for each distinct chunk text that the model can say something about: it has words, in a script that the
      model reads. Empty on a quick run.
    config: {meta: {grain: [text_hash]}}
    columns:
      - *text_hash
      - name: text
        description: The text.
      - name: chunk_id
        description: The lowest id among the chunks with this text.
      - name: only_doc_id
        description: The document that holds every copy, if one does.

  - name: screen_fit
    description: >
      One row that says whether the screen is on, and fits it to a sample if so. The screen is a cheap stand-in for the
      model, made from its token vectors, that spares a large corpus from embedding texts which resemble no other.
    config: {meta: {grain: [], check: frozen}}
    columns:
      - name: is_on
        description: Whether this run uses the screen.
      - name: fingerprint
        description: Names the fitted screen. Null when it is off.
      - name: settled_jaccard
        description: >
          The Jaccard from which a pair is judged without a cosine. It is `min_jaccard`, or, with the screen on and
          neither a threshold nor a label, the lower one from which two texts have the same wording.

  - name: screen_vectors
    description: >
      One row for each embeddable text, with the cheap vector that the screen searches by. Empty when the screen is off.
    config: {meta: {grain: [vector_key]}}
    columns:
      - &vector_key
        name: vector_key
        description: The text's hash.
      - *reuse_key
      - name: vector
        description: The screen's vector. It never decides a merge.

  - name: screen_index
    description: >
      One row about the index of the screen's vectors. Building this model brings that index, in the workspace's cache,
      up to date.
    config: {meta: {grain: []}}
    columns:
      - &index_name
        name: index_name
        description: The name by which searches ask for the index.
      - &vector_count
        name: vector_count
        description: How many vectors it holds.
      - name: fingerprint
        description: Changes with the index's content. Each search passes it, and fails on any other index.

  - name: screen_neighbours
    description: >
      One row for each screened text, with its neighbours at `screen_cutoff` or more. They decide which texts are
      embedded.
    config: {meta: {grain: [text_hash], check: {by: text_hash, without: [neighbours], finds: {neighbours: vector_key}}}}
    columns:
      - *text_hash
      - *vector_key
      - *reuse_key
      - &neighbours
        name: neighbours
        description: The nearest vectors' keys and scores. The list may include the text itself.

  - name: texts_to_embed
    description: >
      One row for each text that gets a vector. With the screen off, that is every embeddable text. With it on, it is
      those with a neighbour that only a cosine can settle.
    config: {meta: {grain: [text_hash]}}
    columns:
      - *text_hash

  - name: text_vectors
    description: >
      One row for each text that has a usable vector, from the model or from the input. The model's vectors are cached
      by text and model, so a later run embeds only what is new.
    config: {meta: {grain: [text_hash]}}
    columns:
      - *text_hash
      - &text_vectors_vector_key
        name: vector_key
        description: The vector's name in the index. It changes when the user brings another vector for the text.
      - name: vector
        description: The embedding.

  - name: search_index
    description: >
      One row about the usearch index of `text_vectors`. Building this model brings that index, in the workspace's
      cache, up to date.
    config: {meta: {grain: []}}
    columns:
      - *index_name
      - *vector_count
      - name: fingerprint
        description: Changes with the index's content. Each search passes it, and fails on any other index.

  - name: search_floor
    description: >
      One row with the lowest cosine that the search reports. Some models give unrelated texts a high score, so the
      floor is raised above what random pairs of this corpus reach.
    config: {meta: {grain: [], check: frozen}}
    columns:
      - name: random_mean
        description: The mean cosine of sampled pairs that share next to no wording.
      - name: random_high
        description: Their 90th percentile. Null with under 50 such pairs.
      - name: lowest_edge
        description: The lower edge of the lowest band.
      - name: floor
        description: >
          The lowest cosine that the search reports: the first band edge above `random_high`, unless `close_score` or a
          pinned threshold is lower.
      - name: close_score
        description: The setting `close_score`, or the pinned threshold if that is lower.
      - name: crowd_score
        description: >
          The cosine from which a text may have `max_neighbours`. It is `close_score`, or the floor once a pair of
          chunks is labelled duplicate.

  - name: neighbour_lists
    description: >
      One row for each embedded text, with its nearest texts above the floor. This is the semantic search. Lists are
      cached, and are longer than `neighbours` so that later runs can add texts without searching for all again.
    config: {meta: {grain: [text_hash], check: {by: text_hash, without: [neighbours], finds: {neighbours: vector_key}}}}
    columns:
      - *text_hash
      - *text_vectors_vector_key
      - *reuse_key
      - *neighbours

  - name: semantic_proposals
    description: >
      One row for each two distinct texts of which one is among the other's nearest. The cut to `neighbours` is made
      here, over old and new lists alike.
    config: {meta: {grain: [a_hash, b_hash]}}
    columns:
      - *a_hash
      - *b_hash
      - &cosine
        name: cosine
        description: '{{ doc("neardup_cosine") }}'

  - name: text_scores
    description: >
      One row for each two distinct texts that the lexical or the semantic search proposes. It fills in whichever score
      is missing, and compares a text that is over the model's limit window by window.
    config: {meta: {grain: [a_hash, b_hash], check: {pairs: [a_hash, b_hash]}}}
    columns:
      - *a_hash
      - *b_hash
      - *reuse_key
      - name: scores
        description: The pair's `jaccard` and `cosine`.

  - name: text_pairs
    description: >
      One row for each two distinct texts that are alike enough to judge, with the rung that they are on. Here the two
      searches become one list.
    config: {meta: {grain: [a_hash, b_hash]}}
    columns:
      - *a_hash
      - *b_hash
      - &rung
        name: rung
        description: '{{ doc("neardup_rung") }}'
      - *jaccard
      - *cosine
      - &score
        name: score
        description: '{{ doc("neardup_score") }}'

  - name: covered_documents
    description: >
      One row for each two documents in which every chunk, pure boilerplate aside, has a candidate in the other. Only
      these can become duplicates chunk by chunk.
    config: {meta: {grain: [a_doc_id, b_doc_id], check: {pairs: [a_doc_id, b_doc_id]}}}
    columns:
      - &a_doc_id
        name: a_doc_id
        description: '{{ doc("neardup_a_doc_id") }}'
      - &b_doc_id
        name: b_doc_id
        description: '{{ doc("neardup_b_doc_id") }}'

  - name: candidate_pairs
    description: >
      One row for each two chunks that may be duplicates, from all three rungs. Two chunks that are not here never
      merge. Identical copies are paired with the keepers that they could get, and not each with each, so the table
      grows in step with the copies. With the screen on, rewrites within one document are left out.
    config:
      materialized: table
      contract: {enforced: true}
      meta: {grain: [a_chunk, b_chunk], check: {pairs: [a_chunk, b_chunk]}}
    columns:
      - name: a_chunk
        data_type: varchar
        description: '{{ doc("neardup_a_chunk") }}'
      - name: b_chunk
        data_type: varchar
        description: '{{ doc("neardup_b_chunk") }}'
      - name: rung
        data_type: varchar
        description: '{{ doc("neardup_rung") }}'
      - name: score
        data_type: double
        description: '{{ doc("neardup_score") }}'
      - name: jaccard
        data_type: double
        description: '{{ doc("neardup_jaccard") }}'
      - name: cosine
        data_type: double
        description: '{{ doc("neardup_cosine") }}'

  - name: document_candidates
    description: >
      One row for each two documents that may be duplicates, because their full texts are alike or because they cover
      each other's chunks. The first way finds copies whose chunks do not line up.
    config: {meta: {grain: [a_doc_id, b_doc_id]}}
    columns:
      - *a_doc_id
      - *b_doc_id
      - *rung
      - name: jaccard
        description: The Jaccard of the full texts. Null if it is under `min_jaccard`.
      - name: sets_text_aside
        description: Whether matching by chunks would overlook some text as boilerplate.
      - name: is_compared_whole
        description: Whether the full texts also go through the diff and the rules.
      - name: is_near_copy
        description: >
          Whether they are near-identical or cover each other's chunks. Otherwise only the search for wholes found them.
      - name: is_aligned
        description: Whether the full texts are aligned word by word.

  - name: label_candidates
    description: >
      One row for each labelled pair in the corpus, scored under this run's model. It has the shape of
      `candidate_pairs`, so that labels meet the same rules as candidates.
    config: {meta: {grain: [a_chunk, b_chunk]}}
    columns:
      - name: a_chunk
        description: '{{ doc("neardup_a_passage") }}'
      - name: b_chunk
        description: '{{ doc("neardup_b_passage") }}'
      - *rung
      - *score
      - *jaccard
      - *cosine

  - name: recall_sample
    description: >
      One row for each sampled text and each true neighbour that an exact search gives it. It is the yardstick for the
      approximate search and the screen, so the sample includes texts that the screen skipped.
    config: {meta: {grain: [text_hash, other_hash]}}
    columns:
      - *text_hash
      - name: other_hash
        description: The neighbour's hash.
      - name: score
        description: Their cosine.
      - name: weight
        description: How many texts the sampled one stands for.

  - name: search_recall
    description: >
      One row for each band, with the share of its pairs that the search finds. Labels cannot see a pair that was never
      proposed, so this measures that loss separately.
    config: {meta: {grain: [band_lower]}}
    columns:
      - name: band_lower
        description: '{{ doc("neardup_band_lower") }}'
      - name: band_upper
        description: '{{ doc("neardup_band_upper") }}'
      - name: sampled_pairs
        description: >
          How many pairs of `recall_sample` are in the band, less those that are lexical or within one document.
      - name: missed_pairs
        description: How many of them the search did not propose.
      - name: estimated_pairs
        description: How many true pairs the band has, estimated from their weights.
      - name: recall
        description: The weighted share that was found. Null if the sample has none.
