{# Any text as a quoted SQL name. #}
{% macro identifier(name) -%}
    "{{ name | replace('"', '""') }}"
{%- endmacro %}


{# The names of the input's own columns, for a user's rule. neardup's models leave them to DuckDB, as below. #}
{% macro input_column_names() %}
    {% set relation = ref('neardup', 'input_rows') %}
    {% if neardup.is_planning() %}
        {{ return(neardup.planned('input_columns')) }}
    {% elif not execute or load_relation(relation) is none %}
        {{ return(['text']) }}
    {% endif %}
    {% set sql = 'select to_json(list(column_name)) from (describe ' ~ relation ~ ") where not starts_with(column_name, '_nd_')" %}
    {{ return(fromjson(run_query(sql)[0][0] or '[]')) }}
{% endmacro %}


{# A select item: every column of the one table that is read, but for those with these names in any case. #}
{% macro columns_but(names) -%}
    columns(lambda name: lower(name) not in ({% for name in names %}{{ neardup.literal(name) }}, {% endfor %}))
{%- endmacro %}


{# The columns that neardup gives `documents`. The others are the input's own. #}
{% macro document_column_names() %}
    {{ return([
        'doc_id', 'title', 'source', 'family', 'scope', 'created_at', 'priority', 'batch_id', 'ordinal',
        'is_reference', 'has_id', 'needs_chunking', 'text', 'text_hash', 'other_columns'
    ]) }}
{% endmacro %}


{# A select item: only those. A column of the input's could make a name ambiguous, or be taken for an alias. #}
{% macro document_columns() -%}
    columns('^({{ neardup.document_column_names() | join("|") }})$')
{%- endmacro %}


{# A select item: a table's columns without those that the readers add. DuckDB refuses it if none is left. #}
{% macro own_columns(alias) -%}
    {{ alias }}.* not similar to '(?s)_nd_.*'
{%- endmacro %}


{# SQL for the name of the input column that holds the text. It is a constant, so `columns` can use it. #}
{% macro text_column() -%}
    {{ this.include(identifier=false) }}.input_text_column()
{%- endmacro %}
