with pair_evidence as (
    select * from {{ ref('neardup', 'pair_evidence') }}
),

documents as (
    select * from {{ ref('neardup', 'documents') }}
)

select
    pair_evidence.a_chunk,
    pair_evidence.b_chunk,
    'exclude' as action,
    format('they are about different products: {} and {}', a_document.product, b_document.product) as reason
from pair_evidence
inner join documents as a_document on pair_evidence.a_doc_id = a_document.doc_id
inner join documents as b_document on pair_evidence.b_doc_id = b_document.doc_id
where a_document.product != b_document.product
