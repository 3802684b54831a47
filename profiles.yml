neardup:
  target: local
  outputs:
    local:
      type: duckdb
      path: "{{ var('neardup_workspace', env_var('NEARDUP_WORKSPACE', 'neardup-out')) }}/neardup.duckdb"
      threads: 3
      plugins:
        - module: neardup_udfs.plugin
