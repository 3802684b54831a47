{# The table that says what each node was last built from, if this invocation builds one that it could list. #}
{% macro builds_table() %}
    {% set is_building = execute and flags.WHICH in ('build', 'run', 'seed', 'retry') and selected_resources %}
    {% set has_plugin = 'neardup_udfs.plugin' in (target.plugins | string) %}
    {% if is_building and target.type != 'duckdb' and neardup.own_selected_models() %}
        {{ exceptions.raise_compiler_error(
            "neardup runs on DuckDB, and this target is " ~ target.type ~ ". To deduplicate a table of your warehouse "
            ~ "and write the result back, see docs/dbt.md#postgres-and-other-warehouses in neardup's manual."
        ) }}
    {% elif is_building and not has_plugin and neardup.own_selected_models() %}
        {{ exceptions.raise_compiler_error(
            "neardup needs its UDFs: install its Python package and add `plugins: [{module: neardup_udfs.plugin}]` "
            ~ "to your DuckDB profile."
        ) }}
    {% endif %}
    {% if is_building and has_plugin %}
        {% set node = graph.sources['source.neardup.neardup.builds'] %}
        {{ return(api.Relation.create(node.database, node.schema, node.identifier)) }}
    {% endif %}
    {{ return(none) }}
{% endmacro %}


{% macro own_selected_models() %}
    {% set own = [] %}
    {% for id in selected_resources if id.startswith('model.neardup.') %}{% do own.append(id) %}{% endfor %}
    {{ return(own) }}
{% endmacro %}


{# The on-run-start hook: notes what is about to be built, and whether a publication could rest on the other tables. #}
{% macro start_build() %}
    {% set builds = neardup.builds_table() %}
    {% if builds %}
        {% set request = neardup.request() %}
        {% if neardup.own_selected_models() and (invocation_args_dict.get('empty') or invocation_args_dict.get('sample')) %}
            {{ exceptions.raise_compiler_error(
                "Nothing was built: --empty and --sample would replace neardup's results with those of another corpus. "
                ~ "Add `--exclude package:neardup`, or leave the flag out."
            ) }}
        {% endif %}
        {% set nodes = {} %}
        {% for id, node in graph.nodes.items() if node.resource_type in ('model', 'seed', 'snapshot') %}
            {% do nodes.update({id: {
                'parents': node.depends_on.get('nodes', []), 'checksum': node.checksum.checksum,
                'is_ephemeral': node.config.materialized == 'ephemeral',
            }}) %}
        {% endfor %}
        {% set other_vars = {} %}
        {% for name, value in (invocation_args_dict.get('vars') or {}).items() %}
            {% if not (name.startswith('neardup_') and name[8:] in request['given']) %}
                {% do other_vars.update({name: value | string}) %}
            {% endif %}
        {% endfor %}
        {% set invocation = {
            'request': request, 'vars': other_vars,
            'nodes': nodes, 'selected': selected_resources | list,
        } %}
        {% set first = graph.nodes['model.neardup.staged_input'] %}
        {% set staged = adapter.get_relation(first.database, first.schema, first.alias) %}
        {% call statement('plan', auto_begin=false) %}
            create schema if not exists {{ builds.without_identifier() }};
            create table if not exists {{ builds }} (node varchar);
            create or replace table {{ builds }} as
            select unnest(neardup_plan_build(
                {{ neardup.literal(tojson(invocation)) }},
                (select to_json(list(builds)) from {{ builds }} as builds),
                {{ '(select to_json(staged) from ' ~ staged ~ ' as staged)' if staged else 'null' }}
            ), recursive := true)
        {% endcall %}
    {% endif %}
{% endmacro %}


{# The on-run-end hook: notes what was built, and hands the outcome to Python, which has the report written. #}
{% macro finish_build(results) %}
    {% set builds = neardup.builds_table() %}
    {% if builds %}
        {% set request = neardup.request() %}
        {% set ran = results | map(attribute='node.unique_id') | list %}
        {% set failures, succeeded = [], [] %}
        {% for result in results %}
            {% set node = result.node %}
            {% if result.status in ('error', 'fail') %}
                {% do failures.append({
                    'name': node.name, 'is_test': node.resource_type in ('test', 'unit_test'),
                    'status': result.status | string, 'message': result.message, 'description': node.description,
                    'sql': node.compiled_code if node.resource_type == 'test' else none,
                }) %}
            {% elif result.status == 'success' %}
                {% do succeeded.append(node.unique_id) %}
            {% endif %}
        {% endfor %}
        {% do run_query('update ' ~ builds ~ ' set is_built = true where node in (select unnest(' ~ succeeded ~ '))') %}
        {% set settings = graph.nodes['model.neardup.settings'] %}
        {% set ended = {
            'request': request, 'graph': neardup.compiled_nodes(results),
            'is_run': 'model.neardup.staged_input' in ran or 'model.neardup.gate' in ran or 'model.neardup.exports' in ran,
            'includes_gate': 'model.neardup.gate' in ran,
            'build': {
                'catalog': settings.database, 'schema': settings.schema,
                'is_published': 'model.neardup.exports' in succeeded,
                'skipped': results | selectattr('status', 'eq', 'skipped') | map(attribute='node.name') | list,
                'failures': failures,
            },
        } %}
        {% do run_query('select neardup_finish(' ~ neardup.literal(tojson(ended)) ~ ')') %}
        {% if 'model.neardup.notices' in succeeded %}
            {% set notices = graph.nodes['model.neardup.notices'].relation_name %}
            {% for row in run_query("select message from " ~ notices ~ " where topic = 'history'") %}
                {% do log('neardup: ' ~ row[0], info=true) %}
            {% endfor %}
        {% endif %}
    {% endif %}
{% endmacro %}
