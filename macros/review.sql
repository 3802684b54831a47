{# The `general_cause` of a difference in case alone, where one side is all capitals. #}
{% macro capitals_cause() -%}
    'one side is in capitals'
{%- endmacro %}


{# Whether an answer about a `general_cause` may excuse a difference. Only one about its very words may excuse the rest.
   A yes to a kind covers what nobody saw, so this lists what may be covered, and leaves out whatever it does not know. #}
{% macro is_plain_difference() -%}
    (context != 'code' and len(a_figures) + len(b_figures) = 0 and a_negations = b_negations and case
        when kind = 'case' then
            -- A unit follows its figure, or is short and has a capital inside.
            not regexp_matches(text_before, '\pN[^\pL,.;]{0,2}$|[\pL\pN]/$')
            and not regexp_matches(a_text || b_text || left(text_after, 1), '\pN')
            and list_bool_and([
                if(
                    general_cause = {{ neardup.capitals_cause() }},
                    length(spelling) > 4 or spelling = upper(spelling) or spelling[2:] = lower(spelling[2:]),
                    regexp_full_match(spelling, '\pL\p{Ll}{4,}|\p{Lu}{5,}')
                    and not regexp_matches(text_after, '^\s?\pN')
                ) for spelling in [a_text, b_text]
            ])
        when kind in (
            'punctuation', 'spacing', 'typography', 'emphasis', 'heading mark', 'quote mark', 'ruler', 'bullet'
        )
            then
                regexp_full_match(a_text || b_text, '[\s,.;:()"''‘’“”«»\p{Pd}*_#•]*')
                and not regexp_matches(text_before, '\pN[^\pL]{0,2}$')
                and not regexp_matches(text_after, '^[^\pL]{0,2}\pN')
                -- A mark or a space inside a word makes other words of it.
                and not (regexp_matches(text_before, '\pL$') and regexp_matches(text_after, '^\pL'))
        else false
    end)
{%- endmacro %}


{# The words before and after a difference in one side's own text. #}
{% macro words_around(text, start, words) -%}
    struct_pack(
        before := if({{ start }} > 30, '…', '') || right(left({{ text }}, {{ start }}), 30),
        after := substr({{ text }}, {{ start }} + length({{ words }}) + 1, 30)
        || if(length({{ text }}) > {{ start }} + length({{ words }}) + 30, '…', '')
    )
{%- endmacro %}
