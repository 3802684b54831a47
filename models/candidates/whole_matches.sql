{% set measures = ['cosine', 'words', 'grams', 'heading', 'codes', 'blend'] %}

with whole_neighbours as (
    select * from {{ ref('neardup', 'whole_neighbours') }}
),

whole_texts as (
    select * from {{ ref('neardup', 'whole_texts') }}
),

whole_index as (
    select * from {{ ref('neardup', 'whole_index') }}
),

whole_search as (
    select * from {{ ref('neardup', 'whole_search') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

unnested as (
    select
        text_hash as own_hash,
        source as own_source,
        unnest(neighbours, recursive := true),
        unnest([list_contains(paired_with, neighbour.text_hash) for neighbour in neighbours]) as is_known
    from whole_neighbours
),

listed as materialized (
    select
        *,
        round(list_avg([cosine, words, grams, heading]), 5) as blend
    from unnested
),

chosen as (
    select *
    from listed
    qualify
        is_known
        {% for measure in ['cosine', 'words', 'grams'] -%}
            or (
                {{ measure }} > 0
                and row_number() over (partition by own_hash order by {{ measure }} desc, text_hash asc) <= 3
            )
        {% endfor -%}
        or (phrases >= 0.1 and row_number() over (partition by own_hash order by phrases desc, text_hash asc) <= 3)
        or (
            field >= 0.8
            and row_number() over (partition by own_hash order by field desc, blend desc, text_hash asc) <= 3
        )
        -- A shop's own look-alikes would crowd out the match in another.
        or row_number() over (
            partition by own_hash, source is distinct from own_source order by blend + codes / 4 desc, text_hash asc
        ) <= 2
        -- One piece may have more than three versions.
        or (words >= 0.5 and blend >= 0.85 * max(blend) over (partition by own_hash))
),

pairs as (
    select distinct on (a_hash, b_hash)
        least(chosen.own_hash, chosen.text_hash) as a_hash,
        greatest(chosen.own_hash, chosen.text_hash) as b_hash,
        struct_pack(chosen.phrases, chosen.{{ measures | join(', chosen.') }}) as alike
    from chosen
    cross join whole_search
    where whole_search.can_score or chosen.is_known or chosen.phrases >= 0.1
    order by a_hash, b_hash, chosen.own_hash
),

-- The best two of a text's matches in each source, so that one is left when the pair itself is taken out.
rivals as (
    select
        {% for measure in measures -%}
            max({{ measure }}, 2) as {{ measure }},
            arg_max(text_hash, {{ measure }}) as {{ measure }}_hash,
        {% endfor %}
        own_hash,
        source
    from listed
    group by own_hash, source
),

crowds as (
    select
        {% for measure in measures -%}
            max({{ measure }}, 7) as {{ measure }},
        {% endfor %}
        arg_max(text_hash, blend) as blend_hash,
        own_hash
    from listed
    group by own_hash
),

ends as (
    select
        *,
        unnest([a_hash, b_hash]) as own_hash,
        unnest([b_hash, a_hash]) as other_hash
    from pairs
),

-- Where no other text of that source is listed, none is nearer than the seventh of all.
end_leads as (
    select
        ends.a_hash,
        ends.b_hash,
        ends.alike,
        {% for measure in measures -%}
            ends.alike.{{ measure }} - coalesce(
                rivals.{{ measure }}[if(rivals.{{ measure }}_hash = ends.other_hash, 2, 1)],
                crowds.{{ measure }}[7], 0
            ) as {{ measure }}_lead,
            ends.alike.{{ measure }} - coalesce(crowds.{{ measure }}[6], 0) as {{ measure }}_crowd_lead,
        {% endfor -%}
        ends.alike.blend - coalesce(crowds.blend[if(crowds.blend_hash = ends.other_hash, 2, 1)], 0) as overall_lead
    from ends
    inner join whole_neighbours as other on ends.other_hash = other.text_hash
    left join rivals on ends.own_hash = rivals.own_hash and other.source is not distinct from rivals.source
    left join crowds on ends.own_hash = crowds.own_hash
),

averaged as (
    select
        end_leads.a_hash,
        end_leads.b_hash,
        end_leads.alike,
        struct_pack(
            {% for measure in measures -%}
                {{ measure }} := round(avg(end_leads.{{ measure }}_lead), 6),
                {{ measure }}_crowd := round(avg(end_leads.{{ measure }}_crowd_lead), 6),
            {% endfor -%}
            weaker := round(min(end_leads.blend_lead), 6),
            overall := round(avg(end_leads.overall_lead), 6)
        ) as leads,
        whole_index.fingerprint,
        settings.config,
        settings.version
    from end_leads
    cross join whole_index
    cross join settings
    group by all
),

wanted as (
    select
        *,
        hash(concat(a_hash, b_hash) || fingerprint, alike, leads, version) as reuse_key
    from averaged
),

{{ neardup.cached(
    ['a_hash', 'b_hash', 'alike', 'leads'], 'overlap', 'neardup_whole_overlap(
        struct_pack(a_side.text_hash, a_side.text, a_side.title),
        struct_pack(b_side.text_hash, b_side.text, b_side.title),
        fingerprint, config
    )',
    joins='
        inner join whole_texts as a_side on a_hash = a_side.text_hash
        inner join whole_texts as b_side on b_hash = b_side.text_hash'
) }}
