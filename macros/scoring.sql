{# Whether a cosine threshold could merge passages. Otherwise labels are of whole documents only. #}
{% macro scores_passages() -%}
    (settings.labels_passages or settings.threshold is not null)
{%- endmacro %}


{# The lower edges of the learned score's bands. #}
{% macro score_edges() -%}
    [0, 0.1, 0.3, 0.5, 0.7, 0.85, 0.95, 0.99]
{%- endmacro %}


{# A pair is scored by the weights of its fold, which no label of that fold has trained. #}
{% macro fold_count() -%}
    10
{%- endmacro %}


{% macro fold_of(pair_key) -%}
    cast(md5_number({{ pair_key }}) % {{ neardup.fold_count() }} as integer)
{%- endmacro %}


{# The fewest labels that a fit needs: in all, and of each answer. #}
{% macro labels_to_fit() -%}
    {{ return({'all': 30, 'each': 5}) }}
{%- endmacro %}


{# The opaque name of a stratum. Its start names the definition, unless that is the default, and `kind` is s or d. #}
{% macro stratum_code(kind, design, cell) -%}
    if(settings.definition_name = 'same_facts', '', settings.definition_name || '.')
    || '{{ kind }}' || left(md5({{ design }}), {{ 4 if kind == 's' else 8 }}) || '-' || left(md5({{ cell }}), 6)
{%- endmacro %}


{# The rewrites in `pair_evidence` to which no rule but the verifier's could object. #}
{% macro unopposed_rewrites() %}
    with raised as (
        select '' as a_chunk, '' as b_chunk, '' as rule where false
        {% for rule in neardup.in_force('rules') if rule != 'unsupported_sentence' -%}
        union all
        select a_chunk, b_chunk, {{ neardup.literal(rule) }} from {{ neardup.listed_model('rules', rule) }}
        {% endfor %}
    ),

    opposed as (
        select least(a_chunk, b_chunk) as a_chunk, greatest(a_chunk, b_chunk) as b_chunk
        from raised
        inner join settings on list_contains(settings.active_rules, raised.rule)
    )

    select pair_evidence.*
    from {{ ref('neardup', 'pair_evidence') }} as pair_evidence
    anti join opposed using (a_chunk, b_chunk)
    cross join settings
    where
        pair_evidence.words_differ
        and not pair_evidence.is_same_wording
        and settings.support != 'none'
        and not settings.quick
        and list_contains(settings.active_rules, 'unsupported_sentence')
{% endmacro %}
