{# The folder for state, caches and exports: the one that holds neardup.duckdb, unless it is set. #}
{% macro workspace() %}
    {% set path = target.get('path', '') | replace('\\', '/') | replace('<3F>', '?') | replace('<23>', '#') %}
    {% set folder, _, file = path.rpartition('/') %}
    {{ return(neardup.setting('workspace') or (folder if folder and file == 'neardup.duckdb' else 'neardup-out')) }}
{% endmacro %}


{# Makes each source a view of its files, with the columns that its YAML lists, and limits DuckDB. #}
{% macro after_staging() %}
    {% if execute %}
        {% set sources = {} %}
        {% for node in graph.sources.values() if node.package_name == 'neardup' %}
            {% set columns = {} %}
            {% for name, column in node.columns.items() %}{% do columns.update({name: column.data_type}) %}{% endfor %}
            {% do sources.update({node.name: {'table': [node.database, node.schema, node.identifier], 'columns': columns}}) %}
        {% endfor %}
        {% set places = neardup.literal(tojson({'schema': [this.database, this.schema], 'sources': sources})) %}
        {{ run_query('select neardup_after_staging(to_json(staged), ' ~ places ~ ') from ' ~ this ~ ' as staged')[0][0] }}
    {% endif %}
{% endmacro %}


{# Whether a setting's value names a seed or a model, and not a file. #}
{% macro is_node_name(value) %}
    {{ return(value is string and value.isidentifier()) }}
{% endmacro %}


{# Copies the input relation and the label seeds to files, so that one set of readers checks every kind of input. #}
{% macro copy_relations() %}
    {% set copies = {} %}
    {% set relation = neardup.setting('relation') %}
    {% if relation %}
        {% do copies.update({'relation': neardup.input_relation(relation)}) %}
    {% endif %}
    {% for name in neardup.setting_list('labels') + neardup.setting_list('overrides') if neardup.is_node_name(name) %}
        {% do copies.update({name: neardup.named_node(name)}) %}
    {% endfor %}
    {% if execute %}
        {% set cache = run_query('select neardup_open_cache(' ~ neardup.literal(tojson(neardup.request())) ~ ')')[0][0] %}
        {% for name, copied in copies.items() %}
            copy (select * from {{ copied }}) to {{ neardup.literal(cache ~ '/' ~ name ~ '.parquet') }};
        {% endfor %}
    {% endif %}
{% endmacro %}


{# The text columns of the seed, model or file that a setting names. #}
{% macro named_table(name, columns) -%}
    {%- set source = neardup.setting(name) -%}
    {%- if not source -%}
        select {% for column in columns %}cast(null as varchar) as {{ column }}, {% endfor %} where false
    {%- elif neardup.is_node_name(source) -%}
        select {% for column in columns %}cast({{ column }} as varchar) as {{ column }}, {% endfor %}
        from {{ neardup.named_node(source) }}
    {%- else -%}
        select {% for column in columns %}cells[{{ loop.index }}] as {{ column }}, {% endfor %}
        from (
            select unnest(neardup_read_table(setting_values ->> '{{ name }}', {{ columns }})) as cells
            from {{ ref('neardup', 'staged_input') }}
        )
    {%- endif -%}
{%- endmacro %}
