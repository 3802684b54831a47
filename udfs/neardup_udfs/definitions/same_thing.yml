summary: also short records with the same words
question: >-
  Do both name one and the same product, work, question or problem? Answer no for another model, size, colour or
  publication, and for a question that needs another answer.
support: none
wording_vetoes: [too_short, cause_matters]
also_merges: [same_words]
keeper_order: standing
labels_passages: false
settings:
  linkage: representative
  min_tokens: 0
  # Records are short, so all are embedded: the screen would skip those that share few words.
  screen: false
  # Look-alikes are common and labels on them are noisy, so allow a little more error.
  merge_tolerance: 0.03
