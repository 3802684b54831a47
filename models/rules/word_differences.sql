with compared_pairs as (
    select * from {{ ref('neardup', 'compared_pairs') }}
),

word_diffs as (
    select * from {{ ref('neardup', 'word_diffs') }}
),

word_counts as (
    select * from {{ ref('neardup', 'word_counts') }}
),

edits as (
    select
        diff_key,
        generate_subscripts(diff.edits, 1) as edit_number,
        unnest(diff.edits, recursive := true)
    from word_diffs
),

spellings as materialized (
    select distinct unnest([unknown_spelling, other_spelling]) as word
    from edits
    where unknown_spelling is not null
),

counts as materialized (
    select word_counts.*
    from word_counts
    semi join spellings on word_counts.word = spellings.word
)

select
    compared_pairs.a_chunk,
    compared_pairs.b_chunk,
    edits.edit_number,
    case
        when edits.is_moved then 'moved'
        when edits.a_words != '' and edits.b_words != '' then 'swapped'
        when edits.is_at_end then 'added at an end'
        else 'added inside'
    end as kind,
    edits.a_words,
    edits.b_words,
    edits.word_count,
    edits.a_figures,
    edits.b_figures,
    edits.a_negations,
    edits.b_negations,
    -- One keystroke apart, where one spelling is rare and in no dictionary, and the other is a word.
    edits.unknown_spelling is not null
    and coalesce(unknown_count.document_count, 0) <= 2
    and (edits.other_is_known or coalesce(other_count.document_count, 0) >= 5) as is_typo
from compared_pairs
inner join edits on compared_pairs.diff_key = edits.diff_key
left join counts as unknown_count on edits.unknown_spelling = unknown_count.word
left join counts as other_count on edits.other_spelling = other_count.word
