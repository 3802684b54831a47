models:
  - name: bands
    description: >
      One row for each score band, with both edges. Rates are estimated band by band, and a calibrated threshold is
      always a lower edge. A threshold pinned under every band adds one.
    config: {meta: {grain: [band_lower]}}
    columns:
      - name: band_lower
        description: '{{ doc("neardup_band_lower") }}'
      - name: band_upper
        description: '{{ doc("neardup_band_upper") }}'
      - name: sample_size
        description: How many of the band's pairs the first round of labelling draws.
