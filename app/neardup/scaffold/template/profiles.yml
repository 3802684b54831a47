deduplication:
  target: local
  outputs:
    local:
      type: duckdb
      path: neardup-out/neardup.duckdb
      plugins:
        - module: neardup_udfs.plugin
