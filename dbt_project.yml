name: neardup
version: "0.3.0"
profile: neardup
require-dbt-version: [">=1.11.0", "<1.12.0"]

test-paths: [tests/data]
# The front page of any package would become that of the project around it, so it is left out there.
docs-paths: "{{ (['models'] + (['docs/overview'] if target.profile_name == 'neardup' else [])) | as_native }}"
clean-targets: [target, logs]

flags:
  send_anonymous_usage_stats: false

on-run-start:
  - "{{ neardup.start_build() }}"
on-run-end:
  - "{{ neardup.finish_build(results) }}"

# As a package, neardup keeps to a schema of its own.
models:
  neardup:
    +materialized: neardup_table
    +schema: "{{ (none if target.profile_name == 'neardup' else 'neardup') | as_native }}"
    staging: {+docs: {node_color: "#3F51B5"}}
    corpus: {+docs: {node_color: "#8A8F98"}}
    candidates: {+docs: {node_color: "#3D8BF2"}}
    evidence: {+docs: {node_color: "#16A085"}}
    rules:
      +docs: {node_color: "#D9502E"}
      excuses: {+materialized: ephemeral}
    calibration: {+docs: {node_color: "#9B63D6"}}
    grouping: {+docs: {node_color: "#C28500"}}
    audit: {+docs: {node_color: "#D6458F"}}
    publish: {+docs: {node_color: "#4C9F28"}}

seeds:
  neardup:
    # The fast loader pastes the project's path into SQL, and fails on a quote in it.
    +fast: false
    +schema: "{{ (none if target.profile_name == 'neardup' else 'neardup') | as_native }}"

# They test neardup's own SQL, which a project that uses the package has not changed.
unit_tests:
  neardup:
    +enabled: "{{ (target.profile_name == 'neardup') | as_bool }}"

vars:
  # The one home of every default. To change a setting, set the var `neardup_<name>`. See docs/settings.md.
  neardup_defaults:
    # Input
    input: []
    reference: []
    relation:
    id_column:
    text_column: []
    bookkeeping: [
      "*_id", "*_ids", "id_*", "*_uid", "*_uuid", "*_guid", pk, "*_key", "!answer_key", "*_slug", "*_hash",
      "*_checksum", "*_etag", "*_index", "index_level_*", "*_idx", "unnamed_*", "n", nr, seq, position, row,
      row_number, line_number, page, page_number, "*_offset", start, end, "*_url", "*_uri", "*_link", "*_permalink",
      "*_href", "*_path", "*_file", "file_*", "*_filename", "*_filepath", "*_folder", format, mime_type, content_type,
      "*_encoding", version, revision, "*_at", "*_date", "date_*", "*_datetime", "*_timestamp", time, ts, "*_created",
      "created_*", "*_updated", "updated_*", "*_modified", "modified_*", published, token_count, word_count,
      char_count, num_tokens, n_tokens, language_score, quality_score, "*_vector", "*_embedding", dump, shard, split,
      fold, "*_cluster", "cluster_*", "duplicate_*", "truth_*", priority, original_record
    ]
    encoding:
    ocr: false
    ocr_languages: eng
    workspace:
    # What a duplicate is. A definition may change other defaults: see docs/definitions.md.
    definition: same_facts
    # Model and chunks
    quick: false
    model: sentence-transformers/all-MiniLM-L6-v2
    prefix:
    vector_model:
    chunk_tokens:
    overlap: 0
    strip_boilerplate: false
    boilerplate_share: 0.05
    boilerplate_min_documents: 5
    # Search
    min_jaccard: 0.8
    neighbours: 20
    max_neighbours: 200
    close_score: 0.9
    screen: auto
    screen_from_texts: 5000
    screen_cutoff: 0.91
    whole_search: auto
    # Rules
    rules:
      - same_document
      - other_scope
      - stream_neighbours
      - stand_in_text
      - too_short
      - figures_differ
      - negation_differs
      - subject_differs
      - templated_sibling
      - thin_residual
      - unread_differs
      - columns_differ
      - titles_differ
      - cause_matters
      - small_edit
      - unsupported_sentence
    extra_rules: []
    skip_rules: []
    excuses:
      - typography
      - markup
      - spacing
      - line_end
      - heading_case
      - closing_punctuation
      - respelt_figure
      - raised_text
      - contraction
      - link_target
      - table_notation
      - page_furniture
      - copyright_notice
      - not_in_format
      - title_line
      - site_footer
      - built_from_source
      - harmless_cause
    extra_excuses: []
    skip_excuses: []
    min_tokens: 25
    max_score_drop: 0.05
    verifier_model: MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli
    min_entailment: 0.993
    stream_distance: 3
    # Calibration
    extra_signals: []
    skip_signals: []
    threshold:
    threshold_model:
    threshold_chunker:
    labels: [neardup_labels]
    overrides: [neardup_overrides]
    bands: neardup_bands
    labelling_rule: neardup_labelling_rule
    merge_tolerance: 0.02
    merge_ceiling: 0.1
    review_tolerance: 0.5
    min_band_rate: 0.8
    merge_labelled: false
    edit_labels: 30
    rule_labels: 10
    round_labels: 200
    sample_by_family: false
    family_min_labels: 50
    # Groups
    keep:
    linkage: complete
    split_floor: 0.85
    max_group_size: 50
    review_limit: 1000
    # Gates
    min_kappa: 0.7
    min_search_recall: 0.8
    max_component: 1000
    accept_changes: false
    expectations:
    # Outputs
    queries:
    compare_models: []
    # Resources
    threads:
    memory_limit: 2GB
    spill_limit: 20GB
    time_budget:
    ray_address:
