{# Every two texts of a connected component with their score, among its first `most_texts` texts. #}
{% macro component_pairs(most_texts) %}
with members as (
    select component_members.*
    from {{ ref('neardup', 'component_members') }} as component_members
    cross join {{ ref('neardup', 'settings') }} as settings
    qualify
        row_number() over (partition by component_members.component_id order by component_members.text_hash)
        <= {{ most_texts }}
),

paired as (
    select
        a_side.component_id,
        a_side.text_hash as a_hash,
        b_side.text_hash as b_hash,
        text_pairs.score
    from members as a_side
    inner join members as b_side on a_side.component_id = b_side.component_id and a_side.text_hash < b_side.text_hash
    left join {{ ref('neardup', 'text_pairs') }} as text_pairs
        on a_side.text_hash = text_pairs.a_hash and b_side.text_hash = text_pairs.b_hash
)

select * from paired
where score is not null
union all
select
    paired.component_id,
    paired.a_hash,
    paired.b_hash,
    case
        when a_vector.vector is null or b_vector.vector is null then neardup_jaccard(a_side.text, b_side.text)
        else {{ neardup.cosine('a_vector.vector', 'b_vector.vector') }}
    end as score
from paired
inner join {{ ref('neardup', 'texts') }} as a_side on paired.a_hash = a_side.text_hash
inner join {{ ref('neardup', 'texts') }} as b_side on paired.b_hash = b_side.text_hash
left join {{ ref('neardup', 'text_vectors') }} as a_vector on paired.a_hash = a_vector.text_hash
left join {{ ref('neardup', 'text_vectors') }} as b_vector on paired.b_hash = b_vector.text_hash
where paired.score is null
{% endmacro %}
