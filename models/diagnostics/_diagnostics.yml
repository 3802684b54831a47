models:
  - name: components
    description: >
      One row for each set of distinct chunk texts that accepted pairs connect, largest first. A large or loose one
      points to a template or to a threshold that is too low. Its similarities are over `component_pairs`, which samples
      a large component.
    columns:
      - name: component_id
        description: '{{ doc("neardup_component_id") }}'
      - &size
        name: size
        description: How many distinct texts the component has.
      - name: example_chunk
        description: A chunk to read, to see what the component is about.
      - name: min_similarity
        description: The score of its two least alike texts.
      - name: mean_similarity
        description: The mean score of any two of its texts.
      - name: weakest_link
        description: The lowest score of an accepted pair in it.
      - name: accepted_share
        description: The share of its pairs that are accepted.
      - name: is_chain
        description: >
          Whether two of its texts are less alike than its weakest link, as in a series where each text resembles only
          the last.

  - name: component_sizes
    description: >
      One row for each size of component, to show whether duplicates come in pairs or in crowds.
    columns:
      - *size
      - name: component_count
        description: How many components have that size.
      - name: chain_count
        description: How many of those are chains.

  - name: percolation
    description: >
      One row for each band edge, with the largest component that merging every pair from that score up would make. A
      sudden rise marks the score under which unrelated texts join up.
    columns:
      - name: cutoff
        description: The band edge.
      - name: largest_before_rules
        description: The largest component, in distinct texts, with every candidate pair.
      - name: largest_after_rules
        description: The same, without the pairs that a rule objects to.

  - name: rule_impact
    description: >
      One row for each rule, action and band, with the candidate pairs that the rule holds there. It needs no labels;
      `rule_effects` uses them to say whether the rule was right.
    columns:
      - name: rule
        description: '{{ doc("neardup_rule") }}'
      - name: action
        description: '{{ doc("neardup_action") }}'
      - name: band_lower
        description: '{{ doc("neardup_band_lower") }}'
      - name: pairs
        description: How many pairs the rule objects to.
      - name: pairs_by_this_rule_alone
        description: How many of them no other rule objects to.

  - name: notices
    description: >
      One row for each thing that the user should know about this run and that does not stop it. The command line prints
      them.
    columns:
      - name: topic
        description: What it concerns, such as `input`, `labels` or `agreement`.
      - name: message
        description: The notice, in words for the user.
