models:
  - name: accepted_pairs
    description: >
      One row for each pair of chunks or of documents whose decision is `merge`. Groups are made from these pairs and no
      others.
    config: {meta: {grain: [pair_id]}}

  - name: text_links
    description: >
      One row for each two distinct texts with an accepted pair that needs no answer, at each level. Linkage, the size cap
      and components work on this graph, where identical copies count once.
    config: {meta: {grain: [level, a_hash, b_hash]}}

  - name: component_members
    description: >
      One row for each distinct chunk text that has an accepted link, with the component that those links connect it to.
      A component is what would merge if likeness were transitive, so it serves alarms and is not a group.
    config: {meta: {grain: [text_hash]}}

  - name: oversized_texts
    description: >
      One row for each text in a crowd: a text and all that it matches, when they are more than `max_group_size`. So
      many near copies suggest a template, so they are held for review and only their identical copies merge.
    config: {meta: {grain: [level, text_hash], check: {by: text_hash}}}
    columns:
      - name: level
        description: '{{ doc("neardup_item_level") }}'
      - name: text_hash
        description: '{{ doc("neardup_text_hash") }}'
      - name: group_size
        description: How many distinct texts its largest crowd has.

  - name: document_offers
    description: >
      One row for each accepted pair of documents, with the better keeper first, and what grouping made of it.
    config: {meta: {grain: [keeper_id, member_id]}}
    columns:
      - name: keeper_id
        description: The item that would be kept.
      - name: member_id
        description: The item that would be dropped.
      - name: keeper_rank
        description: The keeper's place in the keeper order.
      - name: member_rank
        description: The member's place there.
      - name: score
        description: '{{ doc("neardup_score") }}'
      - name: refusal
        description: >
          What kept the member out of the keeper's group: `reference`, `group size`, `keeper dropped`, `other group`,
          `same document`, `conflict`, `linkage`, `stand-in`, `split`, `direction`, `patchwork` or `together`.
          Null if it joined.
      - name: obstacle_id
        description: The third item that caused the refusal, if one did.
      - name: dropped_id
        description: The side that it dropped, if it was taken. An answer may drop the better keeper.
      - name: canonical_id
        description: The keeper of the group that the two ended in.
      - name: answer_id
        description: The answer that the pair rests on, if it rests on one.

  - name: document_groups
    description: >
      One row for each document in a group of duplicates. Each group has one keeper, and every other member was accepted
      against it, or joined it through answers. A document with no duplicate is not here.
    config: {materialized: table, contract: {enforced: true}, meta: {grain: [doc_id]}}
    columns:
      - name: group_id
        data_type: varchar
        description: '{{ doc("neardup_group_id") }}'
      - name: doc_id
        data_type: varchar
        description: '{{ doc("neardup_doc_id") }}'
      - name: is_canonical
        data_type: boolean
        description: True for the group's keeper. The other members are dropped.

  - name: chunk_offers
    description: >
      One row for each accepted pair of chunks, with the better keeper first, and what grouping made of it. It makes the
      two levels agree: a chunk of a dropped document keeps nothing, and a chunk that stands in for one gives way only
      to a keeper that matches both.
    config: {meta: {grain: [keeper_id, member_id]}}
    columns:
      - name: keeper_id
        description: The item that would be kept.
      - name: member_id
        description: The item that would be dropped.
      - name: keeper_rank
        description: The keeper's place in the keeper order.
      - name: member_rank
        description: The member's place there.
      - name: score
        description: '{{ doc("neardup_score") }}'
      - name: refusal
        description: >
          What kept the member out of the keeper's group: `reference`, `group size`, `keeper dropped`, `other group`,
          `same document`, `conflict`, `linkage`, `stand-in`, `split`, `direction`, `patchwork` or `together`.
          Null if it joined.
      - name: obstacle_id
        description: The third item that caused the refusal, if one did.
      - name: dropped_id
        description: The side that it dropped, if it was taken. An answer may drop the better keeper.
      - name: canonical_id
        description: The keeper of the group that the two ended in.
      - name: answer_id
        description: The answer that the pair rests on, if it rests on one.

  - name: groups
    description: >
      One row for each chunk in a group of duplicates, under the setting `linkage`. Every dropped chunk was accepted
      against its own keeper or joined it through answers, so scores alone never make a chain of small changes one
      group. No group holds an excluded pair or two chunks of one document.
    config: {materialized: table, contract: {enforced: true}, meta: {grain: [chunk_id]}}
    columns:
      - name: group_id
        data_type: varchar
        description: '{{ doc("neardup_group_id") }}'
      - name: chunk_id
        data_type: varchar
        description: '{{ doc("neardup_chunk_id") }}'
      - name: is_canonical
        data_type: boolean
        description: True for the group's keeper. The other members are dropped.

  - name: refusals
    description: >
      One row for each accepted pair in which the better keeper did not take the other, and why. `neardup explain A B`
      reads it. Both items may still be members of a third item's group.
    config: {meta: {grain: [level, keeper_id, member_id]}}
    columns:
      - name: level
        description: >
          `document` or `chunk`.
      - name: keeper_id
        description: The item that would be kept.
      - name: member_id
        description: The item that would be dropped.
      - name: refusal
        description: >
          What kept the member out of the keeper's group: `reference`, `group size`, `keeper dropped`, `other group`,
          `same document`, `conflict`, `linkage`, `stand-in`, `split`, `direction`, `patchwork` or `together`.
          Null if it joined.
      - name: obstacle_id
        description: The third item that caused the refusal, if one did.
      - name: reason
        description: The refusal in words.

  - name: item_fates
    description: >
      One row for each document and each chunk, with what this run proposes for it and on what evidence. Once the gate
      opens, the ledger and every output are read from here.
    config: {meta: {grain: [level, item_id]}}
    columns:
      - name: level
        description: '{{ doc("neardup_item_level") }}'
      - name: item_id
        description: '{{ doc("neardup_item_id") }}'
      - name: doc_id
        description: '{{ doc("neardup_doc_id") }}'
      - name: text_hash
        description: '{{ doc("neardup_text_hash") }}'
      - name: fate
        description: >
          `kept`, `dropped`, or for a chunk of a dropped document, `dropped with document`.
      - name: group_id
        description: '{{ doc("neardup_group_id") }}'
      - name: canonical_id
        description: '{{ doc("neardup_canonical_id") }}'
      - name: canonical_doc_id
        description: The document that holds the keeper, or that is kept in place of this item's document.
      - name: kept_since
        description: '{{ doc("neardup_kept_since") }}'
      - name: rung
        description: '{{ doc("neardup_rung") }}'
      - name: score
        description: '{{ doc("neardup_score") }}'
      - name: jaccard
        description: The two chunks' Jaccard. Null for documents.
      - name: threshold
        description: The merge threshold in force, for a semantic pair.
      - name: reason
        description: Why the item was accepted against `match_id`.
      - name: match_id
        description: The item that it was accepted against. That is its keeper, unless answers have joined groups.
      - name: answer_id
        description: The `sequence` in `answers` of the answer that drops it, if one does.

  - name: document_overlap
    description: >
      One row for each two kept documents with an accepted pair of chunks. Excerpts and partial copies are reported
      here, and both documents stay.
    config: {meta: {grain: [a_doc_id, b_doc_id]}}
    columns:
      - name: a_doc_id
        description: '{{ doc("neardup_a_doc_id") }}'
      - name: b_doc_id
        description: '{{ doc("neardup_b_doc_id") }}'
      - name: shared_chunks
        description: How many chunks have a match, on the side with fewer.
      - name: a_share
        description: The share of the first document's tokens that are in matched chunks.
      - name: b_share
        description: The same for the second document.
      - name: relation
        description: >
          `partial overlap`, or which of the two contains the other.
