{#
    A table, made in one statement. dbt's own `table` takes a dozen, which adds seconds to a build of a hundred models.
    Models with a contract, hooks or Python use dbt's.
#}
{% materialization neardup_table, adapter='duckdb' %}
    {% set earlier = load_cached_relation(this) %}
    {% call statement('main', auto_begin=false) %}
        {% if earlier and earlier.is_view %}drop view {{ this }};{% endif %}
        create or replace table {{ this }} as
        {{ neardup.with_code_key(compiled_code) }}
    {% endcall %}
    {{ return({'relations': [this.incorporate(type='table')]}) }}
{% endmaterialization %}

{# The same for a view. #}
{% materialization neardup_view, adapter='duckdb' %}
    {% set earlier = load_cached_relation(this) %}
    {% call statement('main', auto_begin=false) %}
        {% if earlier and not earlier.is_view %}drop table {{ this }};{% endif %}
        create or replace view {{ this }} as
        {{ compiled_code }}
    {% endcall %}
    {{ return({'relations': [this.incorporate(type='view')]}) }}
{% endmaterialization %}
