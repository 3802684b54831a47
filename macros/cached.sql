{#
    The last select of a model that pays for each result once.

    The model defines a CTE `wanted` with a `reuse_key` that covers `keys` and everything the result depends on. Rows
    under those keys are carried over from the model's last build while `still_good` holds; `expression` makes the
    others, and may use the tables that `joins` adds. Rows that are no longer wanted are dropped.

    A join hands a UDF a few rows at a time, too few to share among workers. With `gathered`, those columns of the
    joined tables are collected first, in the order of `gathered_by` if that is given.
#}
{% macro cached(keys, column, expression, still_good='true', joins='', gathered='', gathered_by='') %}
    {{ neardup.kept_and_missing(still_good) }}

    {% if gathered -%}
    , gathered as materialized (
        select missing.*, {{ gathered }} from missing {{ joins }} {{ 'order by ' ~ gathered_by if gathered_by }}
    )
    {%- endif %}

    select {{ keys | join(', ') }}, reuse_key, {{ expression }} as {{ column }}
    from {{ 'gathered' if gathered else 'missing ' ~ joins }}
    {{ neardup.and_stored_rows('kept') }}
{% endmacro %}


{# Two CTEs: the keys in `wanted` that the model's last build has, and the rows of `wanted` that it lacks. #}
{% macro kept_and_missing(still_good='true') -%}
    kept as (
        {{ neardup.stored_keys(this, 'wanted', still_good) }}
    ),

    missing as (
        select * from wanted anti join kept using (reuse_key)
    )
{%- endmacro %}


{# The values of `reuse_key` in `wanted` under which a model's last build has rows. #}
{% macro stored_keys(model, wanted, still_good='true') -%}
    select cast(null as ubigint) as reuse_key where false
    {% call neardup.if_built_before(model) -%}
    union select reuse_key from {{ model }} semi join {{ wanted }} using (reuse_key) where {{ still_good }}
    {%- endcall %}
{%- endmacro %}


{# Ends a model with its last build's rows under the keys in `kept`. The runner finds them by the mark, and leaves them in place. #}
{% macro and_stored_rows(kept) -%}
    {% call neardup.if_built_before(this) -%}
    union all by name select * from {{ kept }} /* with their rows */ inner join {{ this }} using (reuse_key) /* end rows */
    {%- endcall %}
{%- endmacro %}


{# Stands for a model's compiled SQL in a `reuse_key`. Whatever builds the model puts a hash here, or nothing is reused. #}
{% macro code_key() -%}
    /* code key */ (select uuid())
{%- endmacro %}


{# Wraps SQL that reads a model's last build. A plan always has it, between marks by which the runner cuts it. #}
{% macro if_built_before(model) -%}
    {%- if neardup.is_planning() or (execute and neardup.has_cache(model)) -%}
        /* if built before */ {{ caller() }} /* end if */
    {%- endif -%}
{%- endmacro %}


{# Two models may ask this of one table and must agree, so it goes by the command's flag and by no model's config. #}
{% macro has_cache(model) %}
    {% set built = none if flags.FULL_REFRESH else load_relation(model) %}
    {{ return(built is not none and 'reuse_key' in adapter.get_columns_in_relation(built) | map(attribute='name')) }}
{% endmacro %}


{# Compiled SQL with the hash for `code_key`, which is the same in a first build and in later ones. #}
{% macro with_code_key(code) %}
    {% if neardup.code_key() not in code %}{{ return(code) }}{% endif %}
    {% set bare = modules.re.sub('(?s)/\\* if built before \\*/.*?/\\* end if \\*/', '', code) %}
    {{ return(code | replace(neardup.code_key(), neardup.literal(local_md5(bare)))) }}
{% endmacro %}
