summary: either could go without any reader acting differently
# With no question of its own, a definition asks the one in the setting labelling_rule.
question:
support: mutual
wording_vetoes: all
also_merges: []
keeper_order: standing
labels_passages: true
settings: {}
