with differences as (
    select * from {{ ref('neardup', 'differences') }}
)

select
    a_chunk,
    b_chunk,
    difference_number
from differences
where
    kind = 'punctuation'
    and context != 'code'
    and (
        (
            (context = 'heading' or starts_with(ltrim(text_after), ':'))
            and regexp_full_match(a_text || b_text, '[:.\-–—]{1,2}')
            and regexp_matches(text_before, '\p{L}{3} ?$') and regexp_matches(text_after, '^[\s:]*(\p{Lu}|$)')
        )
        or (
            regexp_full_match(a_text, '[.!。！]?') and regexp_full_match(b_text, '[.!。！]?')
            and (
                not is_one_sided
                or (a_text || b_text in ('.', '。') and regexp_matches(text_before, '[\p{L})"”’*`]$'))
            )
            and regexp_matches(text_after, '^(\s*$|\s*\n\s*\n|\s*\n[-*•] )')
        )
        or (
            regexp_full_match(a_text, '[,.!;，。！；、]?') and regexp_full_match(b_text, '[,.!;，。！；、]?')
            and regexp_matches(text_before, '[\p{Han}\p{Hiragana}\p{Katakana}] ?$')
            and not is_one_sided
        )
    )
