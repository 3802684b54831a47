{# The decisions about documents in `decisions`, with the answers of review put before them. #}
{% macro with_answers(decisions) %}
    with answered as (
        select
            decisions.* replace (
                coalesce(answers.decision, decisions.decision) as decision,
                if(answers.decision is null, decisions.basis, 'answer') as basis,
                coalesce(answers.rung, decisions.rung) as rung,
                if(answers.decision is null, decisions.score, coalesce(answers.jaccard, decisions.score, 0)) as score,
                if(answers.decision is null, decisions.threshold, null) as threshold,
                coalesce(answers.decision = 'merge', decisions.is_approved) as is_approved,
                if(answers.decision is null, decisions.keeper_id, null) as keeper_id,
                coalesce(answers.reason, decisions.reason) as reason
            )
        from {{ decisions }} as decisions
        left join {{ ref('neardup', 'answered_documents') }} as answers using (a_doc_id, b_doc_id)
    ),

    matches as (
        select unnest([a_doc_id, b_doc_id]) as doc_id, unnest([b_doc_id, a_doc_id]) as match_id, basis
        from answered
        where decision = 'merge'
    ),

    objected_places as (
        select least(pairs.a_doc_id, pairs.b_doc_id) as a_doc_id, greatest(pairs.a_doc_id, pairs.b_doc_id) as b_doc_id
        from {{ ref('neardup', 'standing_objections') }} as objections
        inner join {{ ref('neardup', 'pair_evidence') }} as pairs using (a_chunk, b_chunk)
        where objections.action = 'exclude' and objections.is_about_place
    ),

    exclusions as (
        select
            a_doc_id,
            b_doc_id,
            unnest([a_doc_id, b_doc_id]) as doc_id,
            unnest([b_doc_id, a_doc_id]) as other_id
        from answered
        anti join objected_places using (a_doc_id, b_doc_id)
        where decision = 'exclude' and basis != 'answer'
    ),

    -- A difference in wording from one of a keeper's copies must not keep out what was approved for that keeper.
    lifted as (
        select exclusions.a_doc_id, exclusions.b_doc_id, min(approved.match_id) as match_id
        from exclusions
        inner join matches as approved on exclusions.doc_id = approved.doc_id and approved.basis = 'answer'
        inner join matches as other on exclusions.other_id = other.doc_id and approved.match_id = other.match_id
        group by all
    )

    select
        answered.* replace (
            if(lifted.match_id is null, answered.decision, 'distinct') as decision,
            answered.reason || coalesce('; but after review, both match ' || lifted.match_id, '') as reason
        )
    from answered
    left join lifted using (a_doc_id, b_doc_id)
{% endmacro %}


{# The `general_cause` of a difference in case alone, where one side is all capitals. #}
{% macro capitals_cause() -%}
    'one side is in capitals'
{%- endmacro %}


{# Whether an answer about a `general_cause` may excuse a difference. Only one about its very words may excuse the rest.
   A yes to a kind covers what nobody saw, so this lists what may be covered, and leaves out whatever it does not know. #}
{% macro is_plain_difference() -%}
    (context != 'code' and len(a_figures) + len(b_figures) = 0 and a_negations = b_negations and case
        when kind = 'case' then
            -- A unit follows its figure, or is short and has a capital inside.
            not regexp_matches(text_before, '\pN[^\pL,.;]{0,2}$|[\pL\pN]/$')
            and not regexp_matches(a_text || b_text || left(text_after, 1), '\pN')
            and list_bool_and([
                if(
                    general_cause = {{ neardup.capitals_cause() }},
                    length(spelling) > 4 or spelling = upper(spelling) or spelling[2:] = lower(spelling[2:]),
                    regexp_full_match(spelling, '\pL\p{Ll}{4,}|\p{Lu}{5,}')
                    and not regexp_matches(text_after, '^\s?\pN')
                ) for spelling in [a_text, b_text]
            ])
        when kind in (
            'punctuation', 'spacing', 'typography', 'emphasis', 'heading mark', 'quote mark', 'ruler', 'bullet'
        )
            then
                regexp_full_match(a_text || b_text, '[\s,.;:()"''‘’“”«»\p{Pd}*_#•]*')
                and not regexp_matches(text_before, '\pN[^\pL]{0,2}$')
                and not regexp_matches(text_after, '^[^\pL]{0,2}\pN')
                -- A mark or a space inside a word makes other words of it.
                and not (regexp_matches(text_before, '\pL$') and regexp_matches(text_after, '^\pL'))
        else false
    end)
{%- endmacro %}


{# The words before and after a difference in one side's own text. #}
{% macro words_around(text, start, words) -%}
    struct_pack(
        before := if({{ start }} > 30, '…', '') || right(left({{ text }}, {{ start }}), 30),
        after := substr({{ text }}, {{ start }} + length({{ words }}) + 1, 30)
        || if(length({{ text }}) > {{ start }} + length({{ words }}) + 30, '…', '')
    )
{%- endmacro %}
