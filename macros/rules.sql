{# The rules in force, in the order in which their objections are reported. #}
{% macro active_rules() %}
    {% set named = neardup.setting_list('rules') + neardup.setting_list('extra_rules') %}
    {{ return(named | unique | reject('in', neardup.setting_list('skip_rules')) | list) }}
{% endmacro %}


{# A rule's model: neardup's own, or else one of the project that is running. #}
{% macro rule_model(name) %}
    {{ return(ref('neardup', name) if name in var('neardup_defaults')['rules'] else ref(project_name, name)) }}
{% endmacro %}


{# A rule's traits as select items. A rule declares them in its `meta`; one that says nothing is a veto about place. #}
{% macro rule_traits(name) -%}
    {%- set package = 'neardup' if name in var('neardup_defaults')['rules'] else project_name -%}
    {%- set node = graph.nodes.get('model.' ~ package ~ '.' ~ name) if execute else none -%}
    {%- set declared = node.config.meta if node else {} -%}
    {%- for trait, default in {'is_about_place': true, 'holds_for_copies': false, 'is_sampled_by_kind': false}.items() -%}
        {{ 'true' if declared.get(trait, default) else 'false' }} as {{ trait }},
    {% endfor -%}
{%- endmacro %}
