{# The words before and after a difference in one side's own text. #}
{% macro words_around(text, start, words) -%}
    struct_pack(
        before := concat(if({{ start }} > 30, '…', ''), right(left({{ text }}, {{ start }}), 30)),
        after := coalesce(substr({{ text }}, {{ start }} + length({{ words }}) + 1, 30), '')
        || if(length({{ text }}) > {{ start }} + length({{ words }}) + 30, '…', '')
    )
{%- endmacro %}


{#
    Whether a row of `overrides` is about a pair. A key ignores spacing, so where nothing else tells the two answered
    texts apart, the answer is about those very texts: not about their identical copies, nor another indentation.
#}
{% macro is_overridden(pairs) -%}
    {{ pairs }}.pair_key = overrides.pair_key
    and (
        left(overrides.pair_key, 16) != right(overrides.pair_key, 16) or overrides.a_hash is null
        or list_sort([{{ pairs }}.a_hash, {{ pairs }}.b_hash])
        = list_sort([{{ neardup.from_sha256('overrides.a_hash') }}, {{ neardup.from_sha256('overrides.b_hash') }}])
    )
{%- endmacro %}
