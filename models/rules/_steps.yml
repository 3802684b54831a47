models:
  - name: first_objections
    description: >
      One row for each pair and each built-in rule that objects to it on `pair_evidence` alone. These come first, so
      that no costly test is spent on a pair that they settle.
    config: {meta: {grain: [pair_id, rule]}}
    columns:
      - name: pair_id
        description: '{{ doc("neardup_pair_id") }}'
      - name: a_chunk
        description: '{{ doc("neardup_a_passage") }}'
      - name: b_chunk
        description: '{{ doc("neardup_b_passage") }}'
      - name: rule
        description: '{{ doc("neardup_rule") }}'
      - name: is_about_place
        description: '{{ doc("neardup_is_about_place") }}'
      - name: holds_for_copies
        description: '{{ doc("neardup_holds_for_copies") }}'
      - name: is_sampled_by_kind
        description: '{{ doc("neardup_is_sampled_by_kind") }}'
      - name: holds_for_excerpts
        description: Whether the rule also holds an excerpt.
      - name: rule_number
        description: The rule's place among those in force.
      - name: action
        description: '{{ doc("neardup_action") }}'
      - name: reason
        description: Why the rule objects, in words for the user.

  - name: unopposed_rewrites
    description: One row for each pair in other wording to which no rule but the verifier's objects.
    config: {meta: {grain: [pair_id]}}
