with labels as (
    select * from {{ ref('neardup', 'answers') }}
    where kind = 'label'
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

-- A labeller has one vote, which is their latest label. An adjudication outranks the votes.
latest as (
    select
        *,
        if(is_adjudication, null, verdict) as vote
    from labels
    qualify row_number() over (
        partition by pair_key, is_adjudication, if(is_adjudication, '', labeller) order by sequence desc
    ) = 1
),

voted as (
    select
        pair_key,
        unnest(arg_min(struct_pack(a_doc_id, b_doc_id, a_text, b_text), sequence)),
        unnest(arg_min(struct_pack(stratum, given_weight := weight), (weight is null, stratum is null, sequence))),
        count(*) filter (vote = 'duplicate') as duplicate_votes,
        count(*) filter (vote = 'distinct') as distinct_votes,
        case
            when bool_or(is_adjudication and verdict != 'unsure') then any_value(verdict) filter (is_adjudication)
            when duplicate_votes > distinct_votes then 'duplicate'
            when distinct_votes > duplicate_votes then 'distinct'
            when distinct_votes > 0 then 'disputed'
            else 'unsure'
        end as consensus
    from latest
    group by pair_key
),

populations as (
    select
        stratum,
        arg_max(population, sequence) as population
    from labels
    group by stratum
)

select
    voted.* exclude (given_weight),
    voted.given_weight is not null as has_weight,
    -- Later rounds go on down one hash order, so all the answers of a stratum are one sample and share its population.
    coalesce(
        populations.population
        / nullif(count(*) filter (voted.consensus != 'unsure') over (partition by voted.stratum), 0),
        voted.given_weight,
        1
    ) as weight,
    case
        when populations.population is not null then split_part(voted.stratum, '-', 1)
        when voted.given_weight is not null then 'weighted'
        else 'unweighted'
    end as design,
    -- A stratum's code says what was drawn. Labels from elsewhere are of whatever the definition samples.
    not settings.labels_passages or coalesce(regexp_matches(voted.stratum, '(^|\.)d[0-9a-f]{8}-'), false) as is_whole
from voted
left join populations on voted.stratum = populations.stratum
cross join settings
