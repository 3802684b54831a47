with labelled_pairs as (
    select * from {{ ref('neardup', 'labelled_pairs') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

override_answers as (
    select * from {{ ref('neardup', 'answers') }}
    where kind = 'override'
),

labels as (
    select
        pair_key,
        max(sequence) as answer_id
    from {{ ref('neardup', 'answers') }}
    where kind = 'label'
    group by pair_key
),

given as (
    select
        pair_key,
        level,
        a_doc_id,
        b_doc_id,
        a_title,
        b_title,
        a_hash,
        b_hash,
        keeper_id,
        verdict,
        sequence as answer_id,
        if(verdict = 'never', 'marked never by ', 'approved by ') || labeller
        || coalesce(' on ' || strftime(answered_at, '%Y-%m-%d at %H:%M UTC'), '') as reason
    from override_answers
    where verdict in ('always', 'never')
    union all by name
    select
        pair_key,
        labels.answer_id,
        'chunk' as level,
        case
            when labelled_pairs.consensus != 'duplicate' then 'never'
            when settings.merge_labelled then 'always'
            -- The label answers a rule that asks for review. It overrules no exclusion, and stands in for no threshold.
            else 'confirmed'
        end as verdict,
        if(labelled_pairs.consensus = 'disputed', 'the labellers disagree', 'labelled ' || labelled_pairs.consensus)
            as reason
    from labelled_pairs
    inner join labels using (pair_key)
    cross join settings
    where labelled_pairs.consensus != 'unsure'
)

-- Where people disagree, the pair stays apart.
select * from given
qualify row_number() over (
    partition by pair_key order by list_position(['never', 'always'], verdict), keeper_id is null, answer_id
) = 1
