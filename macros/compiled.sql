{# Each model that this invocation built, with its compiled code, and each seed and source. `check` and `try` run them. #}
{% macro compiled_nodes(results) %}
    {% set code = {} %}
    {% for result in results if result.status == 'success' and result.node.resource_type == 'model' %}
        {% do code.update({result.node.unique_id: result.node.compiled_code}) %}
    {% endfor %}
    {% set nodes = {} %}
    {% for node in graph.nodes.values() | list + graph.sources.values() | list
        if node.resource_type in ('model', 'seed', 'snapshot', 'source') %}
        {% do nodes.update({node.unique_id: {
            'table': [node.database, node.schema, node.get('alias') or node.identifier],
            'code': code.get(node.unique_id), 'is_python': node.get('language') == 'python',
            'is_ephemeral': node.config.get('materialized') == 'ephemeral',
            'parents': node.get('depends_on', {}).get('nodes', []), 'meta': node.config.get('meta') or {},
        }}) %}
    {% endfor %}
    {{ return(nodes) }}
{% endmacro %}
