{#
    The last select of a model that pays for each result once.

    The model defines a CTE `wanted` with a `cache_key` that covers everything the result depends on. Results under
    those keys are carried over from the model's last build while `still_good` holds; `expression` makes the others,
    and may use the tables that `joins` adds. Results that are no longer wanted are dropped.

    A join hands a UDF a few rows at a time, too few to share among workers. With `gathered`, those columns of the
    joined tables are collected first.
#}
{% macro cached(keys, column, expression, still_good='true', joins='', gathered='') %}
    {%- set has_earlier = execute and load_relation(this) is not none and not should_full_refresh() %}
    {% if has_earlier -%}
    stored as (
        select distinct on (cache_key) cache_key, {{ column }} from {{ this }} as earlier where {{ still_good }}
    ),
    {%- endif %}

    missing as (
        select * from wanted {% if has_earlier %}anti join stored using (cache_key){% endif %}
    )

    {% if gathered %}, gathered as materialized (select missing.*, {{ gathered }} from missing {{ joins }}){% endif %}

    select {{ keys | join(', ') }}, cache_key, {{ expression }} as {{ column }}
    from {{ 'gathered' if gathered else 'missing ' ~ joins }}
    {% if has_earlier -%}
    union all
    select {{ keys | join(', ') }}, cache_key, {{ column }} from wanted inner join stored using (cache_key)
    {%- endif %}
{% endmacro %}
