{# The words before and after a difference in one side's own text. #}
{% macro words_around(text, start, words) -%}
    struct_pack(
        before := concat(if({{ start }} > 30, '…', ''), right(left({{ text }}, {{ start }}), 30)),
        after := coalesce(substr({{ text }}, {{ start }} + length({{ words }}) + 1, 30), '')
        || if(length({{ text }}) > {{ start }} + length({{ words }}) + 30, '…', '')
    )
{%- endmacro %}
