with differences as (
    select * from {{ ref('neardup', 'differences') }}
),

cause_answers as (
    select * from {{ ref('neardup', 'answers') }}
    where kind = 'cause'
),

-- Where people disagree, the difference matters.
answers as (
    select
        cause,
        bool_and(verdict = 'harmless') as is_harmless
    from cause_answers
    where verdict in ('harmless', 'matters')
    group by cause
)

select
    differences.a_chunk,
    differences.b_chunk,
    differences.difference_number,
    'answered' as ground
from differences
left join answers as by_words on differences.exact_cause = by_words.cause and differences.kind != 'rewritten'
left join answers as by_kind on differences.general_cause = by_kind.cause
where coalesce(by_words.is_harmless, by_kind.is_harmless and differences.is_plain)
