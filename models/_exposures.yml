exposures:
  - name: neardup_report
    label: Report
    type: dashboard
    url: report.html
    description: >
      `report.html` in the workspace: what was dropped, what is held for review and how far to trust the result. Each
      `neardup run` writes it, and `neardup report` writes it again.
    owner: {name: neardup}
    depends_on:
      - ref('neardup', 'runs')
      - ref('neardup', 'merge_explanations')
      - ref('neardup', 'verdicts')
      - ref('neardup', 'held_pairs')
      - ref('neardup', 'held_causes')
      - ref('neardup', 'label_scores')
      - ref('neardup', 'calibration_card')
      - ref('neardup', 'band_stats')
      - ref('neardup', 'cutoff_tradeoffs')
      - ref('neardup', 'residual_scores')
      - ref('neardup', 'bands')
      - ref('neardup', 'boilerplate_lines')
      - ref('neardup', 'retrieval_impact')
      - ref('neardup', 'notices')

  - name: neardup_review
    label: Review page
    type: application
    description: >
      `neardup review` asks about causes, documents and chunks, and `neardup label` about the sample. The answers
      come back in the next build, through the sources `causes`, `overrides` and `labels`.
    owner: {name: neardup}
    depends_on:
      - ref('neardup', 'held_causes')
      - ref('neardup', 'held_pairs')
      - ref('neardup', 'label_sample')
      - ref('neardup', 'labeller_agreement')

  - name: neardup_exports
    label: Exported files
    type: application
    description: >
      The files in the workspace that other systems load: `kept_documents` and `kept_chunks` in the input's format,
      `dropped.jsonl` and `changes.jsonl`. A run replaces all of them or none.
    owner: {name: neardup}
    depends_on:
      - ref('neardup', 'exports')
