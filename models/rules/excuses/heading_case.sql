with differences as (
    select * from {{ ref('neardup', 'differences') }}
)

select
    a_chunk,
    b_chunk,
    difference_number,
    'systematic' as ground
from differences
where
    kind = 'case'
    and context = 'heading'
    and text_kind not in ('code', 'diff')
    and is_systematic
    -- Capitals hide what tells two words apart: ß and ss in German, ı and i in Turkish.
    and upper(a_text) = upper(b_text)
    and (language not in ('tr', 'az') or not contains(a_text || b_text, 'I'))
    -- In German, a first capital makes a noun.
    and (is_in_capitals or language != 'de')
    and regexp_full_match(greatest(a_text, b_text), '\pL[\p{Ll}\pM]*')
