models:
  - name: components
    description: >
      One row for each set of distinct chunk texts that accepted pairs connect, largest first. A large or loose one
      points to a template or to a threshold that is too low. Its similarities are over `component_pairs`, which samples
      a large component.
    config: {meta: {grain: [component_id]}}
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
    description: One row for each size of component, to show whether duplicates come in pairs or in crowds.
    config: {meta: {grain: [size]}}
    columns:
      - *size
      - name: component_count
        description: How many components have that size.
      - name: chain_count
        description: How many of those are chains.

  - name: rule_impact
    description: >
      One row for each rule, action and band, with the candidate pairs that the rule holds there. It needs no labels;
      `rule_effects` uses them to say whether the rule was right.
    config: {meta: {grain: [rule, action, band_lower]}}
    columns:
      - &rule
        name: rule
        description: '{{ doc("neardup_rule") }}'
      - name: action
        description: '{{ doc("neardup_action") }}'
      - name: band_lower
        description: '{{ doc("neardup_band_lower") }}'
      - name: pairs
        description: How many pairs the rule objects to.
      - name: pairs_by_this_rule_alone
        description: How many of them no other rule objects to.

  - name: rule_effects
    description: >
      One row for each rule in force, with what it buys and costs: both error rates with it and without it. Each pair
      takes its stratum's duplicate rate, and strata without labels are left out.
    config: {meta: {grain: [rule]}}
    columns:
      - *rule
      - name: close_pairs_held
        description: How many close pairs are counted under the rule and do not merge.
      - name: duplicate_rate
        description: The estimated share of them that are duplicates.
      - name: duplicates_held
        description: The estimated number that are.
      - name: pairs_merged_without
        description: How many more pairs would merge with the rule off.
      - name: false_merge_rate_with
        description: The false-merge rate as things are.
      - name: false_merge_rate_without
        description: The false-merge rate with the rule off.
      - name: false_miss_rate_with
        description: The false-miss rate as things are.
      - name: false_miss_rate_without
        description: The false-miss rate with the rule off.

  - name: retrieval_queries
    description: >
      The queries on which retrieval is measured, one row each: those of the setting `queries`, or else up to 50 titles,
      sampled by hash.
    config: {meta: {grain: [query]}}
    columns:
      - name: query
        description: The query's text.
      - name: origin
        description: '`given` for the user''s query, `title` for a sampled title.'

  - name: document_profile
    description: >
      One row for each document, with the measures that expectations are checked against. Flags are 0 or 1, so that a
      column's mean is a share. Write your own suite against these columns.
    config: {meta: {grain: [doc_id]}}
    columns:
      - name: doc_id
        description: '{{ doc("neardup_doc_id") }}'
      - name: source
        description: The connector or site. Two documents of one source are compared like any others.
      - name: family
        description: '{{ doc("neardup_family") }}'
      - name: scope
        description: A tenant, language or permission group that merges must stay within.
      - name: token_count
        description: The tokens in all of its chunks.
      - name: is_empty
        description: 1 if it has no chunk.
      - name: is_fragment
        description: 1 if it has text, but under `min_tokens` tokens.
      - name: has_id
        description: 1 if the input gave its id.
      - name: is_dropped
        description: 1 if this run would drop it.

  - name: current_run
    description: >
      One row that sums up this run, for the tests to compare with the last good one. It joins `runs` only if the gate
      opens.
    config: {meta: {grain: []}}
    columns:
      - name: run_id
        description: The run's number, counting good runs from 1.
      - name: started_at
        description: When it began, in UTC.
      - name: version
        description: The version of neardup.
      - name: model
        description: The model that the scores come from.
      - name: chunker
        description: The chunker's version and options.
      - name: threshold
        description: The corpus's merge threshold, if there was one.
      - name: documents
        description: How many documents there were, the reference included.
      - name: documents_dropped
        description: How many of them were dropped.
      - name: chunks
        description: How many chunks there were.
      - name: chunks_dropped
        description: How many of them were dropped, alone or with their document.
      - name: candidate_pairs
        description: How many pairs of chunks were judged.
      - name: review_pairs
        description: How many pairs of chunks were held for review, in `review_queue` or beyond it.
      - name: texts_embedded
        description: How many texts the model embedded. Those found in the cache do not count.
      - name: largest_component
        description: The most distinct texts that accepted pairs connected.
      - name: search_recall
        description: The share of pairs that the search finds, at and above the threshold or else `close_score`.
      - name: median_tokens
        description: The median length of a document.
      - name: component_sizes
        description: How many components there were of each size.
      - name: sources
        description: The document counts of the hundred largest sources.
      - name: policy_key
        description: >
          A hash of the main choices that decide what merges. The dropped share is compared only between runs that share
          it.
      - name: settings
        description: The run's settings, as JSON.

  - name: expectations
    description: >
      One row for each built-in expectation that applies to a corpus of this size and history. They catch a broken
      input, such as a lost source or a double load, before it changes what is published.
    config: {meta: {grain: [name]}}
    columns:
      - &name
        name: name
        description: The expectation's name.
      - &severity
        name: severity
        description: On failure, `error` stops publication and `warn` gives a notice.
      - &expectation
        name: expectation
        description: Its type in Great Expectations.
      - name: arguments
        description: Its arguments, as JSON.
      - &message
        name: message
        description: What a failure means, in words for the user.

  - name: expectation_results
    description: >
      One row for each built-in expectation and each of the user's, as Great Expectations judged it on
      `document_profile`. A failure does not fail this model; the test `expectations_hold` reads it.
    config: {meta: {grain: [name]}}
    columns:
      - *name
      - *severity
      - *expectation
      - name: success
        description: Whether it holds.
      - name: observed
        description: The value that was found.
      - *message

  - name: notices
    description: >
      One row for each thing that the user should know about this run and that does not stop it. The command line prints
      them.
    config: {meta: {grain: [topic, message]}}
    columns:
      - name: topic
        description: What it concerns, such as `input`, `labels` or `agreement`.
      - name: message
        description: The notice, in words for the user.

  - name: gate
    description: >
      One row, built only if every data test passes and no table that it rests on is out of date.
      All that is published depends on it, so a failed run leaves the
      last good results in place. Under `dbt run`, which skips tests, it runs their SQL itself.
    config: {meta: {grain: []}}
    columns:
      - name: is_open
        description: Always true. A shut gate is an error and not a row.
