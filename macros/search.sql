{#
    The pairs of `signatures` that share an LSH bucket. Within a crowded bucket, a text is paired only with the first
    and the next, which keeps the crowd connected and the pairs linear.
#}
{% macro bucket_pairs(signatures) %}
    with entries as materialized (
        select unnest(bands) as bucket, text_number
        from (select bands, row_number() over (order by text_hash) as text_number from {{ signatures }})
    ),

    numbered as (
        select text_hash, row_number() over (order by text_hash) as text_number from {{ signatures }}
    ),

    buckets as (
        select distinct list_sort(list(text_number)) as members
        from entries
        where bucket in (select bucket from entries group by bucket having count(*) > 1)
        group by bucket
    ),

    places as (
        select members, len(members) <= settings.max_group_size as is_small, unnest(range(2, len(members) + 1)) as place
        from buckets cross join settings
    ),

    linked as (
        select distinct
            unnest(if(is_small, members[:place - 1], [members[1], members[place - 1]])) as a_number,
            members[place] as b_number
        from places
    )

    select a_text.text_hash as a_hash, b_text.text_hash as b_hash
    from linked
    inner join numbered as a_text on linked.a_number = a_text.text_number
    inner join numbered as b_text on linked.b_number = b_text.text_number
{% endmacro %}


{#
    Pairs of items for pairs of texts. `items` has item_id, doc_id, scope_key, text_hash and keeper_rank.

    The best copy of a text in each scope leads it. Other copies are paired with their leader, and the leaders of other
    scopes with the best of all. Of two different texts, the better leader is paired with every copy of the other. So
    each item meets every keeper that it could get, and pairs grow linearly with copies. Since a rule can keep a copy
    from its leader, the copies in each of the `facets` have a leader too.
#}
{% macro item_pairs(items, text_pairs) %}
    with directed as (
        select a_hash, b_hash from {{ text_pairs }}
        union all
        select b_hash, a_hash from {{ text_pairs }}
        union all
        select text_hash, text_hash from {{ items }} group by text_hash having count(*) > 1
    ),

    involved as (
        select item_id, doc_id, scope_key, text_hash, keeper_rank from {{ items }}
        where text_hash in (select a_hash from directed)
    ),

    leaders as (
        select
            scope_key,
            text_hash,
            arg_min(item_id, keeper_rank) as item_id,
            min(keeper_rank) as keeper_rank,
            min(keeper_rank) = min(min(keeper_rank)) over (partition by text_hash) as is_best
        from involved
        group by scope_key, text_hash
    ),

    faceted as (
        select involved.*, facets.facet from involved inner join {{ ref('neardup', 'facets') }} as facets using (doc_id)
    ),

    facet_leaders as (
        select scope_key, facet, text_hash, arg_min(item_id, keeper_rank) as item_id, min(keeper_rank) as keeper_rank
        from faceted
        group by scope_key, facet, text_hash
    ),

    -- Materialized, or the planner may pair all items of a scope or a facet before it looks at their texts.
    led as materialized (
        select leaders.item_id, leaders.scope_key, leaders.keeper_rank, directed.b_hash
        from directed inner join leaders on directed.a_hash = leaders.text_hash
    ),

    led_in_facets as materialized (
        select leader.item_id, leader.scope_key, leader.facet, leader.keeper_rank, directed.b_hash
        from directed inner join facet_leaders as leader on directed.a_hash = leader.text_hash
    ),

    paired as (
        select leader.item_id as first_id, copies.item_id as second_id
        from led as leader
        inner join leaders as other on leader.b_hash = other.text_hash and leader.scope_key = other.scope_key
        inner join involved as copies on other.text_hash = copies.text_hash and other.scope_key = copies.scope_key
        where leader.keeper_rank <= other.keeper_rank and leader.item_id != copies.item_id
        union all
        select leader.item_id, copies.item_id
        from led_in_facets as leader
        inner join faceted as copies
            on leader.b_hash = copies.text_hash and leader.scope_key = copies.scope_key and leader.facet = copies.facet
        where leader.keeper_rank < copies.keeper_rank
        union all
        select leader.item_id, other.item_id
        from directed
        inner join leaders as leader on directed.a_hash = leader.text_hash and leader.is_best
        inner join leaders as other on directed.b_hash = other.text_hash
        where leader.scope_key != other.scope_key and (other.is_best or directed.a_hash = directed.b_hash)
    )

    select distinct least(first_id, second_id) as a_id, greatest(first_id, second_id) as b_id from paired
{% endmacro %}


{# Ends a model of neighbour lists. A list is searched again once one of its neighbours has left the corpus. #}
{% macro cached_neighbours() %}
    {% call neardup.if_built_before(this) -%}
    outdated as (
        select reuse_key
        from (select reuse_key, unnest(neighbours).vector_key as vector_key from {{ this }})
        anti join wanted using (vector_key)
    ),
    {%- endcall %}

    {{ neardup.cached(
        ['text_hash', 'vector_key'], 'neighbours', 'neardup_neighbours(vector, search, fingerprint, config)',
        still_good='reuse_key not in (select reuse_key from outdated)'
    ) }}
{% endmacro %}


{# Zero, NaN, infinite and missing vectors point nowhere. #}
{% macro is_usable_vector(vector) -%}
    coalesce(
        len({{ vector }}) = list_count({{ vector }})
        and list_sum(list_transform({{ vector }}, lambda part: cast(part as double) * part)) between 1e-30 and 1e30,
        false
    )
{%- endmacro %}


{# The cosine of two vectors, rounded as the search rounds it. #}
{% macro cosine(a_vector, b_vector) -%}
    round(cast(list_cosine_similarity({{ a_vector }}, {{ b_vector }}) as double), 5)
{%- endmacro %}


{# Two texts' score, by Jaccard where the column `is_by_jaccard` says so and else by the local model. #}
{% macro score_texts(a_text, b_text) -%}
    if(is_by_jaccard, neardup_jaccard({{ a_text }}, {{ b_text }}), neardup_similarity({{ a_text }}, {{ b_text }}, config))
{%- endmacro %}
