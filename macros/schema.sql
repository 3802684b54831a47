{#
    dbt takes this macro for neardup's nodes alone. A project's own often leaves the target's schema out, and two
    targets would then overwrite each other's tables.
#}
{% macro generate_schema_name(custom_schema_name, node) -%}
    {{ target.schema }}{{ '_' ~ custom_schema_name | trim if custom_schema_name }}
{%- endmacro %}
