with held_pairs as (
    select * from {{ ref('neardup', 'held_pairs') }}
),

judged_differences as (
    select * from {{ ref('neardup', 'judged_differences') }}
),

documents as not materialized (
    select {{ neardup.document_columns() }} from {{ ref('neardup', 'documents') }}
),

passages as not materialized (
    select * from {{ ref('neardup', 'passages') }}
),

holds as (
    select
        a_id || if(level = 'document', '#whole', '') as kept_passage,
        b_id || if(level = 'document', '#whole', '') as other_passage,
        a_doc_id,
        b_doc_id,
        needs_own_answer,
        1 / len(causes) as share,
        unnest(causes) as names
    from held_pairs
    where is_asked
),

by_name as (
    select
        *,
        unnest(names) as cause
    from holds
),

-- A question about the very words is the safer one, but copies of one pair do not make words recur. A cause that is
-- only a small part of what holds its pairs saves no time.
asked as (
    select
        cause,
        count(distinct [kept_passage, other_passage]) as pairs
    from by_name
    group by cause
    having count(distinct [a_doc_id, b_doc_id]) >= if(bool_or(cause = names[-1]), 2, 3) and round(sum(share), 6) >= 1.5
),

asked_names as (
    select
        by_name.kept_passage,
        by_name.other_passage,
        by_name.needs_own_answer,
        list(asked.cause order by list_position(by_name.names, by_name.cause)) filter (asked.cause is not null) as names
    from by_name
    left join asked on by_name.cause = asked.cause
    group by by_name.kept_passage, by_name.other_passage, by_name.needs_own_answer, by_name.names
),

nearest as (
    select distinct
        kept_passage,
        other_passage,
        needs_own_answer,
        names[1] as cause
    from asked_names
),

-- A pair that has four causes is a quarter settled by each.
shares as (
    select
        cause,
        if(needs_own_answer, 0.1, 1) / count(*) over (partition by kept_passage, other_passage) as share
    from nearest
),

worth as (
    select
        cause,
        round(sum(share), 6) as worth
    from shares
    group by cause
),

instances as (
    select
        by_name.cause,
        by_name.a_doc_id,
        by_name.b_doc_id,
        judged.exact_cause,
        judged.word_count,
        judged.difference_number,
        by_name.kept_passage,
        by_name.other_passage,
        if(by_name.kept_passage = judged.a_chunk, judged.a_text, judged.b_text) as a_text,
        if(by_name.kept_passage = judged.a_chunk, judged.b_text, judged.a_text) as b_text,
        if(by_name.kept_passage = judged.a_chunk, judged.a_start, judged.b_start) as a_start,
        if(by_name.kept_passage = judged.a_chunk, judged.b_start, judged.a_start) as b_start
    from by_name
    inner join judged_differences as judged
        on
            least(by_name.kept_passage, by_name.other_passage) = judged.a_chunk
            and greatest(by_name.kept_passage, by_name.other_passage) = judged.b_chunk
    semi join asked on by_name.cause = asked.cause
    where
        judged.excuse is null
        and (
            by_name.cause = judged.exact_cause
            or (by_name.cause = judged.general_cause and {{ neardup.is_plain_difference() }})
        )
    qualify row_number() over (
        partition by by_name.cause, by_name.kept_passage, by_name.other_passage
        order by judged.word_count desc, md5(by_name.other_passage || judged.difference_number) asc
    ) = 1
),

varied as (
    select
        *,
        row_number() over (partition by cause, lower(exact_cause) order by kept_passage, other_passage)
        + row_number() over (partition by cause, a_doc_id order by kept_passage, other_passage) as repetition,
        row_number() over (partition by cause order by word_count desc, kept_passage asc, other_passage asc) = 1
            as is_largest
    from instances
),

-- A yes covers the largest too, so that is shown first. The rest are as unlike as they can be.
shown as (
    select
        *,
        row_number() over (
            partition by cause order by is_largest desc, repetition asc, md5(kept_passage || other_passage) asc
        ) as place
    from varied
    qualify place <= 5
),

examples as (
    select
        shown.cause,
        list(struct_pack(
            shown.a_doc_id,
            shown.b_doc_id,
            a_title := a_side.title,
            b_title := b_side.title,
            shown.a_text,
            shown.b_text,
            a_around := {{ neardup.words_around('a_passage.text', 'shown.a_start', 'shown.a_text') }},
            b_around := {{ neardup.words_around('b_passage.text', 'shown.b_start', 'shown.b_text') }}
        ) order by shown.place) as examples
    from shown
    inner join documents as a_side on shown.a_doc_id = a_side.doc_id
    inner join documents as b_side on shown.b_doc_id = b_side.doc_id
    inner join passages as a_passage on shown.kept_passage = a_passage.passage_id
    inner join passages as b_passage on shown.other_passage = b_passage.passage_id
    group by shown.cause
)

select
    asked.cause,
    row_number() over (order by worth.worth desc, asked.pairs desc, asked.cause asc) as place,
    asked.pairs,
    examples.examples
from asked
inner join worth on asked.cause = worth.cause
inner join examples on asked.cause = examples.cause
