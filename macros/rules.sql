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

{# What some rules object to: a row for each pair and rule, with the rule's traits. #}
{% macro objections_of(rules) %}
with raised as (
    select
        cast(null as varchar) as a_chunk,
        cast(null as varchar) as b_chunk,
        cast(null as varchar) as rule,
        {% for trait in neardup.rule_traits('') -%}
        cast(null as boolean) as {{ trait }},
        {% endfor -%}
        cast(null as varchar) as action,
        cast(null as varchar) as reason
    where false
    {% for rule in rules -%}
    union all
    select
        least(a_chunk, b_chunk),
        greatest(a_chunk, b_chunk),
        {{ neardup.literal(rule) }},
        {{ neardup.rule_traits(rule).values() | join(', ') | lower }},
        action,
        reason
    from {{ neardup.listed_model('rules', rule) }}
    {% endfor %}
)

select
    {{ neardup.pair_id('a_chunk', 'b_chunk') }} as pair_id,
    raised.* exclude (action, reason),
    list_position(settings.active_rules, rule) as rule_number,
    min(case
        when action in ('exclude', 'review') then action
        else {{ neardup.refuse("'The rule ' || rule || ' returns an action other than exclude or review.'") }}
    end) as action,
    coalesce(min(reason), 'no reason given') as reason
from raised
-- A definition may skip a rule too.
inner join {{ ref('neardup', 'settings') }} as settings on list_contains(settings.active_rules, raised.rule)
group by all
{% endmacro %}

{# The rules in force, in three steps. A rule of the user's may read anything but the verifier's results. #}
{% macro rules_of_step(step) %}
    {% set steps = {'first': [], 'second': [], 'verifier': []} %}
    {% for rule in neardup.in_force('rules') %}
        {% set is_first = neardup.listed_package('rules', rule) == 'neardup'
            and rule not in neardup.setting_list('extra_rules') and rule != 'templated_sibling' %}
        {% do steps['verifier' if rule == 'unsupported_sentence' else 'first' if is_first else 'second'].append(rule) %}
    {% endfor %}
    {{ return(steps[step]) }}
{% endmacro %}


{#
    What the excuses in force cover, for all pairs or those in `among`. A local excuse is a built-in, ephemeral one that
    reads only `differences` and the word lists, so it says the same of a pair whatever else the corpus holds.
#}
{% macro offers_of_excuses(is_local, among=none) %}
    select
        cast(null as varchar) as a_chunk,
        cast(null as varchar) as b_chunk,
        cast(null as bigint) as difference_number,
        cast(null as varchar) as excuse,
        cast(null as varchar) as ground,
        cast(null as integer) as excuse_number
    where false
    {% for excuse in neardup.in_force('excuses') if neardup.is_local_excuse(excuse) == is_local -%}
    union all by name
    select
        columns('^(a_chunk|b_chunk|difference_number|ground)$'),
        {{ neardup.literal(excuse) }} as excuse,
        {{ neardup.in_force('excuses').index(excuse) }} as excuse_number
    from {{ neardup.listed_model('excuses', excuse) }}
    {% if among %}semi join {{ among }} using (a_chunk, b_chunk){% endif %}
    {% endfor %}
{% endmacro %}


{% macro is_local_excuse(name) %}
    {% set node = graph.nodes.get('model.neardup.' ~ name) if execute else none %}
    {% if not node or name not in var('neardup_defaults').excuses or 'fqn' not in node %}
        {{ return(false) }}
    {% endif %}
    {% set is_own = neardup.listed_package('excuses', name) == 'neardup' and 'yours' not in node.fqn %}
    {% set others = node.depends_on.nodes | reject('in', ['model.neardup.differences', 'seed.neardup.neardup_words']) %}
    {{ return(is_own and node.config.materialized == 'ephemeral' and not others | list) }}
{% endmacro %}
