with labels as (
    select * from {{ ref('neardup', 'answers') }}
    where kind = 'label'
),

answers as (
    select
        round,
        pair_key,
        labeller,
        verdict = 'duplicate' as is_duplicate,
        count(*) over others as other_count,
        count(distinct verdict) over others = 2 and other_count = 2 as settles_a_dispute
    from labels
    where verdict != 'unsure' and not is_adjudication
    window others as (
        partition by round, pair_key order by labeller rows between unbounded preceding and unbounded following
        exclude current row
    )
),

-- A file does not say that it adjudicates. But someone who saw little else than disputes must differ from one side
-- each time, which says nothing of the rule's clarity.
votes as (
    select
        *,
        avg(cast(settles_a_dispute as integer)) over (partition by round, labeller) >= 0.75 as adjudicates
    from answers
    where other_count > 0
),

shares as (
    select
        a_vote.round,
        a_vote.labeller as a_labeller,
        b_vote.labeller as b_labeller,
        count(*) as shared_pairs,
        count(*) filter (a_vote.is_duplicate != b_vote.is_duplicate) as disagreements,
        count(*) filter (a_vote.is_duplicate) / count(*) as a_share,
        count(*) filter (b_vote.is_duplicate) / count(*) as b_share,
        bool_or(a_vote.adjudicates or b_vote.adjudicates) as is_adjudication,
        -- On a handful of pairs, one slip takes kappa to zero.
        count(*) >= 10 as is_enough
    from votes as a_vote
    inner join votes as b_vote
        on a_vote.round = b_vote.round and a_vote.pair_key = b_vote.pair_key and a_vote.labeller < b_vote.labeller
    group by a_vote.round, a_vote.labeller, b_vote.labeller
)

select
    a_labeller,
    b_labeller,
    shared_pairs,
    disagreements,
    1 - disagreements / shared_pairs as raw_agreement,
    a_share * b_share + (1 - a_share) * (1 - b_share) as chance_agreement,
    (raw_agreement - chance_agreement) / nullif(1 - chance_agreement, 0) as kappa,
    is_adjudication,
    round,
    is_enough
    and not is_adjudication
    and round = max(round) filter (is_enough and not is_adjudication) over () as is_tested,
    case
        when is_adjudication then 'not tested: one of the two only settled disagreements'
        when kappa is null then 'kappa is undefined: both gave one and the same answer throughout'
        when not is_enough then 'not tested: they share fewer than 10 pairs'
        when not is_tested then 'not tested: a later round has taken its place'
    end as note
from shares
