with passages as not materialized (
    select * from {{ ref('neardup', 'passages') }}
),

whole_pairs as (
    select * from {{ ref('neardup', 'whole_pairs') }}
),

support_floor as (
    select * from {{ ref('neardup', 'support_floor') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

rewrites as (
    select * from {{ ref('neardup', 'unopposed_rewrites') }}
),

-- The verifier is slow, so it sees only the pairs that could otherwise merge.
undecided as (
    select
        rewrites.a_chunk,
        rewrites.b_chunk,
        -- Where the keeper's support is enough, the shorter text may leave things out.
        rewrites.level != 'document' or settings.support = 'mutual' as is_mutual,
        -- Otherwise the longer goes first, since it is the likelier to fail and so end the testing.
        if(is_mutual, rewrites.a_tokens >= rewrites.b_tokens, whole_pairs.shorter_doc_id = rewrites.a_doc_id)
            as is_a_first
    from rewrites
    left join whole_pairs using (pair_id)
    cross join support_floor
    cross join settings
    where
        if(
            rewrites.level = 'document',
            whole_pairs.may_be_rewrite
            and (support_floor.may_score_wholes or whole_pairs.alike.cosine >= settings.threshold),
            rewrites.score >= support_floor.passage_floor
        )
),

sides as materialized (
    select
        undecided.a_chunk,
        undecided.b_chunk,
        undecided.is_mutual,
        if(undecided.is_a_first, a_side.text, b_side.text) as first_text,
        if(undecided.is_a_first, b_side.text, a_side.text) as second_text
    from undecided
    inner join passages as a_side on undecided.a_chunk = a_side.passage_id
    inner join passages as b_side on undecided.b_chunk = b_side.passage_id
),

one_way as materialized (
    select
        sides.*,
        neardup_unsupported(sides.first_text, sides.second_text, settings.config) as weakest
    from sides
    cross join settings
),

other_way as materialized (
    select
        one_way.a_chunk,
        one_way.b_chunk,
        if(
            one_way.is_mutual,
            neardup_unsupported(one_way.second_text, one_way.first_text, settings.config),
            neardup_misworded(one_way.second_text, one_way.first_text, settings.config)
        ) as weakest
    from one_way
    cross join settings
    where coalesce(one_way.weakest.entailment, 1) >= settings.min_entailment
),

tested as (
    select
        a_chunk,
        b_chunk,
        unnest(weakest)
    from one_way
    union all
    select
        a_chunk,
        b_chunk,
        unnest(weakest)
    from other_way
)

select
    a_chunk,
    b_chunk,
    arg_min(sentence, (entailment, sentence)) as sentence,
    coalesce(min(entailment), 1) as entailment
from tested
group by a_chunk, b_chunk
