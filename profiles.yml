neardup:
  target: local
  outputs:
    local:
      type: duckdb
      # dbt-duckdb reads a path as a URL, which ends at ? or #. The plugin puts them back.
      path: >-
        {{ var('neardup_workspace', env_var('NEARDUP_WORKSPACE', 'neardup-out'))
        | replace('?', '<3F>') | replace('#', '<23>') }}/neardup.duckdb
      threads: 3
      settings:
        # Compressed texts and vectors take half the space, and make a table several times slower to write.
        disabled_compression_methods: fsst,dict_fsst,dictionary,zstd,alp,alprd
      plugins:
        - module: neardup_udfs.plugin
          # With this, a command that only compiles creates no database.
          config: {command: "{{ flags.WHICH }}"}
