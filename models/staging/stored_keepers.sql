-- depends_on: {{ ref('neardup', 'settings') }}

select * from {{ neardup.state_file('keepers', {
    'level': 'varchar', 'item_id': 'varchar', 'text_hash': 'varchar', 'kept_since': 'integer',
    'group_id': 'varchar', 'canonical_id': 'varchar'
}) }}
