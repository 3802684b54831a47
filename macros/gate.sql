{# The name of each of this package's data tests that returns rows. `dbt build` and the runner have just run them. #}
{% macro failing_tests() %}
    select cast(null as varchar) as test_name where false
    {% for test in (graph.nodes.values() if execute and not neardup.is_planning() else []) %}
        {% if test.resource_type == 'test' and test.package_name == 'neardup' and not test.get('test_metadata')
            and not (flags.WHICH == 'build' and test.unique_id in selected_resources) %}
            union all
            select {{ neardup.literal(test.name) }} where exists ({{ render(test.raw_code) }})
        {% endif %}
    {% endfor %}
{% endmacro %}
