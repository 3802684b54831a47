{%- set named_notice = '(Copyright )?© \\d{4} (by )?\\p{Lu}\\pL+ (\\p{Lu}\\pL+ )?(&|and) \\p{Lu}\\pL+\\.?' -%}
{%- set authors_notice = '^(?:Copyright )?© \\d{4} ?\\p{Lu}\\pL+ et al\\b[.;,]*\\s*' -%}
{%- set joined = 'one side joins words that the other parts by a hyphen or a space' -%}
{%- set greek = {'alpha': 'α', 'beta': 'β', 'gamma': 'γ', 'delta': 'δ', 'kappa': 'κ'} -%}

with missing as (
    select * from {{ ref('neardup', 'keyed_pairs') }}
    where not is_stored
),

kept as (
    select reuse_key from {{ ref('neardup', 'keyed_pairs') }}
    where is_stored
),

protected_tokens as (
    select * from {{ ref('neardup', 'protected_tokens') }}
),

difference_fields as (
    select * from {{ ref('neardup', 'difference_fields') }}
),

column_differences as (
    select * from {{ ref('neardup', 'column_differences') }}
),

spelt as (
    select
        *,
        (a_text = '') != (b_text = '') as is_one_sided,
        if(length(a_text) > length(b_text), a_text, b_text) as longer,
        if(length(a_text) > length(b_text), b_text, a_text) as shorter,
        coalesce(places = changed_places and changed_places > 1, false) as is_systematic,
        case
            when known_words is null or regexp_matches(a_text || b_text, '[^\pL\s-]|\n') then null
            when regexp_replace(a_text, '[-\s]', '', 'g') = regexp_replace(b_text, '[-\s]', '', 'g')
                then if(length(a_text) < length(b_text), a_text, b_text)
            when len(known_words) = 1 and not regexp_matches(a_text || b_text, '\PL')
                then if(lower(a_text) = known_words[1], b_text, a_text)
        end as odd_spelling,
        if(len(known_words) > 0 and not list_contains(known_words, lower(odd_spelling)), odd_spelling, null)
            as unknown_spelling,
        regexp_extract_all(lower(if(odd_spelling = a_text, b_text, a_text)), '\pL+') as parts,
        {{ neardup.word_list('prefix') }} as prefixes,
        {{ neardup.word_list('section') }} as section_words,
        list_concat({{ neardup.word_list('status') }}, {{ neardup.word_list('banner') }}) as warning_words
    from protected_tokens
),

-- Changes of words that say nothing new, although no excuse can prove it. One answer settles each of them.
recognised as (
    select
        * exclude (longer, shorter, odd_spelling, parts, prefixes, section_words, warning_words),
        case
            when context = 'link' or text_kind != 'prose' then null
            -- Between a figure and a word, a hyphen is no sign.
            when a_text || b_text = '-' and regexp_matches(right(text_before, 1) || text_after, '^\d\p{Ll}{2}')
                then '{{ joined }}'
            when kind != 'words' then null
            -- A letter alone may be a word or a unit.
            when
                a_text != b_text and not regexp_matches(text_before, '\d ?$')
                and 'a' not in (a_text, b_text)
                and list_bool_or([
                    {% for name, letter in greek.items() -%}
                        replace(longer, '{{ name }}', '{{ name[0] }}') = shorter,
                        replace(longer, '{{ name }}', '{{ letter }}') = shorter,
                    {% endfor %}
                ])
                then 'a Greek letter is spelt out on one side'
            when
                regexp_full_match(a_text || ',' || b_text, '(micro|mu|[µμ])[glmM],(micro|mu|[µμ])[glmM]')
                and a_text[-1] = b_text[-1] and regexp_matches(text_before, '\d ?$')
                then 'the prefix micro is written another way'
            -- The names of partners, with no word to show that they are a firm.
            when
                is_one_sided
                and not regexp_matches(text_after, '[\pL\pN]')
                and regexp_full_match(a_text || b_text, '{{ named_notice }}')
                and not list_has_any(warning_words, regexp_extract_all(lower(a_text || b_text), '\pL+'))
                then 'only one side ends in a copyright sign, a year and two names'
            -- Only the author and the year go unseen, since the cause quotes whatever follows them.
            when
                is_one_sided and not regexp_matches(text_after, '[\pL\pN]')
                and regexp_matches(longer, '{{ authors_notice }}')
                then
                    'only one side ends in the copyright of an author "et al", and then '
                    || {{ neardup.cited("regexp_replace(longer, '" ~ authors_notice ~ "', '')") }}
            when protected_token is not null then null
            when
                is_one_sided
                and regexp_full_match(a_text || b_text, '\p{Lu}[\pL/ &]+:')
                and regexp_matches(text_before, '(^|[.!?\n])\s*$')
                and list_has_all(section_words, regexp_extract_all(lower(a_text || b_text), '\pL+'))
                then 'only one side has the label of a section, such as "Methods:"'
            when odd_spelling is null then null
            when regexp_matches(a_text || b_text, '[-\s]')
                then
                    case
                        -- Joined, two words may become another: re-sign, un-ionized.
                        when length(odd_spelling) < 5 or list_contains(prefixes, parts[1]) then null
                        when unknown_spelling is null and list_has_all(known_words, parts) then null
                        when
                            regexp_matches(a_text || b_text, '\s')
                            and (unknown_spelling is null or parts[1] in ('a', 'in'))
                            then null
                        else '{{ joined }}'
                    end
            -- Another letter may make a rare word, as in alkene and alkyne. Two swapped or one doubled do not.
            when
                unknown_spelling is not null
                and a_text || b_text = lower(a_text || b_text) and least(length(a_text), length(b_text)) >= 5
                and a_text[1] = b_text[1] and a_text[-1] = b_text[-1]
                and (
                    list_sort(string_split(a_text, '')) = list_sort(string_split(b_text, ''))
                    or {{ neardup.undoubled('a_text') }} = {{ neardup.undoubled('b_text') }}
                )
                then {{ neardup.typo_cause() }}
        end as slip
    from spelt
),

