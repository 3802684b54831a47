deduplication:
  target: local
  outputs:
    local:
      type: duckdb
      path: neardup-out/neardup.duckdb
      plugins:
        - module: neardup_udfs.plugin
          # With this, a command that only compiles creates no database.
          config: {command: "{{ flags.WHICH }}"}
