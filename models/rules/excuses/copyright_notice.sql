with differences as (
    select * from {{ ref('neardup', 'differences') }}
),

notices as (
    select
        *,
        regexp_replace(
            a_text || b_text,
            '(?i)\s*(copyright|©|\(c\)|(19|20)\d\d|all rights reserved|(published )?\b(by|on behalf of)\b|'
            || 'et al\.|licensee|the author(s|\(s\))?)',
            ',', 'g'
        ) as names
    from differences
    where
        kind = 'words'
        and is_one_sided
        and word_count <= 30
        and a_negations + b_negations = 0
        and not regexp_matches(text_after, '[\p{L}\p{N}]')
        and regexp_matches(a_text || b_text, '(?i)^(copyright:?\s*)*(©|(copyright|\(c\)).*(19|20)\d\d)')
)

select
    a_chunk,
    b_chunk,
    difference_number
from notices
where
    regexp_full_match(names, '(\s*(\p{Lu}[\p{L}''’-]*|of|and|the|for|de|[&+,.;:/()-]))*\s*')
    and not regexp_matches(names, '\p{Ll}{2}\.\s+\p{Lu}\p{Ll}{3}|\n\s*\n')
    and not regexp_matches(names, '\p{Lu}{8}|(?i:\b(cc|gpl|licen[cs]ed?|under|proprietary|use|copying)\b)')
    and not {{ neardup.states_a_status('names') }}
