{# One list of the seed `neardup_words`. DuckDB allows no subquery in a lambda, so select it as a column first. #}
{% macro word_list(name) -%}
    (
        select coalesce(list(listed.word order by listed.word), [])
        from {{ ref('neardup', 'neardup_words') }} as listed
        where listed.list = '{{ name }}'
    )
{%- endmacro %}


{# The entries of a list as they stand in spaced words. A star at an end of one lets its word go on. #}
{% macro word_patterns(name) -%}
    [replace(replace(' ' || entry || ' ', ' *', ''), '* ', '') for entry in {{ neardup.word_list(name) }}]
{%- endmacro %}


{# A word or a phrase of a list that a text has. Null if it has none. #}
{% macro listed_word(name, text) -%}
    {{ neardup.listed_among(
        name, "' ' || regexp_replace(lower(" ~ text ~ "), '[^\\p{L}\\p{M}\\p{N}]+', ' ', 'g') || ' '"
    ) }}
{%- endmacro %}


{# The same for words that are in lower case already, with a space on each side of every one. #}
{% macro listed_among(name, spaced) -%}
    trim(list_transform(
        [{
            'spaced': {{ spaced }},
            'patterns': {{ neardup.word_patterns(name) }}
        }],
        lambda given: list_filter(given.patterns, lambda pattern: contains(given.spaced, pattern))[1]
    )[1])
{%- endmacro %}


{# The words of a text that could name a subject. #}
{% macro subject_words(text) -%}
    list_transform(
        [{'words': regexp_extract_all(lower({{ text }}), '[\p{L}\p{N}]+'), 'minor': {{ neardup.word_list('minor') }} }],
        lambda given: list_filter(given.words, lambda word: not list_contains(given.minor, word))
    )[1]
{%- endmacro %}


{# Whether a line that looks like furniture also says how its page stands. #}
{% macro states_a_status(text) -%}
    ({{ neardup.listed_word('status', text) }} is not null)
{%- endmacro %}


{# Whether the text around a line that looks like furniture points to it, as in "these pages will go:". #}
{% macro is_pointed_to() -%}
    (
        regexp_matches(text_before, '[:：]\s*$')
        or {{ neardup.listed_word('pointer', 'surroundings') }} is not null
    )
{%- endmacro %}
