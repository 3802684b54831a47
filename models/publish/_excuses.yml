models:
  - name: merge_excuses
    description: One row for each accepted pair that rests on excuses, with an example of each.
    config: {meta: {grain: [pair_id]}}
