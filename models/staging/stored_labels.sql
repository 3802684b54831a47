-- depends_on: {{ ref('neardup', 'settings') }}

with answers as (
    select * from {{ neardup.state_file('labels', {
        'sequence': 'bigint', 'pair_key': 'varchar', 'a_doc_id': 'varchar', 'b_doc_id': 'varchar',
        'a_text': 'varchar', 'b_text': 'varchar', 'labeller': 'varchar', 'verdict': 'varchar',
        'weight': 'double', 'stratum': 'varchar', 'population': 'bigint'
    }) }}
)

select * from answers
qualify sequence = max(sequence) over (partition by pair_key, lower(labeller)) and verdict != 'withdrawn'
