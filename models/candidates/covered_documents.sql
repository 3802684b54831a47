with ranked_chunks as (
    select * from {{ ref('neardup', 'ranked_chunks') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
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
        count(*) as link_count,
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
        min(reach.document_count) as document_count,
        count(*) as needed
    from contents
    left join reach on contents.text_hash = reach.text_hash
    where not contents.is_boilerplate
    group by contents.document_hash
    having count(reach.text_hash) = count(*)
),

-- Where even that leads to a crowd, a document meets only those whose chunks are in the same families of texts.
families as (
    select
        text_hash,
        least(text_hash, min(other_hash)) as first_hash
    from links
    group by text_hash
),

crowded as (
    select
        contents.document_hash as text_hash,
        [hash(list(distinct families.first_hash order by families.first_hash))] as bands
    from contents
    inner join probes on contents.document_hash = probes.document_hash
    inner join families on contents.text_hash = families.text_hash
    inner join settings on probes.document_count > settings.max_group_size
    where not contents.is_boilerplate
    group by contents.document_hash
),

proposed as (
    select * from ({{ neardup.bucket_pairs('crowded') }})
    union
    select
        probes.document_hash as a_hash,
        contents.document_hash as b_hash
    from probes
    inner join settings on probes.document_count <= settings.max_group_size
    inner join links on probes.text_hash = links.text_hash
    inner join contents on links.other_hash = contents.text_hash and probes.document_hash != contents.document_hash
),

both_ways as (
    select
        unnest([a_hash, b_hash]) as document_hash,
        unnest([b_hash, a_hash]) as other_document_hash
    from proposed
    semi join probes on proposed.b_hash = probes.document_hash
),

mutual as (
    select distinct
        both_ways.*,
        probes.needed
    from both_ways
    inner join probes on both_ways.document_hash = probes.document_hash
),

sought as (
    select
        mutual.*,
        contents.text_hash,
        reach.link_count <= other_probes.needed as has_few_links
    from mutual
    inner join contents on mutual.document_hash = contents.document_hash and not contents.is_boilerplate
    inner join reach on contents.text_hash = reach.text_hash
    inner join probes as other_probes on mutual.other_document_hash = other_probes.document_hash
),

-- A text can have thousands of links and a document thousands of chunks, so each search goes through the fewer.
found as (
    select sought.*
    from sought
    inner join links on sought.text_hash = links.text_hash and sought.has_few_links
    semi join contents on sought.other_document_hash = contents.document_hash and links.other_hash = contents.text_hash
    union
    select sought.*
    from sought
    inner join contents on sought.other_document_hash = contents.document_hash and not sought.has_few_links
    semi join links on sought.text_hash = links.text_hash and contents.text_hash = links.other_hash
),

covering as (
    select
        document_hash,
        other_document_hash
    from found
    group by document_hash, other_document_hash, needed
    having count(*) = needed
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
        doc_id,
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
