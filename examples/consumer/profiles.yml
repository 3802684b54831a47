help_centre:
  target: local
  outputs:
    local:
      type: duckdb
      path: neardup-out/help_centre.duckdb
      threads: 2
      plugins:
        - module: neardup_udfs.plugin
