{{ config(materialized='ephemeral') }}

with pair_evidence as (
    select * from {{ ref('neardup', 'pair_evidence') }}
),

documents as not materialized (
    select {{ neardup.document_columns() }} from {{ ref('neardup', 'documents') }}
),

objections as (
    select * from {{ ref('neardup', 'objections') }}
),

bands as (
    select * from {{ ref('neardup', 'bands') }}
),

search_floor as (
    select * from {{ ref('neardup', 'search_floor') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

objected as (
    select
        pair_id,
        count(*) as objection_count,
        -- A pair is sampled by its kind of edit only when no other rule objects, since only then can labels release it.
        bool_and(is_sampled_by_kind) as is_sampled_by_kind,
        arg_min(rule, (objections.is_sampled_by_kind, action, rule_number)) as rule
    from objections
    group by pair_id
),

-- Copies of a text count once. A pair of real chunks speaks for its labelled twin.
distinct_pairs as (
    select
        pair_evidence.*,
        coalesce(objected.objection_count, 0) as objection_count,
        objected.is_sampled_by_kind,
        objected.rule
    from pair_evidence
    left join objected using (pair_id)
    where pair_evidence.level != 'document' and pair_evidence.rung != 'exact'
    qualify row_number() over (
        partition by pair_evidence.pair_key
        order by
            pair_evidence.level, coalesce(objected.objection_count, 0), pair_evidence.a_chunk, pair_evidence.b_chunk
    ) = 1
),

-- Where two documents have the same words, chunks that differ were only cut differently, and decide nothing.
same_documents as (
    select distinct
        unnest([pair_evidence.a_hash, pair_evidence.b_hash]) as a_hash,
        unnest([pair_evidence.b_hash, pair_evidence.a_hash]) as b_hash
    from pair_evidence
    anti join objected using (pair_id)
    where pair_evidence.level = 'document' and pair_evidence.rung = 'lexical' and not pair_evidence.words_differ
),

banded as (
    select
        distinct_pairs.*,
        bands.band_lower,
        same_documents.a_hash is not null and distinct_pairs.words_differ as is_settled
    from distinct_pairs
    inner join documents as a_document on distinct_pairs.a_doc_id = a_document.doc_id
    inner join documents as b_document on distinct_pairs.b_doc_id = b_document.doc_id
    left join same_documents
        on a_document.text_hash = same_documents.a_hash and b_document.text_hash = same_documents.b_hash
    left join bands on {{ neardup.in_band('distinct_pairs.score') }}
)

select
    banded.pair_key,
    banded.pair_id,
    banded.a_chunk,
    banded.b_chunk,
    banded.level = 'chunk' as is_candidate,
    banded.a_family,
    banded.b_family,
    banded.rung,
    banded.score,
    banded.band_lower,
    banded.objection_count,
    banded.rule,
    banded.edit_kind,
    banded.changed_words,
    case
        when banded.rung = 'semantic' and settings.quick then 'below floor'
        -- An edit needs no cosine to be sampled.
        when
            banded.rung = 'semantic'
            and not coalesce(
                banded.cosine >= search_floor.floor, banded.is_sampled_by_kind and banded.level = 'chunk', false
            )
            then 'below floor'
        when banded.is_settled then 'settled'
        when banded.is_sampled_by_kind then 'edit'
        when banded.rule is not null and banded.rung = 'semantic' and banded.score < search_floor.close_score
            then 'distant'
        when banded.rule is not null then 'rule'
        when banded.rung = 'lexical' then 'lexical'
        else 'band'
    end as stratum_kind,
    stratum_kind || case stratum_kind
        when 'band' then ' ' || banded.band_lower
        when 'edit' then ' ' || coalesce(banded.edit_kind, 'other')
        when 'rule' then ' ' || banded.rule
        else ''
    end as stratum
from banded
cross join search_floor
cross join settings
