{{ config(materialized='ephemeral') }}

{% set closers = '["\\x27”’»)\\]」]*(?:\\*\\*|__)?' %}
{% set sentence_end = '(?:[.!?؟।]' ~ closers ~ '\\s|[。！？]' ~ closers ~ '|\\f)' %}
{% set list_mark = '(?:[-*+•–|]|\\(?(?:\\d{1,3}|[a-z])[.)]) ' %}
{# A counted run of all letters would take DuckDB half a second to compile, so the lengths are tested afterwards. #}
{% set remark = '(?:[\\pL\\pM,\\x27’]+\\s){0,4}[\\pL\\pM]+[.!?]' %}
{% set short_words = '^(\\S{1,25}\\s)*\\S{3,26}$' %}
{% set lead_in_characters = 100 %}
{% set enclosures = [
    ['[“„「『]', '[”」』]'], ['«', '»'], ['»', '«'], ['(^|\\s)[‘\\x27]', '[’\\x27](\\PL|$)'],
    ['[(\\[]', '[)\\]]'], ['<!--', '-->'], ['<(del|s|strike|blockquote|q)\\b', '</(del|s|strike|blockquote|q)>'],
] %}

with excerpt_places as (
    select * from {{ ref('neardup', 'excerpt_places') }}
),

surroundings as (
    select
        *,
        right(text_before, 3000) as near_before,
        left(text_after, 1000) as near_after,
        regexp_extract(near_before, '[^\f]*$') as block_before,
        regexp_extract(near_before, '[^\f\n]*$') as line_before,
        regexp_extract(right(near_before, 300), '(?:^|\f)(?:#+ [^\n\f]*\n)?([^\f]+[.!。])\s*$', 1) as prose_before,
        string_split(regexp_extract_all(chr(10) || text_before, '[\f\n]#+ [^\n\f]+')[-1][2:], ' ') as own_heading,
        regexp_matches(excerpt, '[.!?؟।。！？]{{ closers }}$') as has_a_stop,
        [part for part in regexp_split_to_array(near_before, '{{ sentence_end }}') if regexp_matches(part, '\pL')][-1]
            as sentence_before,
        [part for part in regexp_split_to_array(near_after, '{{ sentence_end }}') if regexp_matches(part, '\pL')][1]
            as sentence_after
    from excerpt_places
)

select
    * exclude (near_before, near_after, block_before, line_before, prose_before, own_heading, has_a_stop),
    len(regexp_extract_all(text_before, '{{ neardup.word_pattern() }}')) as words_before,
    len(regexp_extract_all(text_after, '{{ neardup.word_pattern() }}')) as words_after,
    neardup_language(near_before || excerpt || near_after) as language,

    -- A stop after a figure or an abbreviation, or before a small letter may end no sentence.
    trim(text_before) = ''
    or regexp_matches(near_before, '(\f|(^|[\f\n])#+ [^\n\f]*\n)(#+ )?$')
    or (
        regexp_matches(near_before, '{{ sentence_end }}$')
        and not regexp_matches(near_before, '(^|[\s.])(\pL|\p{Lu}\p{Ll}{1,3}|\pN{1,2})\. $|\.\.\s$')
        and not regexp_matches(excerpt, if(ends_with(near_before, ' '), '^[\p{Ll}\pN]', '^\p{Ll}'))
    ) as starts_a_sentence,

    case
        when trim(text_after) = '' or starts_with(text_after, chr(12)) then 'sentence'
        when has_a_stop
            then if(
                regexp_matches(excerpt, '[。！？]{{ closers }}$')
                or regexp_matches(near_after, '^\.?{{ closers }}(\s+[^\s\p{Ll}]|\s*$|©|\p{Lu}\p{Ll}{3,} )'),
                'sentence', 'false stop'
            )
        when regexp_matches(near_after, '^[.!。](\s|$)|^。') then 'sentence'
        else 'cut'
    end as ending,

    -- The last two words before a cut, and the rest of the word that it falls in.
    regexp_extract(right(excerpt, 40), '(\S+ )?\S*$') || regexp_extract(near_after, '^\S{0,20}') as at_cut,

    -- A list, a table or an indented block is governed by what leads into it, and so is all that follows a colon.
    regexp_matches(text_before, '[\pL\pN]')
    and (
        regexp_matches(line_before || excerpt, '^( |{{ list_mark }})')
        or regexp_matches(block_before, '[:：][*_]*(\n|\s?$)')
        or regexp_matches(near_before, '[:：][*_]*\f[^\f]*$')
        -- Where prose follows the colon, only the next heading shows how far it reaches.
        or regexp_matches(regexp_split_to_array(near_before, '[\f\n]#+ ')[-1], '[:：][*_]*\f\pL')
        -- A short sentence that opens its paragraph says what the text after it is, with a colon or without.
        or (
            length(prose_before) between 1 and {{ lead_in_characters }} and not starts_with(excerpt, '#')
            and not regexp_matches(prose_before[:-2], '{{ sentence_end }}')
        )
    ) as has_a_lead_in,

    -- The last heading of each level, and the last short line by itself that ends in no stop.
    concat_ws(
        ' ',
        {% for level in range(1, 5) -%}
            regexp_extract_all(chr(10) || text_before, '[\f\n]#{{ '{' ~ level ~ '}' }} [^\n\f]+')[-1],
        {% endfor -%}
        regexp_extract_all(
            chr(12) || replace(near_before, chr(12), chr(12) || chr(12)), '\f[^\n\f]{0,79}[^\n\f.!。`][\f\n]'
        )[-1]
    ) as headings,

    -- Headings that start or end alike part the cases of one matter, as "Leeds office" and "York office" do.
    not starts_with(excerpt, '#') and not ends_with(near_before, '# ') and list_bool_or([
        other != own_heading and other[1] = own_heading[1]
        and (other[2] = own_heading[2] or other[-1] = own_heading[-1])
        for other in [
            string_split(found[2:], ' ')
            for found in regexp_extract_all(chr(10) || text_before || text_after, '[\f\n]#+ [^\n\f]+')
        ]
    ]) is true as is_one_of_several_cases,

    -- A sentence of a few words says little alone, so it is taken to speak of its neighbour.
    nullif(regexp_extract(
        regexp_extract(right(near_before, 200), '(?:^|{{ sentence_end }})({{ remark }})\s*$', 1), '{{ short_words }}'
    ), '') as remark_before,
    nullif(regexp_extract(regexp_extract(near_after, '^\.?\s+\(?({{ remark }})', 1), '{{ short_words }}'), '')
        as remark_after,

    regexp_matches(line_before, '^\s*(>|//|--|;|%)|^#+ .')
    {% for opener, closer in enclosures -%}
        or len(regexp_extract_all(near_before, '{{ opener }}')) > len(regexp_extract_all(near_before, '{{ closer }}'))
    {% endfor -%}
    or list_bool_or([len(string_split(near_before, mark)) % 2 = 0 for mark in ['"', '~~']])
    or len(string_split(text_before, '```')) % 2 = 0 as is_enclosed
from surroundings
