with lexical_proposals as (
    select * from {{ ref('neardup', 'lexical_proposals') }}
),

semantic_proposals as (
    select * from {{ ref('neardup', 'semantic_proposals') }}
),

texts as (
    select * from {{ ref('neardup', 'texts') }}
),

text_vectors as (
    select * from {{ ref('neardup', 'text_vectors') }}
),

screen_fit as (
    select * from {{ ref('neardup', 'screen_fit') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

proposed as (
    select
        a_hash,
        b_hash,
        lexical_proposals.jaccard,
        semantic_proposals.cosine
    from lexical_proposals
    full outer join semantic_proposals using (a_hash, b_hash)
    cross join screen_fit
    where lexical_proposals.jaccard >= screen_fit.settled_jaccard or semantic_proposals.cosine is not null
),

unscored as (
    select
        proposed.a_hash,
        proposed.b_hash,
        {{ neardup.cosine('a_side.vector', 'b_side.vector') }} as cosine
    from proposed
    inner join text_vectors as a_side on proposed.a_hash = a_side.text_hash
    inner join text_vectors as b_side on proposed.b_hash = b_side.text_hash
    where proposed.cosine is null
),

wanted as (
    select
        proposed.a_hash,
        proposed.b_hash,
        proposed.jaccard as known_jaccard,
        coalesce(proposed.cosine, unscored.cosine) as known_cosine,
        a_side.text as a_text,
        b_side.text as b_text,
        settings.config,
        greatest(a_side.token_count, b_side.token_count) > settings.token_limit
        and not settings.has_vectors as has_windows,
        hash(concat(proposed.a_hash, proposed.b_hash), known_cosine, settings.model_key, settings.version) as reuse_key
    from proposed
    inner join texts as a_side on proposed.a_hash = a_side.text_hash
    inner join texts as b_side on proposed.b_hash = b_side.text_hash
    left join unscored on proposed.a_hash = unscored.a_hash and proposed.b_hash = unscored.b_hash
    cross join settings
),

{{ neardup.cached(['a_hash', 'b_hash'], 'scores', 'struct_pack(
    jaccard := coalesce(known_jaccard, neardup_jaccard(a_text, b_text)),
    cosine := if(has_windows and known_cosine is not null, neardup_similarity(a_text, b_text, config), known_cosine)
)') }}