named as (
    select
        * exclude (slip),
        case
            when kind = 'rewritten' then 'the wording is another'
            when kind = 'words' and a_negations != b_negations then 'a negation is added or removed'
            when kind = 'words' and len(a_figures) > 0 and len(b_figures) > 0 then 'a figure is replaced'
            when slip is not null then slip
            when kind = 'paragraph' then 'a sentence is in another paragraph'
            when kind = 'line break' then if(is_moved, 'a line break is moved', 'only one side has a line break')
            when is_moved and kind = 'words' then 'words are in another order'
            when kind = 'words'
                then
                    if(is_one_sided, 'only one side has some words', 'some words are replaced')
                    || if(len(a_figures) + len(b_figures) > 0, ' with a figure', '')
                    || if(is_one_sided and is_at_end, ' at an end', '')
            when kind = 'case' and is_in_capitals then {{ neardup.capitals_cause() }}
            when kind in ('flattened', 'raised spelling') then 'raised or lowered text is written another way'
            when kind = 'code mark' and is_one_sided then 'only one side marks some text as code'
            when kind in ('link mark', 'link target') and is_one_sided then 'only one side has a link'
            when is_one_sided and kind in ('cell', 'empty cell')
                then 'only one side has a border between cells of a table'
            when is_one_sided then 'only one side has some ' || kind
            else 'the sides differ in ' || kind
        end || if(context = 'code', ', in code', '') as general_cause,
        case
            when kind = 'rewritten' then general_cause
            when kind in ('spacing', 'line break', 'paragraph', 'columns', 'indentation')
                then format(
                    'the sides differ in {} between {} and {}', kind,
                    {{ neardup.cited("regexp_extract(text_before, '(\\S+)\\s*$', 1)") }},
                    {{ neardup.cited("regexp_extract(text_after, '\\S+')") }}
                )
            when is_one_sided then 'only one side has ' || {{ neardup.cited('a_text || b_text') }}
            else
                {{ neardup.cited('least(a_text, b_text)') }}
                || ' against ' || {{ neardup.cited('greatest(a_text, b_text)') }}
        end
        -- A mark in a figure, a sign or a word is named with its place, or a yes to a hyphen would cover a minus.
        || if(
            kind in ('punctuation', 'typography') and context != 'code'
            and (protected_token is not null or regexp_matches(text_before[-1] || text_after[1], '\pL{2}')),
            ' between ' || {{ neardup.cited("regexp_extract(text_before, '(\\S+)\\s*$', 1)") }}
            || ' and ' || {{ neardup.cited("regexp_extract(text_after, '\\S+')") }},
            ''
        )
        || if(context = 'code' and kind != 'rewritten', ', in code', '') as exact_cause,
        -- A yes to a kind covers what nobody saw, so this lists what it may cover, and leaves out all else.
        a_negations = b_negations and case
            when slip is not null then true
            when protected_token is not null or text_kind in ('code', 'diff') then false
            when kind = 'case' and is_in_capitals then true
            when kind = 'case'
                then
                    length(a_text) >= 5
                    and list_bool_and([word[2:] = lower(word[2:]) or word = upper(word) for word in [a_text, b_text]])
                    and not regexp_matches(right(text_before, 2) || left(text_after, 2), '\pN|/')
            when kind in ('flattened', 'raised spelling')
                then not regexp_matches(right(text_before, 3) || a_text || b_text, '[A-Z]{3}\(\d|\([a-z]{1,2}\)')
            when kind in ('code mark', 'link mark', 'link target', 'tag') then is_one_sided
            when kind = 'line break' then not is_moved
            when
                kind in (
                    'punctuation', 'spacing', 'typography', 'emphasis', 'heading mark', 'quote mark', 'ruler', 'bullet'
                )
                then
                    regexp_full_match(a_text || b_text, '[\s,.;:()"''‘’“”«»\p{Pd}*_#•=]*')
                    and not (kind = 'emphasis' and regexp_matches(right(text_before, 2) || left(text_after, 2), '\pN'))
                    -- A mark or a space inside a word makes other words of it.
                    and not (regexp_matches(text_before, '\pL$') and regexp_matches(text_after, '^\pL'))
            else false
        end as is_plain
    from recognised
)

select
    missing.a_chunk,
    missing.b_chunk,
    named.* exclude (diff_key) replace (
        named.exact_cause || coalesce(', in the field ' || difference_fields.field, '') as exact_cause
    ),
    difference_fields.field,
    {{ neardup.file_format('missing.a_doc_id') }} as a_format,
    {{ neardup.file_format('missing.b_doc_id') }} as b_format,
    if(named.a_text = '', a_format, b_format) as other_format,
    missing.reuse_key
from missing
inner join named on missing.diff_key = named.diff_key
left join difference_fields
    on
        missing.a_chunk = difference_fields.a_chunk
        and missing.b_chunk = difference_fields.b_chunk
        and named.difference_number = difference_fields.difference_number
union all by name
select
    column_differences.*,
    missing.reuse_key,
    'column' as kind,
    1 as word_count,
    (a_text = '') != (b_text = '') as is_one_sided,
    false as is_plain,
    if(context = 'title', {{ neardup.title_cause() }}, 'the column "' || field || '" differs') as general_cause,
    general_cause as exact_cause
from column_differences
inner join missing using (a_chunk, b_chunk)
{{ neardup.and_stored_rows('kept') }}
