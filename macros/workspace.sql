{# The folder for state, caches and exports: the one that holds neardup.duckdb, unless it is set. #}
{% macro workspace() %}
    {% set folder, _, file = (target.path | replace('\\', '/')).rpartition('/') %}
    {{ return(neardup.setting('workspace') or (folder if folder and file == 'neardup.duckdb' else 'neardup-out')) }}
{% endmacro %}


{% macro has_plugin() %}
    {{ return('neardup_udfs.plugin' in (target.plugins | string)) }}
{% endmacro %}


{# A file in the workspace, as a SQL string. For reading, glob characters in the path are escaped. #}
{% macro workspace_file(name, for_writing=false) %}
    {% if not execute %}
        {{ return("''") }}
    {% endif %}
    {% if not neardup.has_plugin() %}
        {{ exceptions.raise_compiler_error(
            "neardup needs its UDFs: install its Python package and add `plugins: [{module: neardup_udfs.plugin}]` "
            ~ "to your DuckDB profile."
        ) }}
    {% endif %}
    {% set located = 'neardup_locate(' ~ neardup.literal(neardup.workspace()) ~ ')' %}
    {% set folder = run_query('select ' ~ located ~ ('.absolute' if for_writing else '.pattern'))[0][0] %}
    {{ return(neardup.literal(folder ~ '/' ~ name)) }}
{% endmacro %}


{# A JSON Lines file of the durable state. `columns` maps names to types. #}
{% macro state_file(name, columns) -%}
    {%- set is_demo = not neardup.setting('input') and not neardup.setting('relation') -%}
    read_json(
        {{ neardup.workspace_file(('demo-state/' if is_demo else 'state/') ~ name ~ '.jsonl') }},
        format = 'newline_delimited',
        maximum_object_size = 268435456,
        hive_partitioning = false,
        columns = {{ columns }}
    )
{%- endmacro %}


{# Whether a setting's value names a seed or a model, and not a file. #}
{% macro is_node_name(value) %}
    {{ return(value is string and value.isidentifier()) }}
{% endmacro %}


{# Copies the input relation and the label seeds to files, so that one set of readers checks every kind of input. #}
{% macro copy_relations() %}
    {% set copies = {} %}
    {% set relation = neardup.setting('relation') %}
    {% if relation %}
        {% do copies.update({'relation': neardup.named_node(relation) if neardup.is_node_name(relation) else relation}) %}
    {% endif %}
    {% for name in neardup.setting_list('labels') + neardup.setting_list('overrides') if neardup.is_node_name(name) %}
        {% do copies.update({name: neardup.named_node(name)}) %}
    {% endfor %}
    {% for name, source in copies.items() %}
        copy (select * from {{ source }}) to {{ neardup.workspace_file('cache/' ~ name ~ '.parquet', true) }};
    {% endfor %}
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
        from (select unnest(neardup_read_table({{ neardup.literal(source) }}, {{ columns }})) as cells)
    {%- endif -%}
{%- endmacro %}


{% macro limit_resources() %}
    {% if execute %}
        {% set limits = run_query('select threads, memory_limit from ' ~ this)[0] %}
        {% if neardup.setting('threads') %} set threads = {{ limits['threads'] }}; {% endif %}
        {% if limits['memory_limit'] %} set memory_limit = '{{ limits["memory_limit"] }}'; {% endif %}
    {% endif %}
{% endmacro %}


{# The on-run-end hook: hands the outcome and the compiled models to Python, which writes the report. #}
{% macro finish_build(results) %}
    {% set ran = results | map(attribute='node.unique_id') | list if execute else [] %}
    {% if ('model.neardup.settings' in ran or 'model.neardup.gate' in ran) and neardup.has_plugin() %}
        {% set models, failures, succeeded = {}, [], [] %}
        {% for result in results %}
            {% set node = result.node %}
            {% if result.status in ('error', 'fail') %}
                {% do failures.append({
                    'name': node.name, 'is_test': node.resource_type in ('test', 'unit_test'),
                    'status': result.status | string, 'message': result.message, 'description': node.description,
                    'sql': node.compiled_code if node.resource_type == 'test' else none,
                }) %}
            {% elif result.status == 'success' and node.resource_type == 'model' %}
                {% do succeeded.append(node.unique_id) %}
                {% do models.update({node.unique_id: {
                    'relation': node.relation_name, 'language': node.language | string, 'sql': node.compiled_code,
                    'parents': node.depends_on.nodes,
                }}) %}
            {% endif %}
        {% endfor %}
        {% set settings = graph.nodes['model.neardup.settings'] %}
        {% set build = {
            'workspace': neardup.workspace(), 'database': target.path,
            'catalog': settings.database, 'schema': settings.schema,
            'is_published': 'model.neardup.exports' in succeeded,
            'is_partial': (invocation_args_dict.get('select') or []) | length > 0,
            'includes_gate': 'model.neardup.gate' in ran,
            'skipped': results | selectattr('status', 'eq', 'skipped') | map(attribute='node.name') | list,
            'failures': failures, 'models': models,
        } %}
        {% do run_query('select neardup_finish(' ~ neardup.literal(tojson(build)) ~ ')') %}
    {% endif %}
{% endmacro %}
