-- depends_on: {{ ref('neardup', 'settings') }}

select * from {{ neardup.state_file('merge_log', {
    'run_id': 'integer', 'event': 'varchar', 'level': 'varchar', 'dropped_id': 'varchar', 'canonical_id': 'varchar',
    'previous_canonical_id': 'varchar', 'rung': 'varchar', 'score': 'double', 'jaccard': 'double',
    'threshold': 'double', 'model': 'varchar', 'reason': 'varchar'
}) }}
