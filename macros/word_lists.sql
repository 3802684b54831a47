{# One list of the seed `neardup_words`. DuckDB allows no subquery in a lambda, so select it as a column first. #}
{% macro word_list(name) -%}
    (
        select coalesce(list(listed.word order by listed.word), [])
        from {{ ref('neardup', 'neardup_words') }} as listed
        where listed.list = '{{ name }}'
    )
{%- endmacro %}


{# A word or a phrase of a list that a text has. Null if it has none. #}
{% macro listed_word(name, text) -%}
    trim(list_transform(
        [{
            'spaced': ' ' || regexp_replace(lower({{ text }}), '[^\p{L}\p{M}\p{N}]+', ' ', 'g') || ' ',
            'patterns': [replace(replace(' ' || entry || ' ', ' *', ''), '* ', '') for entry in {{ neardup.word_list(name) }}]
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
