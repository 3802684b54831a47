{# A setting's value: the var `neardup_<name>`, else its default. Models read the `settings` table instead. #}
{% macro setting(name) %}
    {{ return(var('neardup_' ~ name, var('neardup_defaults')[name])) }}
{% endmacro %}


{# A setting that holds one name or several, as a list. #}
{% macro setting_list(name) %}
    {% set value = neardup.setting(name) %}
    {{ return([value] if value is string else (value or []) | list) }}
{% endmacro %}


{# What Python needs to start a build: every setting, unchecked, and which of them the user gave. #}
{% macro request() %}
    {% set values, given = {}, [] %}
    {% for name, default in var('neardup_defaults').items() %}
        {% do values.update({name: neardup.setting(name)}) %}
        {% if var('neardup_' ~ name, none) not in (none, '') %}{% do given.append(name) %}{% endif %}
    {% endfor %}
    {% do values.update({'workspace': neardup.workspace()}) %}
    {{ return({'version': '0.1.0', 'target': var('neardup_target', target.name), 'given': given, 'settings': values}) }}
{% endmacro %}


{# The seed or model that a setting names. #}
{% macro named_node(name) %}
    {% set own = ['neardup_labels', 'neardup_overrides', 'neardup_bands', 'neardup_labelling_rule'] %}
    {{ return(ref('neardup' if name in own else project_name, name)) }}
{% endmacro %}


{# Any text as a SQL string. #}
{% macro literal(text) -%}
    '{{ text | replace("'", "''") }}'
{%- endmacro %}


{# Stops the build with a message that the command line reports as bad input. #}
{% macro refuse(message) -%}
    error('InputError: ' || {{ message }})
{%- endmacro %}
