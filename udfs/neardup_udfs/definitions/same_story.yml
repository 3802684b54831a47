summary: also versions of one piece
question: >-
  Is this the same piece, however it was edited, shortened, rewritten or scanned? Answer no when the two only share a
  subject or a template.
support: none
wording_vetoes: [too_short, cause_matters]
also_merges: [versions]
keeper_order: standing
labels_passages: false
settings:
  linkage: representative
