with settings as (
    select * from {{ ref('neardup', 'settings') }}
),

raised as (
    select
        cast(null as varchar) as a_chunk,
        cast(null as varchar) as b_chunk,
        cast(null as varchar) as rule,
        cast(null as integer) as rule_number,
        cast(null as boolean) as is_about_place,
        cast(null as boolean) as holds_for_copies,
        cast(null as boolean) as is_sampled_by_kind,
        cast(null as boolean) as holds_for_excerpts,
        cast(null as varchar) as action,
        cast(null as varchar) as reason
    where false
    {% for rule in neardup.in_force('rules') -%}
        union all
        select
            least(a_chunk, b_chunk) as a_chunk,
            greatest(a_chunk, b_chunk) as b_chunk,
            {{ neardup.literal(rule) }} as rule,
            {{ loop.index }} as rule_number,
            {% for trait, is_set in neardup.rule_traits(rule).items() -%}
                {{ is_set | lower }} as {{ trait }},
            {% endfor -%}
            action,
            reason
        from {{ neardup.listed_model('rules', rule) }}
    {% endfor %}
),

checked as (
    select
        * exclude (action),
        case
            when action in ('exclude', 'review') then action
            else {{ neardup.refuse("'The rule ' || rule || ' returns an action other than exclude or review.'") }}
        end as action
    from raised
    -- A definition may skip a rule too.
    where list_contains((select settings.active_rules from settings), rule)
)

select
    a_chunk,
    b_chunk,
    rule,
    rule_number,
    is_about_place,
    holds_for_copies,
    is_sampled_by_kind,
    holds_for_excerpts,
    min(action) as action,
    coalesce(min(reason), 'no reason given') as reason
from checked
group by all
