{# Any text as a quoted SQL name. #}
{% macro identifier(name) -%}
    "{{ name | replace('"', '""') }}"
{%- endmacro %}


{# The names of the input's own columns. #}
{% macro input_column_names() %}
    {% set relation = ref('neardup', 'input_rows') %}
    {% if not execute or load_relation(relation) is none %}
        {{ return(['text']) }}
    {% endif %}
    {% set sql = 'select to_json(list(column_name)) from (describe ' ~ relation ~ ") where not starts_with(column_name, '_nd_')" %}
    {{ return(fromjson(run_query(sql)[0][0] or '[]')) }}
{% endmacro %}


{# The input's own columns as select items, each followed by a comma. Names in `taken` are left out. #}
{% macro input_columns(alias, taken=[]) %}
    {%- for name in neardup.input_column_names() if name | lower not in taken %}
        {{ alias }}.{{ neardup.identifier(name) }},
    {%- endfor -%}
{% endmacro %}


{# The name of the input column that holds the text. #}
{% macro text_column() %}
    {% set relation = ref('neardup', 'settings') %}
    {% if not execute or load_relation(relation) is none %}
        {{ return('text') }}
    {% endif %}
    {{ return(fromjson(run_query('select to_json([coalesce(text_column_used, \'text\')]) from ' ~ relation)[0][0])[0]) }}
{% endmacro %}
