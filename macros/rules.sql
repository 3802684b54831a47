{# The `rules` or the `excuses` in force, in the order in which they are reported. #}
{% macro in_force(kind) %}
    {% set named = neardup.setting_list(kind) + neardup.setting_list('extra_' ~ kind) %}
    {{ return(named | unique | reject('in', neardup.setting_list('skip_' ~ kind)) | list) }}
{% endmacro %}


{% macro active_rules() %}
    {{ return(neardup.in_force('rules')) }}
{% endmacro %}


{# The package of a rule or an excuse: neardup, unless the project that is running has named it as its own. #}
{% macro listed_package(kind, name) %}
    {% set is_built_in = name in var('neardup_defaults')[kind] %}
    {% set is_named_twice = name in neardup.setting_list(kind) and name in neardup.setting_list('extra_' ~ kind) %}
    {{ return('neardup' if is_built_in and not is_named_twice else project_name) }}
{% endmacro %}


{% macro listed_model(kind, name) %}
    {{ return(ref(neardup.listed_package(kind, name), name)) }}
{% endmacro %}


{% macro rule_model(name) %}
    {{ return(neardup.listed_model('rules', name)) }}
{% endmacro %}


{# A rule's traits as select items. A rule declares them in its `meta`; one that says nothing is a veto about place. #}
{% macro rule_traits(name) -%}
    {%- set node = graph.nodes.get('model.' ~ neardup.listed_package('rules', name) ~ '.' ~ name) if execute else none -%}
    {%- set declared = node.config.meta if node else {} -%}
    {%- for trait, default in {'is_about_place': true, 'holds_for_copies': false, 'is_sampled_by_kind': false}.items() -%}
        {{ 'true' if declared.get(trait, default) else 'false' }} as {{ trait }},
    {% endfor -%}
{%- endmacro %}
