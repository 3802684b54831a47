with ranked_chunks as (
    select * from {{ ref('neardup', 'ranked_chunks') }}
),

ranked_documents as (
    select * from {{ ref('neardup', 'ranked_documents') }}
),

passage_boilerplate as (
    select * from {{ ref('neardup', 'passage_boilerplate') }}
),

text_pairs as (
    select * from {{ ref('neardup', 'text_pairs') }}
),

first_copies as (
    select
        text_hash as document_hash,
        min(doc_id) as doc_id
    from ranked_documents
    group by text_hash
),

contents as (
    select
        first_copies.document_hash,
        ranked_chunks.text_hash,
        bool_and(coalesce(passage_boilerplate.is_pure, false)) as is_boilerplate
    from first_copies
    inner join ranked_chunks on first_copies.doc_id = ranked_chunks.doc_id
    left join passage_boilerplate on ranked_chunks.chunk_id = passage_boilerplate.passage_id
    group by all
),

holders as (
    select
        text_hash,
        count(*) as document_count
    from contents
    group by text_hash
),

links as (
    select
        unnest([a_hash, b_hash]) as text_hash,
        unnest([b_hash, a_hash]) as other_hash
    from text_pairs
    union all
    select
        text_hash,
        text_hash as other_hash
    from holders
    where document_count > 1
),

reach as (
    select
        links.text_hash,
        sum(holders.document_count) as document_count
    from links
    inner join holders on links.other_hash = holders.text_hash
    group by links.text_hash
),

-- A duplicate must match every chunk, so it is enough to look where the least common chunk leads.
probes as (
    select
        contents.document_hash,
        arg_min(contents.text_hash, (reach.document_count, contents.text_hash)) as text_hash,
        count(*) as needed
    from contents
    left join reach on contents.text_hash = reach.text_hash
    where not contents.is_boilerplate
    group by contents.document_hash
    having count(reach.text_hash) = count(*)
),

-- A text that very many such documents hold leads to only some of them, which keeps the pairs linear.
first_holders as (
    select contents.*
    from contents
    semi join probes on contents.document_hash = probes.document_hash
    qualify row_number() over (partition by contents.text_hash order by contents.document_hash) <= 200
),

mutual as (
    select distinct
        probes.document_hash,
        probes.needed,
        first_holders.document_hash as other_document_hash
    from probes
    inner join links on probes.text_hash = links.text_hash
    inner join first_holders on links.other_hash = first_holders.text_hash
    where probes.document_hash != first_holders.document_hash
),

covering as (
    select
        mutual.document_hash,
        mutual.other_document_hash
    from mutual
    inner join contents on mutual.document_hash = contents.document_hash and not contents.is_boilerplate
    inner join links on contents.text_hash = links.text_hash
    semi join contents as other
        on mutual.other_document_hash = other.document_hash and links.other_hash = other.text_hash
    group by mutual.document_hash, mutual.other_document_hash, mutual.needed
    having count(distinct contents.text_hash) = mutual.needed
),

covered_texts as (
    select
        least(document_hash, other_document_hash) as a_hash,
        greatest(document_hash, other_document_hash) as b_hash
    from covering
    group by all
    having count(*) = 2
),

items as (
    select
        doc_id as item_id,
        scope_key,
        title_key,
        text_hash,
        keeper_rank
    from ranked_documents
),

paired as (
    {{ neardup.item_pairs('items', 'covered_texts') }}
)

select
    a_id as a_doc_id,
    b_id as b_doc_id
from paired
