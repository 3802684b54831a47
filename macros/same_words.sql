{#
    What "the same words" means, for titles and for records. Two texts have the same words when their `plain_words`
    have one `words_key`, and `is_retouched` finds no edit in the case and the pauses that the key leaves out.
#}


{#
    A text with one spelling for each quote and space, and with a comma for each pause between words. Every mark that
    is not known to be a pause stays as it is, and so does indentation. A hyphen within a word becomes U+2010 and a
    space.
#}
{% macro plain_words(text) -%}
    {%- set steps = [
        ['[\\p{Zs}\\t]', ' '],
        ['(\\pL\\pL|\\pN) *\\r?\\n\\s*\\n', '\\1, '],
        [' *(\\r?\\n)+', ' '],
        ['(\\pL\\pL|[)\\]])(?:[,:.]| [–—:]) (\\pL\\pL|\\pL |[^\\pL\\pN+.−-])', '\\1, \\2'],
        ['([\\pL\\pN]): (\\pL)|(\\pN)\\. (\\p{Lu})', '\\1\\3, \\2\\4'],
        ['(\\pL\\pL)-(\\pL)', '\\1‐ \\2'],
        ['((?:^| )\\pN[\\pN.,]*)(\\pL)', '\\1 \\2'],
        ['(\\pL) \\?$', '\\1?'],
    ] -%}
    {{ 'regexp_replace(' * steps | length }}translate(
        regexp_replace(nfc_normalize({{ text }}), '^\s+|\s+$|([^\s])[ \t]+([ \t])', '\1\2', 'g'),
        '‘’“”‐‑。？', '''''""--.?'
    )
    {%- for pattern, replacement in steps %}, '{{ pattern }}', '{{ replacement }}', 'g'){% endfor %}
{%- endmacro %}


{# `plain_words` without their case, their pauses, their hyphens and the mark that closes a sentence. #}
{% macro words_key(words) -%}
    lower(replace(replace(regexp_replace({{ words }}, '([\pL\pM\pN)\]])[.?]$', '\1'), ', ', ' '), '‐', ''))
{%- endmacro %}


{#
    Whether two `plain_words` with one key differ by an edit. A style changes case or pauses throughout, so one place
    alone is an edit, and no style changes the case of a unit, an option, a path or an address. A question mark says
    nothing only where the clause that it closes asks.
#}
{% macro is_retouched(a_words, b_words) -%}
    list_transform(
        [{'proper': {{ neardup.word_list('proper') }}, 'modifiers': {{ neardup.word_list('modifier') }}, 'places': [
            {
                'a': regexp_replace(pair[1], '[,.?‐]$', ''),
                'b': regexp_replace(pair[2], '[,.?‐]$', ''),
                'is_hyphen_changed': ends_with(pair[1], '‐') != ends_with(pair[2], '‐'),
                'is_pause_changed': ends_with(pair[1], ',') != ends_with(pair[2], ','),
                'before': pair[3],
                'after': pair[4]
            }
            for pair in list_zip(
                string_split({{ a_words }}, ' '), string_split({{ b_words }}, ' '),
                string_split(' ' || {{ a_words }}, ' '), string_split({{ a_words }} || ' ', ' ')[2:]
            )
            if pair[1] != pair[2]
        ]}],
        lambda given: list_bool_or([
            case
                when word.is_hyphen_changed and list_contains(given.modifiers, lower(word.a)) then true
                when word.a = word.b then false
                when list_has_any(given.proper, [word.a, word.b]) then true
                when regexp_matches(word.a, '^[^\pL\pN(\[]|[/\\_=@$]|\pL\.\pL') then true
                when regexp_matches(word.a || ' ' || word.b, '\p{Ll}\pN*\p{Lu}\S*\pN|\pN\S*\p{Ll}\p{Lu}|\b\p{Ll}\p{Lu}\b')
                    then true
                when regexp_matches(word.before, '^\pN[\pN.,]*$') and length(word.a) <= 4 then true
                when word.a[2:] = word.b[2:] and regexp_matches(word.before, '^$|[,.?!]$') and length(word.a) > 1
                    then false
                when word.a = 'A' or word.b = 'A' then not ends_with(word.before, ',')
                when {{ a_words }} in (lower({{ a_words }}), upper({{ a_words }}))
                    or {{ b_words }} in (lower({{ b_words }}), upper({{ b_words }}))
                    then len([other for other in given.places if other.a != other.b]) < 2
                when regexp_matches(word.a, '[\pL\pN]\p{Lu}') or regexp_matches(word.b, '[\pL\pN]\p{Lu}') then true
                -- Only its first letter differs, as it would in title case.
                else
                    len([other for other in given.places if other.a != other.b and other.before != '']) < 2
                    and (
                        length(word.a) = 1
                        or (
                            regexp_matches({{ a_words }}, '(^| )\p{Ll}{3}')
                            and regexp_matches({{ b_words }}, '(^| )\p{Ll}{3}')
                        )
                    )
            end
            or case
                when not word.is_pause_changed then false
                -- "No, refund received" and "1, 500" say something else without their commas.
                when regexp_matches(word.a, '\pN') = regexp_matches(word.after, '\pN')
                    then
                        word.before = '' or regexp_matches(word.a, '\pN|^.{0,3}$')
                        or contains({{ a_words }}, ', ') = contains({{ b_words }}, ', ')
                        or len([other for other in given.places if other.is_pause_changed]) < 2
                        -- An item of a list would join its neighbour, as in "milk, chocolate, tea".
                        or contains({{ a_words }} || ' ' || {{ b_words }}, ', ' || lower(word.a) || ', ')
                else regexp_matches(word.a, '^\pL{1,3}$')
            end
            for word in given.places
        ])
    )[1] is true
    or list_sort([right({{ a_words }}, 1), right({{ b_words }}, 1)]) = ['.', '?']
    or (
        ends_with({{ a_words }}, '?') != ends_with({{ b_words }}, '?')
        and not list_contains(
            {{ neardup.word_list('asking') }}, regexp_extract(lower({{ a_words }}), '^(?:.*[,.?!] )?([^ '',]*)', 1)
        )
    )
{%- endmacro %}


{# Whether two `plain_words` are the same words. Null if either is null. #}
{% macro are_same_words(a_words, b_words) -%}
    case
        when {{ a_words }} = {{ b_words }} then true
        when {{ neardup.words_key(a_words) }} = {{ neardup.words_key(b_words) }}
            then not ({{ neardup.is_retouched(a_words, b_words) }})
        when {{ a_words }} != {{ b_words }} then false
    end
{%- endmacro %}


{# For `title_words`, the length of the affixes at one end. A copy of a copy has two. #}
{% macro affix_length(title_has, affix_has) -%}
    coalesce(list_max([
        length(mark)
        for mark in flatten([
            [replace(one || two, '~', '') for two in list_append(found, '~') if {{ affix_has }}(two, '~')]
            for one in found if {{ affix_has }}(one, '~')
        ])
        if {{ title_has }}(lower(given.words), mark)
    ]), 0)
{%- endmacro %}


{# The `plain_words` of a title, without what markup, a catalogue or the copying of a file adds. Null if none is left. #}
{% macro title_words(title) -%}
    {%- set steps = [
        ['^\\s*#+ |</?(?:i|b|em|inf|sub)>', ''],
        ['(\\pN)<sup>([-+−]?\\pN)', '\\1^\\2'],
        ['</?sup>', ''],
        [' ?(?:\\(([-+]/[-+])\\)|([-+]/[-+]))', '\\1\\2'],
        ['^\\[([^\\]]{30,})\\]', '\\1'],
        ['(\\D|\\pL\\d+|\\d{4}) \\(\\d\\d?\\)( of |$)', '\\1\\2'],
    ] -%}
    {%- set unmarked -%}
        {{ 'regexp_replace(' * steps | length }}replace({{ title }}, '&amp;', '&')
        {%- for pattern, replacement in steps %}, '{{ pattern }}', '{{ replacement }}', 'g'){% endfor %}
    {%- endset -%}
    nullif(list_transform(
        [{'words': {{ neardup.plain_words(unmarked) }}, 'affixes': {{ neardup.word_list('title affix') }} }],
        lambda given: list_transform(
            [[affix for affix in given.affixes if contains(lower(given.words), trim(affix, '~ '))]],
            lambda found: if(list_contains(found, lower(given.words)), '', rtrim(
                given.words[
                    (1 + {{ neardup.affix_length('starts_with', 'ends_with') }})
                    :(-1 - {{ neardup.affix_length('ends_with', 'starts_with') }})
                ],
                ', '
            ))
        )[1]
    )[1], '')
{%- endmacro %}


{# What a title names. Titles with different keys name different things. #}
{% macro title_key(title) -%}
    {{ neardup.words_key(neardup.title_words(title)) }}
{%- endmacro %}
