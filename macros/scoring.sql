{# The Jaccard from which two texts have the same wording, so that their differences are edits and no rewrite. #}
{% macro same_wording_jaccard() -%}
    0.65
{%- endmacro %}


{# Whether a cosine threshold could merge passages. Otherwise labels are of whole documents only. #}
{% macro scores_passages() -%}
    (settings.labels_passages or settings.threshold is not null)
{%- endmacro %}


{# The lower edges of the learned score's bands. #}
{% macro score_edges() -%}
    [0, 0.03, 0.1, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99, 0.997, 0.999]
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


{# The opaque name of a stratum. Its start names the definition, unless that is the default, and then the level. #}
{% macro stratum_code(level, design, cell) -%}
    if(settings.definition_name = 'same_facts', '', settings.definition_name || '.')
    || if({{ level }} = 'chunk', 's' || left(md5({{ design }}), 4), 'd' || left(md5({{ design }}), 8))
    || '-' || left(md5({{ cell }}), 6)
{%- endmacro %}

{# The level whose score the calibration card describes. #}
{% macro calibrated_level() -%}
    if({{ neardup.scores_passages() }}, 'chunk', 'document')
{%- endmacro %}
