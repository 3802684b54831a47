{# Whether the command line is having dbt compile a plan: SQL that serves any workspace, with no database to ask. #}
{% macro is_planning() %}
    {{ return(var('neardup_is_planning', false)) }}
{% endmacro %}


{# One of the few values that a plan is compiled for. #}
{% macro planned(name) %}
    {% set shape = fromjson(env_var('NEARDUP_PLAN')) %}
    {% if name not in shape %}
        {{ exceptions.raise_compiler_error(name ~ " is not known while SQL is compiled. Join the model `settings`.") }}
    {% endif %}
    {{ return(shape[name]) }}
{% endmacro %}


{# Each model that this invocation built, with its compiled code, and each seed and source. `check` and `try` run them. #}
{% macro compiled_nodes(results) %}
    {% set code, inlined = {}, {} %}
    {% for result in results if result.status == 'success' and result.node.resource_type == 'model' %}
        {% do code.update({result.node.unique_id: result.node.compiled_code}) %}
        {% do inlined.update({result.node.unique_id: {}}) %}
        {% for cte in result.node.extra_ctes %}{% do inlined[result.node.unique_id].update({cte.id: cte.sql}) %}{% endfor %}
    {% endfor %}
    {% set nodes = {} %}
    {% for node in graph.nodes.values() | list + graph.sources.values() | list
        if node.resource_type in ('model', 'seed', 'snapshot', 'source') %}
        {% do nodes.update({node.unique_id: {
            'table': [node.database, node.schema, node.get('alias') or node.identifier],
            'code': code.get(node.unique_id), 'is_python': node.get('language') == 'python',
            'inlined': inlined.get(node.unique_id, {}), 'materialized': node.config.get('materialized'),
            'parents': node.get('depends_on', {}).get('nodes', []), 'meta': node.config.get('meta') or {},
        }}) %}
    {% endfor %}
    {{ return(nodes) }}
{% endmacro %}
