models:
  - name: standing_objections
    description: >
      One row for each objection that still holds. Labels can release a kind of small edit, and a duplicate label
      answers a `review` of a lexical pair. An approval answers any `review` and the built-in rules about wording, but
      not those about where a passage stands, nor an `exclude` from a rule of your own.
    config: {meta: {grain: [a_chunk, b_chunk, rule]}}
    columns:
      - &a_chunk
        name: a_chunk
        description: '{{ doc("neardup_a_passage") }}'
      - &b_chunk
        name: b_chunk
        description: '{{ doc("neardup_b_passage") }}'
      - name: rule
        description: '{{ doc("neardup_rule") }}'
      - name: rule_number
        description: The rule's place among those in force.
      - name: action
        description: '{{ doc("neardup_action") }}'
      - name: reason
        description: Why the rule objects, in words for the user.
      - &level
        name: level
        description: '{{ doc("neardup_pair_level") }}'
      - name: is_about_place
        description: '{{ doc("neardup_is_about_place") }}'
      - name: holds_for_copies
        description: '{{ doc("neardup_holds_for_copies") }}'
      - name: is_sampled_by_kind
        description: '{{ doc("neardup_is_sampled_by_kind") }}'

  - name: answered_documents
    description: >
      One row for each candidate pair of documents that an answer in review decides, whatever their chunks say. An
      answer holds for the two documents while their texts stay the same, and for copies of them. Only a rule about
      place, or a no to their texts or to passages that match each other best, outranks an approval.
    config: {meta: {grain: [a_doc_id, b_doc_id]}}
    columns:
      - name: a_doc_id
        description: '{{ doc("neardup_a_doc_id") }}'
      - name: b_doc_id
        description: '{{ doc("neardup_b_doc_id") }}'
      - name: decision
        description: >
          `merge` or `exclude`.
      - name: is_marked_apart
        description: Whether any answer was no. Then the passages in which the two differ stay apart too.
      - name: reason
        description: Who answered and when, or what outranks the approval.
      - name: rung
        description: '{{ doc("neardup_rung") }}'
      - name: jaccard
        description: '{{ doc("neardup_jaccard") }}'

  - name: excluded_pairs
    description: >
      One row for each candidate pair and each rule whose objection to it stands, so a pair may be here several times.
      Look here to learn why two chunks did not merge.
    config: {materialized: table, contract: {enforced: true}, meta: {grain: [a_chunk, b_chunk, rule]}}
    columns:
      - &excluded_pairs_a_chunk
        name: a_chunk
        data_type: varchar
        description: '{{ doc("neardup_a_chunk") }}'
      - &excluded_pairs_b_chunk
        name: b_chunk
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

  - name: verdicts
    description: >
      One row for each compared pair, with its decision. The first of these that applies decides: a `never`, a standing
      objection, an approval or a label that confirms an edit, identical text, a released kind of edit, the lexical
      rung, and last the thresholds. A pair that nothing settles goes to review.
    config: {meta: {grain: [a_chunk, b_chunk]}}
    columns:
      - *a_chunk
      - *b_chunk
      - *level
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
        description: >
          What settled it: `override`, `rule`, `documents` (a no about the two documents), `exact`, `edit kind`,
          `lexical` or `threshold`.
      - name: rule
        description: The first rule whose objection stands, with `exclude` ahead of `review`.
      - &reason
        name: reason
        description: The grounds for the decision, in words for the user.

  - name: pair_decisions
    description: >
      One row for each candidate pair, with its decision and the reason. `merge` means that the pair is accepted, and
      `groups` says whether a chunk was then dropped. The logic is in `verdicts`.
    config: {materialized: table, contract: {enforced: true}, meta: {grain: [a_chunk, b_chunk]}}
    columns:
      - *excluded_pairs_a_chunk
      - *excluded_pairs_b_chunk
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
        description: >
          What settled it: `override`, `rule`, `documents` (a no about the two documents), `exact`, `edit kind`,
          `lexical` or `threshold`.
      - &pair_decisions_rung
        name: rung
        data_type: varchar
        description: '{{ doc("neardup_rung") }}'
      - &pair_decisions_score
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
    config: {meta: {grain: [a_doc_id, b_doc_id], check: {by: a_doc_id, pairs: [a_doc_id, b_doc_id]}}}
    columns:
      - *a_doc_id
      - *b_doc_id
      - name: decision
        description: '`merge`, `review`, `exclude` or `distinct`.'
      - name: basis
        description: Whether an `answer` in review, the `whole` texts or the `chunks` settled it.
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
      - name: keeper_id
        description: The fuller document, where only that one may be kept.

  - name: accepted_pairs
    description: >
      One row for each pair of chunks or of documents whose decision is `merge`. Groups are made from these pairs and no
      others.
    config: {meta: {grain: [level, a_id, b_id]}}
    columns:
      - &accepted_pairs_level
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
      - &jaccard
        name: jaccard
        description: The two chunks' Jaccard. Null for documents.
      - &threshold
        name: threshold
        description: The merge threshold in force, for a semantic pair.
      - *is_approved
      - *reason
      - name: keeper_id
        description: The fuller document, where only that one may be kept.

  - name: text_links
    description: >
      One row for each two distinct texts with an accepted pair, at each level. Linkage, the size cap and components
      work on this graph, where identical copies count once.
    config: {meta: {grain: [level, a_hash, b_hash]}}
    columns:
      - *accepted_pairs_level
      - *a_hash
      - *b_hash
      - name: score
        description: The lowest score among their accepted pairs.

  - name: oversized_texts
    description: >
      One row for each text in a crowd: a text and all that it matches, when they are more than `max_group_size`. So
      many near copies suggest a template, so they go to review and only their identical copies merge.
    config: {meta: {grain: [level, text_hash], check: {by: text_hash}}}
    columns:
      - *accepted_pairs_level
      - &text_hash
        name: text_hash
        description: '{{ doc("neardup_text_hash") }}'
      - name: group_size
        description: How many distinct texts its largest crowd has.

  - name: document_groups
    description: >
      One row for each document in a group of duplicates. Each group has one keeper, and every other member was accepted
      against it. A document with no duplicate is not here.
    config: {materialized: table, contract: {enforced: true}, meta: {grain: [doc_id]}}
    columns:
      - &group_id
        name: group_id
        data_type: varchar
        description: '{{ doc("neardup_group_id") }}'
      - name: doc_id
        data_type: varchar
        description: '{{ doc("neardup_doc_id") }}'
      - &is_canonical
        name: is_canonical
        data_type: boolean
        description: True for the group's keeper. The other members are dropped.

  - name: component_members
    description: >
      One row for each distinct chunk text that has an accepted link, with the component that those links connect it to.
      A component is what would merge if likeness were transitive, so it serves alarms and is not a group.
    config: {meta: {grain: [text_hash]}}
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
    config: {meta: {grain: [a_hash, b_hash]}}
    columns:
      - *component_id
      - *a_hash
      - *b_hash
      - *score

  - name: groups
    description: >
      One row for each chunk in a group of duplicates, under the setting `linkage`. Every dropped chunk was accepted
      against its own keeper, so a chain of small changes never becomes one group. No group holds an excluded pair or
      two chunks of one document.
    config: {materialized: table, contract: {enforced: true}, meta: {grain: [chunk_id]}}
    columns:
      - *group_id
      - name: chunk_id
        data_type: varchar
        description: '{{ doc("neardup_chunk_id") }}'
      - *is_canonical

  - name: item_fates
    description: >
      One row for each document and each chunk, with what this run proposes for it and on what evidence. Once the gate
      opens, the ledger and every output are read from here.
    config: {meta: {grain: [level, item_id]}}
    columns:
      - *accepted_pairs_level
      - name: item_id
        description: '{{ doc("neardup_item_id") }}'
      - name: doc_id
        description: '{{ doc("neardup_doc_id") }}'
      - *text_hash
      - name: fate
        description: '`kept`, `dropped`, or for a chunk of a dropped document, `dropped with document`.'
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
      - *jaccard
      - *threshold
      - name: reason
        description: Why the item was accepted against its keeper.

  - name: document_overlap
    description: >
      One row for each two kept documents with an accepted pair of chunks. Excerpts and partial copies are reported
      here, and both documents stay.
    config: {meta: {grain: [a_doc_id, b_doc_id]}}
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
        description: '`partial overlap`, or which of the two contains the other.'

  - name: review_queue
    description: >
      One row for each pair of kept chunks that waits for an answer, up to `review_limit`. Copies of two texts are asked
      about once. The likeliest pairs come first, and those of two documents stay together. It is the chunks of
      `held_pairs`. Answer them with `neardup review`.
    config: {materialized: table, contract: {enforced: true}, meta: {grain: [a_chunk, b_chunk]}}
    columns:
      - *excluded_pairs_a_chunk
      - *excluded_pairs_b_chunk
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
      - *pair_decisions_rung
      - *pair_decisions_score
      - name: pairs_left_out
        data_type: bigint
        description: How many waiting pairs did not fit in the queue. Every row has the same number.

  - name: document_offers
    description: One row for each accepted pair of documents, with the better keeper first, and what grouping made of it.
    config: {meta: {grain: [keeper_id, member_id]}}
    columns: &offer_columns
      - &keeper_id
        name: keeper_id
        description: The item that would be kept.
      - &member_id
        name: member_id
        description: The item that would be dropped.
      - name: keeper_rank
        description: The keeper's place in the keeper order.
      - name: member_rank
        description: The member's place there.
      - *score
      - &refusal
        name: refusal
        description: >
          What kept the member out of the keeper's group: `reference`, `group size`, `keeper dropped`, `other group`,
          `same document`, `conflict`, `linkage`, `stand-in`, `split`, `direction` or `patchwork`. Null if it joined.
      - &obstacle_id
        name: obstacle_id
        description: The third item that caused the refusal, if one did.

  - name: chunk_offers
    description: >
      One row for each accepted pair of chunks, with the better keeper first, and what grouping made of it. It makes the
      two levels agree: a chunk of a dropped document keeps nothing, and a chunk that stands in for one gives way only
      to a keeper that matches both.
    config: {meta: {grain: [keeper_id, member_id]}}
    columns: *offer_columns

  - name: refusals
    description: >
      One row for each accepted pair in which the better keeper did not take the other, and why. `neardup explain A B`
      reads it. Both items may still be members of a third item's group.
    config: {meta: {grain: [level, keeper_id, member_id]}}
    columns:
      - name: level
        description: "`document` or `chunk`."
      - *keeper_id
      - *member_id
      - *refusal
      - *obstacle_id
      - name: reason
        description: The refusal in words.

  - name: held_pairs
    description: >
      One row for each pair of kept documents or kept chunks that waits for an answer. Copies of two texts appear once.
      `neardup review` asks about these, after the causes in `held_causes`.
    config: {meta: {grain: [level, a_id, b_id]}}
    columns:
      - name: level
        description: >
          `document` or `chunk`.
      - name: a_id
        description: The document or chunk that an approval keeps, unless the other is chosen.
      - name: b_id
        description: The one that an approval drops.
      - name: a_doc_id
        description: The document of `a_id`.
      - name: b_doc_id
        description: The document of `b_id`.
      - name: place
        description: Its place among the pairs of its level, from 1. The likeliest come first.
      - name: is_asked
        description: >
          False for two chunks that are distant, or whose documents are held too or kept apart by an answer about a cause.
      - name: is_distant
        description: >
          True for two chunks in other wording that score under `close_score` and any review threshold, when each has a
          closer match among the kept chunks.
      - name: is_keeper_fixed
        description: Whether `a_id` is in the reference, so that it cannot be the one to go.
      - name: obstacle_id
        description: >
          A copy of the document `a_id` that was marked apart from `b_id`, so that an approval would drop nothing.
      - name: rung
        description: '{{ doc("neardup_rung") }}'
      - name: score
        description: '{{ doc("neardup_score") }}'
      - name: reason
        description: Why the pair needs an answer.
      - name: causes
        description: >
          The names of each kind of unexcused difference that it has: the `cause`, and then the other phrases that match
          it. Over 20 are named by their kinds alone, and over 20 kinds are not listed.
      - name: needs_own_answer
        description: Whether something else holds it too, so that excusing every difference would not release it.

  - name: held_causes
    description: >
      One row for each cause that holds several pairs, those that settle most first. One answer about it holds for all
      of them, in later runs too.
    config: {meta: {grain: [cause], check: frozen}}
    columns:
      - name: cause
        description: The phrase that names the difference.
      - name: place
        description: Its place in the order of asking, from 1.
      - name: pairs
        description: How many of the asked `held_pairs` have it.
      - name: examples
        description: A few of its differences, from different pairs, with the words around them.
      - name: holdings
        description: >
          Its pairs, gathered by level, by their set of asked causes, and by whether anything else holds them: the
          `place` of each, and a hash of the item that it could drop. From these the page says what an answer would drop.
