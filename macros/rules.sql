{# The `rules` or the `excuses`, in the order in which they are reported. The model `settings` says which are skipped. #}
{% macro in_force(kind) %}
    {% set named = neardup.setting_list(kind) + neardup.setting_list('extra_' ~ kind) %}
    {{ return(named | unique | list) }}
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


{#
    A rule's traits, which it declares in its `meta`. One that says nothing is a veto about place.
    While dbt parses, every rule has the defaults, so no `ref` can depend on a trait.
#}
{% macro rule_traits(name) -%}
    {%- set node = graph.nodes.get('model.' ~ neardup.listed_package('rules', name) ~ '.' ~ name) if execute else none -%}
    {%- set traits = {
        'is_about_place': true, 'holds_for_copies': false, 'is_sampled_by_kind': false, 'holds_for_excerpts': true
    } -%}
    {%- for trait, declared in (node.config.meta if node else {}).items() if trait in traits -%}
        {%- do traits.update({trait: true if declared else false}) -%}
    {%- endfor -%}
    {{ return(traits) }}
{%- endmacro %}
