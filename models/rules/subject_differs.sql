{{ config(materialized='ephemeral') }}

with pair_evidence as (
    select * from {{ ref('neardup', 'pair_evidence') }}
),

word_differences as (
    select * from {{ ref('neardup', 'word_differences') }}
),

titles as (
    select
        a_chunk,
        b_chunk,
        {{ neardup.subject_words('a_title') }} as a_title_words,
        {{ neardup.subject_words('b_title') }} as b_title_words
    from pair_evidence
    where lower(a_title) != lower(b_title) and edit_count > 0
),

swaps as (
    select
        word_differences.*,
        [
            word for word in {{ neardup.subject_words('word_differences.a_words') }}
            if list_contains(titles.a_title_words, word) and not list_contains(titles.b_title_words, word)
        ] as a_subject,
        [
            word for word in {{ neardup.subject_words('word_differences.b_words') }}
            if list_contains(titles.b_title_words, word) and not list_contains(titles.a_title_words, word)
        ] as b_subject
    from word_differences
    inner join titles on word_differences.a_chunk = titles.a_chunk and word_differences.b_chunk = titles.b_chunk
    where
        word_differences.kind = 'swapped' and not word_differences.is_typo
        -- Cutting a text into words costs more than looking for one.
        and list_bool_or([contains(lower(word_differences.a_words), word) for word in titles.a_title_words])
)

select
    a_chunk,
    b_chunk,
    'exclude' as action,
    format(
        'the subject differs as the titles do: "{}" against "{}"',
        arg_min(a_subject[1], edit_number), arg_min(b_subject[1], edit_number)
    ) as reason
from swaps
-- Two forms of one word, such as counts and counting, name one subject.
where
    left(a_subject[1], greatest(4, least(length(a_subject[1]), length(b_subject[1])) - 1))
    != left(b_subject[1], greatest(4, least(length(a_subject[1]), length(b_subject[1])) - 1))
group by a_chunk, b_chunk
