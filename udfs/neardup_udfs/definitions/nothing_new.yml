summary: also excerpts and truncated copies
question: >-
  Having read the longer text, would you learn nothing new from the shorter? Answer yes when the longer says everything
  that the shorter does, in any words. Answer no when the shorter has a fact, a figure or an instruction of its own,
  when the two disagree, or when they only share a subject.
support: keeper
wording_vetoes: all
also_merges: [excerpts]
keeper_order: fuller
labels_passages: false
settings:
  linkage: representative
