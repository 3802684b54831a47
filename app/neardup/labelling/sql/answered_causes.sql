-- What came of each answer about a cause.
with answers as (
    select cause, bool_or(verdict = 'matters') as matters from stored_causes group by cause
),

named as (
    select a_chunk, b_chunk, excuse, unnest([exact_cause, general_cause]) as cause
    from judged_differences
    where (excuse is null or excuse = 'harmless_cause') and exists (from answers)
),

met as (
    select distinct cause, a_chunk, b_chunk, decision
    from named
    inner join answers using (cause)
    inner join verdicts using (a_chunk, b_chunk)
    where level != 'label' and matters = (excuse is null)
),

counted as (
    select cause, count(*) as pairs, count(*) filter (decision = 'merge') as accepted from met group by cause
)

select
    cause,
    case
        when pairs is null then 'No pair depends on it now. It holds for later ones.'
        when matters then format('Pairs of documents or passages that it keeps apart, with copies: {:,}.', pairs)
        else format(
            'Pairs of documents or passages in which it is excused, with copies: {:,}. Of those, {:,} are accepted.',
            pairs, accepted
        )
    end as outcome
from answers
left join counted using (cause)
