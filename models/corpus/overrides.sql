with labelled_pairs as (
    select * from {{ ref('neardup', 'labelled_pairs') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

stored as (
    select * from {{ source('neardup', 'overrides') }}
    qualify sequence = max(sequence) over (partition by pair_key, lower(labeller))
),

given as (
    select
        pair_key,
        verdict,
        if(verdict = 'never', 'marked never by ', 'approved by ') || labeller as reason
    from stored
    where verdict in ('always', 'never')
    union all
    select
        labelled_pairs.pair_key,
        case
            when labelled_pairs.consensus != 'duplicate' then 'never'
            when settings.merge_labelled then 'always'
            -- The label answers a rule that asks for review. It overrules no exclusion, and stands in for no threshold.
            else 'confirmed'
        end as verdict,
        if(labelled_pairs.consensus = 'disputed', 'the labellers disagree', 'labelled ' || labelled_pairs.consensus)
            as reason
    from labelled_pairs
    cross join settings
    where labelled_pairs.consensus != 'unsure'
)

-- Where people disagree, the pair stays apart.
select * from given
qualify row_number() over (partition by pair_key order by list_position(['never', 'always'], verdict), reason) = 1
