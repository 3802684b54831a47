with differences as (
    select * from {{ ref('neardup', 'differences') }}
),

flattened as (
    select
        *,
        {% for side in ['a', 'b'] -%}
            -- With each raised or lowered part in brackets, and then with no mark at all.
            regexp_replace(
                regexp_replace({{ side }}_text, '<(sup|sub|inf)>|[\^_]\{', '(', 'g'), '</(sup|sub|inf)>|\}', ')', 'g'
            ) as {{ side }}_bracketed,
            regexp_replace({{ side }}_bracketed, '[()\s]', '', 'g') as {{ side }}_flat,
            regexp_matches({{ side }}_text, '<(sup|sub|inf)>|[\^_]\{') as {{ side }}_is_marked,
        {% endfor %}
        right(text_before, 1) || if(contains(a_bracketed, '('), a_bracketed, b_bracketed) || left(text_after, 1)
            as in_place
    from differences
    where kind in ('words', 'raised spelling') and context != 'code' and not is_one_sided
)

select
    a_chunk,
    b_chunk,
    difference_number
from flattened
where
    kind = 'words'
    and a_flat = b_flat
    -- One side at most could have marked it, and the other is plain text.
    and not (a_is_marked and b_is_marked)
    and not (b_is_marked and a_format not in ('', 'txt'))
    and not (a_is_marked and b_format not in ('', 'txt'))
    and (
        a_is_marked or b_is_marked
        -- Without a mark, brackets are raised text only around a charge, a genotype or a label, and on one side.
        or (
            contains(a_text, '(') != contains(b_text, '(')
            and regexp_matches(in_place, '\p{L}\d*\((-?[\d.]*[-+]?|\w*(\d|\p{Lu}{2}|\p{L}{4})\w*)\)|\([-+]/[-+]\)')
        )
    )
    and (
        replace(a_bracketed, ' ', '') = replace(b_bracketed, ' ', '')
        -- Flattened, it would run two figures together or read as a subtraction.
        or not regexp_matches(in_place, '\d\s*\([-+−.]?\d|\d\)\d|(^|[^\p{L}\d])\d+\(\p{L}\)|\d\s+\d')
    )
union all
select
    a_chunk,
    b_chunk,
    difference_number
from flattened
where kind = 'raised spelling'
