with differences as (
    select * from {{ ref('neardup', 'differences') }}
),

notations as (
    select
        *,
        {% for side in ['a', 'b'] -%}
            regexp_matches({{ side }}_text, '<(sup|sub|inf)>|[\^_]\{|[⁰¹²³⁴-⁹⁺⁻₀-₋]') as {{ side }}_is_marked,
        {% endfor %}
        if(a_is_marked, b_format, a_format) in ('', 'txt') as is_plain_text,
        case
            when kind = 'raised spelling' and a_is_marked and b_is_marked then true
            when kind = 'flattened' and least(a_text, b_text) ~ '(<sup>|\^\{)(st|nd|rd|th)(</sup>|\})'
                then regexp_matches(text_before, '\d$')
            -- An ion's charge and a genotype read one way, whether they are raised, bracketed or on the line.
            when kind = 'spacing'
                then
                    regexp_matches(text_before, '\pL\d?$')
                    and regexp_matches(text_after, '^(<sup>|\()?[-+]/[-+][<)\s]')
            else
                list_bool_and([
                    regexp_full_match(side, '(\p{Lu}\p{Ll}?)?(<sup>|\()?([-+]/[-+]|\d?\+)(</sup>|\))?|\p{Lu}\p{Ll}?\d')
                    for side in [a_text, b_text]
                ]) and regexp_matches(a_text || b_text, '[-+]') and protected_token is null
        end as is_proved
    from differences
    where kind in ('flattened', 'raised spelling', 'spacing') and text_kind not in ('code', 'diff')
)

select
    a_chunk,
    b_chunk,
    difference_number,
    if(is_proved, 'proved', 'systematic') as ground
from notations
where
    is_proved
    -- Plain text has no way to raise anything.
    or (kind != 'spacing' and places = changed_places and (is_systematic or (a_format != b_format and is_plain_text)))
