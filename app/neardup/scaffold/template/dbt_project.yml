name: deduplication
version: "1.0.0"
profile: deduplication

flags:
  send_anonymous_usage_stats: false

vars:
  # Files, folders or globs. For a model of this project, set neardup_relation to its name instead.
  neardup_input: [data/documents.jsonl]
  # Each rule of your own is a SQL file in models/rules, named here.
  neardup_extra_rules: [draft_title]
  # Save a filled-in `neardup sample` as seeds/my_labels.csv.
  neardup_labels: [my_labels]
  neardup_overrides: [my_overrides]

seeds:
  deduplication:
    my_labels:
      +column_types: {a_doc_id: varchar, b_doc_id: varchar, a_text: varchar, b_text: varchar, is_duplicate: varchar}
    my_overrides:
      +column_types: {a_doc_id: varchar, b_doc_id: varchar, a_text: varchar, b_text: varchar, verdict: varchar}
