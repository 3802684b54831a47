{# The `general_cause` of a difference in case alone, where one side is all capitals. #}
{% macro capitals_cause() -%}
    'one side is in capitals'
{%- endmacro %}


{# The `general_cause` of two letters swapped or one doubled. #}
{% macro typo_cause() -%}
    'a word is misspelt on one side'
{%- endmacro %}


{# The cause of two titles that differ in nothing but capitals, which one of them has lost. #}
{% macro title_cause() -%}
    'a word of the title has no capitals on one side'
{%- endmacro %}


{# Whether an answer about a `general_cause` may excuse a difference. The SQL of `review --export` calls it. #}
{% macro is_plain_difference() -%}
    is_plain
{%- endmacro %}


{# A word's letters, with one for each run of the same. #}
{% macro undoubled(word) -%}
    [{{ word }}[place] for place in range(1, length({{ word }}) + 1) if {{ word }}[place] != {{ word }}[place + 1]]
{%- endmacro %}


{# How many marks a text has that a plainer format would lose. A comment or front matter has words, so it outweighs all. #}
{% macro mark_count(text) -%}
    case when regexp_matches({{ text }}, '[*_<^`#©–—\t|]|   |\]\(|^(---|\+\+\+)') then
        len(regexp_extract_all(
            {{ text }},
            '\*\*?[^\s*][^*]*\*|\b_[^\s_][^_]*_\b|<(?:b|i|em|strong|sup|sub|inf|a href)[>= ]|[\^_]\{|\]\(|```|(?m:^#+ )|©|\w[–—]\w|'
            || '\S   +\S|\S\t|\| '
        )) + if(regexp_matches({{ text }}, '<!--|^(---|\+\+\+)\s'), 1000000, 0)
    else 0 end
{%- endmacro %}
