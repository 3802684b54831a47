with differences as (
    select * from {{ ref('neardup', 'differences') }}
),

spelt_out as (
    select
        {% for side in ['a', 'b'] -%}
            regexp_replace(
                regexp_replace({{ side }}_text, '^([Cc]an)[''’]t$', '\1not'), '(n[''’]t|\s+not|not)$', ' not'
            ) as {{ side }}_spelt,
        {% endfor %}
        *
    from differences
    where
        kind = 'words' and language = 'en' and text_kind = 'prose'
        and regexp_matches(a_text || b_text, 'n[''’]t') and a_negations = 1 and b_negations = 1
        -- Who can not go is free to stay.
        and not regexp_matches(a_text || b_text, '[Cc](an|ould)\s+not')
)

select
    a_chunk,
    b_chunk,
    difference_number,
    'proved' as ground
from spelt_out
where replace(a_spelt, 'wo not', 'will not') = replace(b_spelt, 'wo not', 'will not')
