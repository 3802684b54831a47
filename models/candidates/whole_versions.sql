{{ config(materialized='ephemeral') }}

{# The Jaccard of their word pairs, and of those that few other texts have. #}
{% set titled = {'jaccard': 0.4, 'own_jaccard': 0.3} %}
{% set untitled = {'jaccard': 0.7, 'own_jaccard': 0.7} %}
{% set nearly_all = 0.9 %}
{% set short_words = 200 %}
{# An added passage of so many words has matter of its own, where a shorter one may only qualify the rest. #}
{% set proviso_words = 30 %}
{# A text that was revised throughout has at least so many edits and additions, and at most this share of facts. #}
{% set revised = {'edits': 10, 'additions': 4, 'fact_share': 0.4} %}

with whole_comparisons as (
    select * from {{ ref('neardup', 'whole_comparisons') }}
),

limit_words as (
    select {{ neardup.word_patterns('limit') }} as patterns
),

counted as (
    select
        whole_comparisons.*,
        -- A negation or a condition changes what the text says, wherever it is added.
        overlap.edits.facts + len([
            words for words in overlap.edits.clauses
            || [passage for passage in overlap.edits.sentences if len(string_split(passage, ' ')) < {{ proviso_words }}]
            if list_bool_or([contains(words, pattern) for pattern in limit_words.patterns])
        ]) as turns,
        {{ neardup.listed_among('dispute', "array_to_string(overlap.edits.clauses || overlap.edits.sentences, '')") }}
        is not null as is_disputed,
        overlap.edits.a_passages + overlap.edits.b_passages + overlap.edits.insertions as additions,
        additions + overlap.edits.replacements + overlap.edits.facts + overlap.edits.stamps as edit_count,
        -- A passage on each side is one replaced by another.
        abs(overlap.edits.a_passages - overlap.edits.b_passages) as growth
    from whole_comparisons
    cross join limit_words
),

judged as (
    select
        *,
        -- A template is not enough: they must share wording that few other documents have, or nearly all of it.
        case
            when names_agree
                then
                    (overlap.jaccard >= {{ titled.jaccard }} and overlap.own_jaccard >= {{ titled.own_jaccard }})
                    or (overlap.jaccard >= {{ nearly_all }} and overlap.conflicting_code = 0)
            else
                open_alike
                and overlap.jaccard >= {{ untitled.jaccard }} and overlap.own_jaccard >= {{ untitled.own_jaccard }}
        end as may_be_version,
        case
            -- Where only marks differ, it is for the excuses to say whether they matter.
            when edit_count = 0 then false
            -- In a short text any few words are the news, so it may only have been shortened.
            when least(overlap.a_words, overlap.b_words) < {{ short_words }}
                then edit_count = growth and would_keep_longer
            when edit_count >= {{ revised.edits }} and additions >= {{ revised.additions }}
                then turns <= {{ revised.fact_share }} * edit_count
            -- Among few edits, one word may turn its sentence round, so only whole sentences may come and go.
            else turns = 0 and growth > 0 and overlap.edits.replacements + overlap.edits.insertions = 0
        end as is_edited
    from counted
)

select
    * exclude (
        additions, edit_count, growth, turns, is_disputed, is_edited, open_alike, are_in_series, would_keep_longer,
        notices_differ
    ),
    coalesce(may_be_version and is_edited, false)
    and not (notices_differ or is_disputed)
    and not overlap.fills_a_template
    -- A title that one source keeps using names a series.
    and not (are_single_chunks and (are_in_series or overlap.negations_differ)) as is_version
from judged
