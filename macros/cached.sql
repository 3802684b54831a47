{#
    The last select of a model that pays for each result once.

    The model defines a CTE `wanted` with a `cache_key` that covers everything the result depends on. Results under
    those keys are carried over from the model's last build while `still_good` holds; `expression` makes the others,
    and may use the tables that `joins` adds. Results that are no longer wanted are dropped.

    A join hands a UDF a few rows at a time, too few to share among workers. With `gathered`, those columns of the
    joined tables are collected first, in the order of `gathered_by` if that is given.
#}
{% macro cached(keys, column, expression, still_good='true', joins='', gathered='', gathered_by='') %}
    {% call neardup.if_built_before() -%}
    stored as not materialized (
        select cache_key, {{ column }} from {{ this }} as earlier
        where rowid in (select min(rowid) from {{ this }} group by cache_key) and {{ still_good }}
    ),
    {%- endcall %}

    missing as (
        select * from wanted {% call neardup.if_built_before() %}anti join stored using (cache_key){% endcall %}
    )

    {% if gathered -%}
    , gathered as materialized (
        select missing.*, {{ gathered }} from missing {{ joins }} {{ 'order by ' ~ gathered_by if gathered_by }}
    )
    {%- endif %}

    select {{ keys | join(', ') }}, cache_key, {{ expression }} as {{ column }}
    from {{ 'gathered' if gathered else 'missing ' ~ joins }}
    {% call neardup.if_built_before() -%}
    union all
    select {{ keys | join(', ') }}, cache_key, {{ column }} from wanted inner join stored using (cache_key)
    {%- endcall %}
{% endmacro %}


{# Wraps SQL that reads the model's own last build. A plan always has it, between marks by which the runner cuts it. #}
{% macro if_built_before() -%}
    {%- if neardup.is_planning() or (execute and load_relation(this) is not none and not should_full_refresh()) -%}
        /* if built before */ {{ caller() }} /* end if */
    {%- endif -%}
{%- endmacro %}
