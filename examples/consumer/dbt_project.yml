name: help_centre
version: "1.0.0"
profile: help_centre

flags:
  send_anonymous_usage_stats: false

vars:
  neardup_relation: published_articles
  neardup_extra_rules: [other_product]
  neardup_bands: coarse_bands
