-- depends_on: {{ ref('neardup', 'settings') }}

select * from {{ neardup.state_file('runs', {
    'run_id': 'integer', 'started_at': 'timestamp', 'version': 'varchar', 'model': 'varchar', 'chunker': 'varchar',
    'threshold': 'double', 'documents': 'bigint', 'documents_dropped': 'bigint', 'chunks': 'bigint',
    'chunks_dropped': 'bigint', 'candidate_pairs': 'bigint', 'review_pairs': 'bigint', 'texts_embedded': 'bigint',
    'largest_component': 'bigint', 'search_recall': 'double', 'median_tokens': 'double',
    'component_sizes': 'struct(size bigint, component_count bigint)[]',
    'sources': 'struct(source varchar, documents bigint)[]', 'policy_key': 'varchar', 'settings': 'json'
}) }}
