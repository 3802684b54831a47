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
        # These make texts slow to read and vectors slow to write. FSST stays, and halves the database.
        disabled_compression_methods: zstd,alp,alprd
      plugins:
        - module: neardup_udfs.plugin
          # With this, a command that only compiles creates no database.
          config: {command: "{{ flags.WHICH }}"}
