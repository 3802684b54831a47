neardup:
  target: local
  outputs:
    local:
      type: duckdb
      path: "{{ var('neardup_workspace', env_var('NEARDUP_WORKSPACE', 'neardup-out')) }}/neardup.duckdb"
      threads: 3
      settings:
        # Compressed texts and vectors take half the space, and make a table several times slower to write.
        disabled_compression_methods: fsst,dict_fsst,dictionary,zstd,alp,alprd
      plugins:
        - module: neardup_udfs.plugin
