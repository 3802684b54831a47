with differences as (
    select * from {{ ref('neardup', 'differences') }}
)

select
    a_chunk,
    b_chunk,
    difference_number,
    case
        when kind = 'symbol' or regexp_full_match(a_text || b_text, '。!|!。') then 'systematic'
        else 'proved'
    end as ground
from differences
where
    text_kind not in ('code', 'diff')
    and case
        when kind != 'typography'
            then
                (is_systematic and regexp_full_match(a_text || b_text, '[®™¶]|。!|!。'))
                or (is_one_sided and regexp_full_match(a_text || b_text, '[\x{AD}\x{200B}\x{2060}\x{FEFF}\x{FE0F}]+'))
                or (
                    least(a_text, b_text) in ('(c)', '(C)') and greatest(a_text, b_text) = '©'
                    and regexp_matches(text_after, '^ ?(19|20)\d\d')
                )
        -- These are one letter only in some languages. Pashto, for one, has both yehs.
        when translate(a_text, 'يیşșţțŞȘŢȚ', '') = translate(b_text, 'يیşșţțŞȘŢȚ', '') or (
            regexp_matches(a_text || b_text, 'ي') and regexp_matches(a_text || b_text, 'ی')
        ) then language in ('fa', 'ur', 'ro')
        when contains(a_text || b_text, 'ك') and contains(a_text || b_text, 'ک') then language in ('fa', 'ur', 'ar')
        -- Chinese has one comma for lists and another for clauses.
        when contains(a_text || b_text, '、')
            then language = 'ja' or (is_systematic and contains(a_text || b_text, ','))
        -- An apostrophe inside a word.
        when regexp_matches(right(text_before, 1) || greatest(a_text, b_text) || left(text_after, 1), '\pL’\pL')
            then true
        -- Between two words with no space, one such mark may be part of a name, as in a...b. A hyphen makes one word.
        when regexp_matches(right(text_before, 1) || greatest(a_text, b_text) || left(text_after, 1), '\w[—―…→]\w')
            then text_kind = 'prose' and changed_places > 1 and least(a_text, b_text) != '-'
        -- Whatever shortens long dashes leaves none.
        when regexp_full_match(a_text || b_text, '[–—―]-|-[–—―]') and places > changed_places then false
        -- Alone, a long dash may part what a hyphen joins, and a quote or a dash may belong to the token beside it.
        when regexp_matches(a_text || b_text, '[‘’‚‛“”„«»‒–—―]')
            then
                text_kind = 'prose' and (
                    changed_places > 1 and protected_token is distinct from 'sign'
                    or protected_token is null
                    and not (regexp_full_match(a_text || b_text, '—-|-—') and regexp_matches(text_before, '\S$'))
                )
        else true
    end
