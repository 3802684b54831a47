models:
  - name: protected_tokens
    description: |
      One row for each difference of each alignment, with the protected token that it changes or touches: a figure,
      unit, sign, code, identifier or address. Such a token changes only by proof, so `judged_differences` refuses a
      systematic excuse there, and a yes to a kind of difference does not cover it. The other columns are those of
      `differences`.

      **Example.** The dash of `BBB-`, the space in `– 20 °C`, the stop in `Welcome2024.`

      **Limit.** Marks that enclose a token, such as emphasis, leave it as it is, except in an assignment.
    config: {materialized: ephemeral, meta: {grain: [diff_key, difference_number]}}
    columns:
      - name: diff_key
        description: Names the alignment.
      - name: difference_number
        description: '{{ doc("neardup_difference_difference_number") }}'
      - name: protected_token
        description: '{{ doc("neardup_difference_protected_token") }}'
