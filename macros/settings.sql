{# The settings that the var `neardup_by_target` gives this target. #}
{% macro target_settings() %}
    {{ return(var('neardup_by_target', {}).get(target.name) or {}) }}
{% endmacro %}


{# A setting's value: this target's, else the var `neardup_<name>`, else its default. Models read `settings` instead. #}
{% macro setting(name) %}
    {% if neardup.is_planning() %}
        {{ return(neardup.planned(name)) }}
    {% endif %}
    {{ return(neardup.target_settings().get(name, var('neardup_' ~ name, var('neardup_defaults')[name]))) }}
{% endmacro %}


{# A setting that holds one name or several, as a list. #}
{% macro setting_list(name) %}
    {% set value = neardup.setting(name) %}
    {{ return([value] if value is string else (value or []) | list) }}
{% endmacro %}


{# What Python needs to start a build: every setting, unchecked, and which of them the user gave. #}
{% macro request() %}
    {% set values, given = dict(var('neardup_defaults')), {} %}
    {% for name in values if var.has_var('neardup_' ~ name) %}
        {% do given.update({name: var('neardup_' ~ name)}) %}
    {% endfor %}
    {% do given.update(neardup.target_settings()) %}
    {% do values.update(given) %}
    {% do values.update({'workspace': neardup.workspace()}) %}
    {{ return({'version': '0.3.0', 'target': target.name, 'given': given, 'settings': values}) }}
{% endmacro %}


{# The same as SQL. The runner gives it to a plan in a variable. #}
{% macro request_sql() -%}
    {{ "getvariable('neardup_request')" if neardup.is_planning() else neardup.literal(tojson(neardup.request())) }}
{%- endmacro %}


{# The seed or model that a setting names. #}
{% macro named_node(name) %}
    {% set own = ['neardup_labels', 'neardup_overrides', 'neardup_bands', 'neardup_labelling_rule'] %}
    {{ return(ref('neardup' if name in own else project_name, name)) }}
{% endmacro %}


{# What the setting `relation` names: a model, a source as in `source('crm', 'articles')`, or else a table in SQL. #}
{% macro input_relation(relation) %}
    {% set named = modules.re.fullmatch("source[(] *['\"](.+?)['\"] *, *['\"](.+?)['\"] *[)]", relation) %}
    {% if named %}
        {{ return(source(named[1], named[2])) }}
    {% endif %}
    {{ return(neardup.named_node(relation) if neardup.is_node_name(relation) else relation) }}
{% endmacro %}


{# Any text as a SQL string. #}
{% macro literal(text) -%}
    '{{ text | replace("'", "''") }}'
{%- endmacro %}


{# Stops the build with a message that the command line reports as bad input. #}
{% macro refuse(message) -%}
    error('InputError: ' || {{ message }})
{%- endmacro %}
