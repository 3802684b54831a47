models:
  - name: verdicts
    description: >
      One row for each compared pair, with its decision. The first of these that applies decides: a `never`, a standing
      objection, an approval or a label that confirms an edit, identical text, a released kind of edit, the lexical
      rung, and last the thresholds. A pair that nothing settles goes to review.
    columns:
      - name: a_chunk
        description: '{{ doc("neardup_a_passage") }}'
      - name: b_chunk
        description: '{{ doc("neardup_b_passage") }}'
      - name: level
        description: '{{ doc("neardup_pair_level") }}'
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
      - name: pair_key
        description: '{{ doc("neardup_pair_key") }}'
      - &rung
        name: rung
        description: '{{ doc("neardup_rung") }}'
      - &score
        name: score
        description: '{{ doc("neardup_score") }}'
      - name: jaccard
        description: '{{ doc("neardup_jaccard") }}'
      - name: cosine
        description: '{{ doc("neardup_cosine") }}'
      - name: threshold
        description: >
          The merge threshold for this pair: the stricter of its two families', and null if either has none.
      - name: decision
        description: >
          `merge` (accepted), `review` (waits for an answer), `exclude` (a rule forbids it) or `distinct` (it scores too
          low, or someone said so).
      - name: decided_by
        description: "What settled it: `override`, `rule`, `exact`, `edit kind`, `lexical` or `threshold`."
      - name: rule
        description: The first rule whose objection stands, with `exclude` ahead of `review`.
      - &reason
        name: reason
        description: The grounds for the decision, in words for the user.

  - name: pair_decisions
    description: >
      One row for each candidate pair, with its decision and the reason. `merge` means that the pair is accepted, and
      `groups` says whether a chunk was then dropped. The logic is in `verdicts`.
    config:
      materialized: table
      contract: {enforced: true}
    columns:
      - &typed_a_chunk
        name: a_chunk
        data_type: varchar
        description: '{{ doc("neardup_a_chunk") }}'
      - &typed_b_chunk
        name: b_chunk
        data_type: varchar
        description: '{{ doc("neardup_b_chunk") }}'
      - name: decision
        data_type: varchar
        description: >
          `merge` (accepted), `review` (waits for an answer), `exclude` (a rule forbids it) or `distinct` (it scores too
          low, or someone said so).
      - name: reason
        data_type: varchar
        description: The grounds for the decision, in words for the user.
      - name: decided_by
        data_type: varchar
        description: "What settled it: `override`, `rule`, `exact`, `edit kind`, `lexical` or `threshold`."
      - &typed_rung
        name: rung
        data_type: varchar
        description: '{{ doc("neardup_rung") }}'
      - &typed_score
        name: score
        data_type: double
        description: '{{ doc("neardup_score") }}'
      - name: threshold
        data_type: double
        description: >
          The merge threshold for this pair: the stricter of its two families', and null if either has none.

  - name: document_decisions
    description: >
      One row for each candidate pair of documents, with its decision. They merge if they are accepted whole, or if
      every chunk of each, pure boilerplate aside, has an accepted match in the other, in the same order. Anything less
      could lose the one passage that differs.
    columns:
      - *a_doc_id
      - *b_doc_id
      - name: decision
        description: "`merge`, `review`, `exclude` or `distinct`."
      - name: basis
        description: Whether the `whole` texts or the `chunks` settled it.
      - name: rung
        description: The rung of the whole pair, or of the weakest match between chunks.
      - name: score
        description: The Jaccard of the whole pair, or the score of that weakest match.
      - name: threshold
        description: The merge threshold for that weakest match, if it has one.
      - &is_approved
        name: is_approved
        description: Whether someone's approval is among the grounds.
      - *reason

  - name: accepted_pairs
    description: >
      One row for each pair of chunks or of documents whose decision is `merge`. Groups are made from these pairs and no
      others.
    columns:
      - &item_level
        name: level
        description: '{{ doc("neardup_item_level") }}'
      - name: a_id
        description: The first item's id.
      - name: b_id
        description: The second item's id.
      - *a_hash
      - *b_hash
      - *rung
      - *score
      - &accepted_pairs_jaccard
        name: jaccard
        description: The two chunks' Jaccard. Null for documents.
      - &threshold
        name: threshold
        description: The merge threshold in force, for a semantic pair.
      - *is_approved
      - *reason

  - name: text_links
    description: >
      One row for each two distinct texts with an accepted pair, at each level. Linkage, the size cap and components
      work on this graph, where identical copies count once.
    columns:
      - *item_level
      - *a_hash
      - *b_hash
      - name: score
        description: The lowest score among their accepted pairs.

  - name: oversized_texts
    description: >
      One row for each text in a crowd: a text and all that it matches, when they are more than `max_group_size`. So
      many near copies suggest a template, so they go to review and only their identical copies merge.
    columns:
      - *item_level
      - &text_hash
        name: text_hash
        description: '{{ doc("neardup_text_hash") }}'
      - name: group_size
        description: How many distinct texts its largest crowd has.

  - name: component_members
    description: >
      One row for each distinct chunk text that has an accepted link, with the component that those links connect it to.
      A component is what would merge if likeness were transitive, so it serves alarms and is not a group.
    columns:
      - &component_id
        name: component_id
        description: '{{ doc("neardup_component_id") }}'
      - *text_hash
      - name: size
        description: How many distinct texts the component has.

  - name: component_pairs
    description: >
      One row for each two texts of a component, linked or not, to show how far apart its ends are. It covers 40 texts
      of each component, or up to `max_component` under the `split` linkage.
    columns:
      - *component_id
      - *a_hash
      - *b_hash
      - *score

  - name: document_groups
    description: >
      One row for each document in a group of duplicates. Each group has one keeper, and every other member was accepted
      against it. A document with no duplicate is not here.
    config:
      materialized: table
      contract: {enforced: true}
    columns:
      - &typed_group_id
        name: group_id
        data_type: varchar
        description: '{{ doc("neardup_group_id") }}'
      - name: doc_id
        data_type: varchar
        description: '{{ doc("neardup_doc_id") }}'
      - &typed_is_canonical
        name: is_canonical
        data_type: boolean
        description: True for the group's keeper. The other members are dropped.

  - name: chunk_offers
    description: >
      One row for each chunk and each chunk that may be kept in its place. It makes the two levels agree: a chunk of a
      dropped document keeps nothing, and a chunk that stands in for one gives way only to a keeper that matches both.
    columns:
      - name: keeper_id
        description: The chunk that would be kept.
      - name: member_id
        description: The chunk that would be dropped.
      - name: keeper_rank
        description: The keeper's rank in `ranked_chunks`.
      - name: member_rank
        description: The member's rank there.
      - *score

  - name: groups
    description: >
      One row for each chunk in a group of duplicates, under the setting `linkage`. Every dropped chunk was accepted
      against its own keeper, so a chain of small changes never becomes one group. No group holds an excluded pair or
      two chunks of one document.
    config:
      materialized: table
      contract: {enforced: true}
    columns:
      - *typed_group_id
      - name: chunk_id
        data_type: varchar
        description: '{{ doc("neardup_chunk_id") }}'
      - *typed_is_canonical

  - name: item_fates
    description: >
      One row for each document and each chunk, with what this run proposes for it and on what evidence. Once the gate
      opens, the ledger and every output are read from here.
    columns:
      - *item_level
      - name: item_id
        description: '{{ doc("neardup_item_id") }}'
      - name: doc_id
        description: '{{ doc("neardup_doc_id") }}'
      - *text_hash
      - name: fate
        description: "`kept`, `dropped`, or for a chunk of a dropped document, `dropped with document`."
      - name: group_id
        description: '{{ doc("neardup_group_id") }}'
      - name: canonical_id
        description: '{{ doc("neardup_canonical_id") }}'
      - name: canonical_doc_id
        description: The document that holds the keeper, or that is kept in place of this item's document.
      - name: kept_since
        description: '{{ doc("neardup_kept_since") }}'
      - *rung
      - *score
      - *accepted_pairs_jaccard
      - *threshold
      - name: reason
        description: Why the item was accepted against its keeper.

  - name: document_overlap
    description: >
      One row for each two kept documents with an accepted pair of chunks. Excerpts and partial copies are reported
      here, and both documents stay.
    columns:
      - *a_doc_id
      - *b_doc_id
      - name: shared_chunks
        description: How many chunks have a match, on the side with fewer.
      - name: a_share
        description: The share of the first document's tokens that are in matched chunks.
      - name: b_share
        description: The same for the second document.
      - name: relation
        description: "`partial overlap`, or which of the two contains the other."

  - name: review_queue
    description: >
      One row for each pair of kept chunks that waits for an answer, up to `review_limit`. Copies of two texts are asked
      about once. The likeliest pairs come first, and those of two documents stay together. Answer them with `neardup
      label --mode review`.
    config:
      materialized: table
      contract: {enforced: true}
    columns:
      - *typed_a_chunk
      - *typed_b_chunk
      - name: reason
        data_type: varchar
        description: Why the pair needs an answer.
      - name: place
        data_type: bigint
        description: Its place in the queue, from 1.
      - name: a_doc_id
        data_type: varchar
        description: '{{ doc("neardup_a_doc_id") }}'
      - name: b_doc_id
        data_type: varchar
        description: '{{ doc("neardup_b_doc_id") }}'
      - *typed_rung
      - *typed_score
      - name: pairs_left_out
        data_type: bigint
        description: How many waiting pairs did not fit in the queue. Every row has the same number.
