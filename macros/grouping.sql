{#
    The rows of `items`, which have item_id, doc_id, text_hash, keeper_rank, is_reference and can_keep, each with the
    keeper that it was dropped for in the last run. One that was edited since has none, nor one that was a keeper itself.
#}
{% macro seated(level, items) %}
    select items.*, earlier.canonical_id as earlier_keeper_id
    from {{ items }} as items
    left join {{ ref('neardup', 'stored_keepers') }} as earlier
        on
            earlier.level = '{{ level }}' and items.item_id = earlier.item_id
            and {{ neardup.is_as_stored('items.text_hash', 'earlier.text_hash') }} and earlier.kept_since is null
{% endmacro %}


{#
    Each way round of each accepted pair of a level, in which the first item comes before the second as a keeper, and
    its `refusal` if it can never be taken. `items` comes from `seated`.
#}
{% macro possible_offers(level, items) %}
    with oversized as (
        select text_hash from {{ ref('neardup', 'oversized_texts') }} where level = '{{ level }}'
    ),

    directed as (
        select
            unnest([a_id, b_id]) as keeper_id, unnest([b_id, a_id]) as member_id,
            pair_id, score, is_approved, answer_id, chosen_id,
            accepted_pairs.keeper_id as fuller_id
        from {{ ref('neardup', 'accepted_pairs') }} as accepted_pairs
        where level = '{{ level }}'
    )

    select
        directed.pair_id,
        keeper.item_id as keeper_id,
        member.item_id as member_id,
        keeper.keeper_rank,
        member.keeper_rank as member_rank,
        keeper.text_hash as keeper_hash,
        member.text_hash as member_hash,
        member.doc_id as member_doc_id,
        directed.score,
        directed.is_approved,
        directed.answer_id,
        case directed.chosen_id when keeper.item_id then keeper.keeper_rank when member.item_id then member.keeper_rank end
            as chosen_rank,
        case
            when not keeper.can_keep then 'keeper dropped'
            when directed.fuller_id != keeper.item_id then 'direction'
            when member.is_reference then 'reference'
            when
                keeper.text_hash != member.text_hash
                and directed.answer_id is null
                and (keeper.text_hash in (from oversized) or member.text_hash in (from oversized))
                then 'group size'
        end as refusal
    from directed
    inner join {{ items }} as keeper on directed.keeper_id = keeper.item_id
    inner join {{ items }} as member on directed.member_id = member.item_id
    where (not keeper.can_keep, keeper.keeper_rank) < (not member.can_keep, member.keeper_rank)
{% endmacro %}


{#
    Each of `offers` with its refusal, which is null where it is taken. Those that rest on an answer come last, and join
    whole groups. `apart` has the pairs a_id, b_id, a_hash, b_hash that do not share a group, as copies too if
    is_by_text. An approval overrules those that are not is_forbidden.
#}
{% macro assign_keepers(level, items, offers, apart, is_complete) %}
    with involved as (
        select * from {{ items }} where item_id in (select unnest([keeper_id, member_id]) from {{ offers }})
    ),

    assigned as (
        select unnest(neardup_assign_keepers(
            (
                select list((
                    keeper_rank, item_id, text_hash, doc_id, if(has_titles, title_key, null), is_reference, can_keep,
                    earlier_keeper_id
                ))
                from involved
                cross join (
                    select list_contains(active_rules, 'titles_differ') as has_titles from {{ ref('neardup', 'settings') }}
                )
            ),
            (select list((keeper_rank, member_rank, score)) from {{ offers }} where refusal is null and answer_id is null),
            (
                select list((answer_id, keeper_rank, member_rank, is_approved, chosen_rank)) from {{ offers }}
                where refusal is null and answer_id is not null
            ),
            (
                select list((a_side.keeper_rank, b_side.keeper_rank, apart.is_forbidden))
                from {{ apart }} as apart
                inner join involved as a_side on apart.a_id = a_side.item_id
                inner join involved as b_side on apart.b_id = b_side.item_id
            ),
            (select list(distinct (a_hash, b_hash, is_marked_apart)) from {{ apart }} where is_by_text),
            (select list((a_hash, b_hash)) from {{ ref('neardup', 'text_links') }} where level = '{{ level }}'),
            ({{ is_complete }}, settings.max_group_size, settings.support = 'keeper')
        ), recursive := true)
        from {{ ref('neardup', 'settings') }} as settings
    )

    select
        offers.keeper_id,
        offers.member_id,
        offers.keeper_rank,
        offers.member_rank,
        offers.score,
        coalesce(offers.refusal, assigned.refusal) as refusal,
        obstacle.item_id as obstacle_id,
        case assigned.dropped when offers.member_rank then offers.member_id when offers.keeper_rank then offers.keeper_id end
            as dropped_id,
        canonical.item_id as canonical_id,
        offers.answer_id
    from {{ offers }} as offers
    left join assigned on offers.keeper_rank = assigned.keeper and offers.member_rank = assigned.member
    left join involved as obstacle on assigned.obstacle = obstacle.keeper_rank
    left join involved as canonical on assigned.canonical = canonical.keeper_rank
{% endmacro %}


{#
    group_id, item_id and is_canonical for the groups that `assigned` (dropped_id, canonical_id) makes.
    A keeper that returns takes its group's id back. Otherwise an id stays with its keeper, or else goes to the group
    that has most of its members.
#}
{% macro named_groups(level, assigned) %}
    with members as (
        select canonical_id as keeper_id, dropped_id as item_id from {{ assigned }}
        union
        select canonical_id, canonical_id from {{ assigned }}
    ),

    earlier as (
        select * from {{ ref('neardup', 'stored_keepers') }} where level = '{{ level }}'
    ),

    claims as (
        select members.keeper_id, earlier.group_before as group_id, 2 as precedence, 0 as shared_count
        from members
        inner join earlier using (item_id)
        where members.item_id = members.keeper_id and earlier.group_before is not null
        union all
        select
            members.keeper_id,
            earlier.group_id,
            cast(bool_or(earlier.canonical_id is null and members.item_id = members.keeper_id) as integer),
            count(*)
        from members
        inner join earlier using (item_id)
        where earlier.group_id is not null
        group by members.keeper_id, earlier.group_id
    ),

    upheld as (
        select * from claims
        qualify row_number() over (partition by group_id order by precedence desc, shared_count desc, keeper_id) = 1
    ),

    inherited as (
        select * from upheld
        qualify row_number() over (partition by keeper_id order by precedence desc, shared_count desc, group_id) = 1
    ),

    named as (
        select
            members.*,
            inherited.group_id as inherited_id,
            '{{ level[0] }}g-' || left(md5(members.keeper_id), 12) as fresh_id
        from members
        left join inherited using (keeper_id)
    )

    select
        case
            when inherited_id is not null then inherited_id
            when fresh_id not in (select group_id from inherited) then fresh_id
            else fresh_id || '-' || (select max(run_id) + 1 from {{ ref('neardup', 'stored_runs') }})
        end as group_id,
        item_id,
        item_id = keeper_id as is_canonical
    from named
{% endmacro %}
