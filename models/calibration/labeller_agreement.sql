with stored_labels as (
    select * from {{ ref('neardup', 'stored_labels') }}
),

answers as (
    select
        pair_key,
        labeller,
        verdict = 'duplicate' as is_duplicate,
        count(distinct verdict) over others = 2 and count(*) over others = 2 as settles_a_dispute
    from stored_labels
    where verdict != 'unsure'
    window others as (
        partition by pair_key order by labeller rows between unbounded preceding and unbounded following
        exclude current row
    )
),

-- Someone who saw only disputes must differ from one side each time, which says nothing of the rule's clarity.
votes as (
    select
        *,
        bool_and(settles_a_dispute) over (partition by labeller) as only_adjudicates
    from answers
),

shares as (
    select
        a_vote.labeller as a_labeller,
        b_vote.labeller as b_labeller,
        count(*) as shared_pairs,
        count(*) filter (a_vote.is_duplicate != b_vote.is_duplicate) as disagreements,
        count(*) filter (a_vote.is_duplicate) / count(*) as a_share,
        count(*) filter (b_vote.is_duplicate) / count(*) as b_share,
        bool_or(a_vote.only_adjudicates or b_vote.only_adjudicates) as is_adjudication
    from votes as a_vote
    inner join votes as b_vote on a_vote.pair_key = b_vote.pair_key and a_vote.labeller < b_vote.labeller
    group by a_vote.labeller, b_vote.labeller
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
    case
        when is_adjudication then 'not tested: one of the two only settled disagreements'
        when kappa is null then 'kappa is undefined: both gave one and the same answer throughout'
    end as note
from shares
