with document_candidates as (
    select * from {{ ref('neardup', 'document_candidates') }}
),

whole_verdicts as (
    select * from {{ ref('neardup', 'whole_verdicts') }}
),

verdicts as (
    select * from {{ ref('neardup', 'verdicts') }}
),

pair_evidence as (
    select * from {{ ref('neardup', 'pair_evidence') }}
),

standing_objections as (
    select * from {{ ref('neardup', 'standing_objections') }}
),

ranked_chunks as (
    select * from {{ ref('neardup', 'ranked_chunks') }}
),

passage_boilerplate as (
    select * from {{ ref('neardup', 'passage_boilerplate') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

chunk_verdicts as (
    select
        *,
        least(a_doc_id, b_doc_id) as first_doc_id,
        greatest(a_doc_id, b_doc_id) as second_doc_id
    from verdicts
    where level = 'chunk' and a_doc_id != b_doc_id
),

needed as (
    select ranked_chunks.*
    from ranked_chunks
    anti join passage_boilerplate
        on ranked_chunks.chunk_id = passage_boilerplate.passage_id and passage_boilerplate.is_pure
),

needed_counts as (
    select
        doc_id,
        count(*) as chunk_count
    from needed
    group by doc_id
),

match_ends as (
    select
        *,
        unnest([a_chunk, b_chunk]) as own_chunk,
        unnest([b_chunk, a_chunk]) as other_chunk
    from chunk_verdicts
    where decision = 'merge'
),

matched_chunks as (
    select
        match_ends.first_doc_id,
        match_ends.second_doc_id,
        needed.doc_id,
        needed.ordinal,
        min(other.ordinal) as first_match,
        max(other.ordinal) as last_match,
        arg_max(
            struct_pack(match_ends.score, match_ends.rung, match_ends.threshold, match_ends.reason),
            (match_ends.score, match_ends.other_chunk)
        ) as best,
        min(match_ends.reason) filter (match_ends.decided_by = 'override') as approval
    from match_ends
    inner join needed on match_ends.own_chunk = needed.chunk_id
    inner join ranked_chunks as other on match_ends.other_chunk = other.chunk_id
    group by all
),

ordered as (
    select
        *,
        last_match < lag(first_match) over (partition by first_doc_id, second_doc_id, doc_id order by ordinal)
            as is_out_of_order
    from matched_chunks
),

coverage as (
    select
        first_doc_id,
        second_doc_id,
        count(*) as matched_count,
        coalesce(bool_or(is_out_of_order), false) as is_reordered,
        min(approval) as approval,
        min(approval) is not null as is_approved,
        arg_min(best, (list_position(['semantic', 'lexical', 'exact'], best.rung), best.score, best.reason)) as weakest
    from ordered
    group by first_doc_id, second_doc_id
),

marked_apart as (
    select
        verdicts.*,
        pair_evidence.words_differ
    from verdicts
    inner join pair_evidence on verdicts.a_chunk = pair_evidence.a_chunk and verdicts.b_chunk = pair_evidence.b_chunk
    where verdicts.decided_by = 'override' and verdicts.decision = 'distinct'
),

-- What a person or the user's own rule says of two passages also holds for the documents around them.
vetoes as (
    select
        document_candidates.a_doc_id,
        document_candidates.b_doc_id,
        'two of their passages: ' || marked_apart.reason as reason,
        marked_apart.words_differ
    from marked_apart
    inner join ranked_chunks as a_side on marked_apart.a_hash = a_side.text_hash
    inner join ranked_chunks as b_side on marked_apart.b_hash = b_side.text_hash
    inner join document_candidates
        on
            least(a_side.doc_id, b_side.doc_id) = document_candidates.a_doc_id
            and greatest(a_side.doc_id, b_side.doc_id) = document_candidates.b_doc_id
    where document_candidates.rung != 'exact'
    union all
    select
        least(a_doc_id, b_doc_id) as a_doc_id,
        greatest(a_doc_id, b_doc_id) as b_doc_id,
        'two of their passages: ' || reason as reason,
        words_differ
    from marked_apart
    union all
    select
        chunk_verdicts.first_doc_id as a_doc_id,
        chunk_verdicts.second_doc_id as b_doc_id,
        standing_objections.rule || ': ' || standing_objections.reason as reason,
        false as words_differ
    from standing_objections
    inner join settings on list_contains(settings.extra_rules, standing_objections.rule)
    inner join chunk_verdicts
        on standing_objections.a_chunk = chunk_verdicts.a_chunk and standing_objections.b_chunk = chunk_verdicts.b_chunk
),

-- Two documents with the same words may be cut differently. That their chunks then differ says nothing of them.
vetoed as (
    select
        vetoes.a_doc_id,
        vetoes.b_doc_id,
        min(vetoes.reason) as reason
    from vetoes
    left join pair_evidence as whole
        on
            whole.level = 'document'
            and vetoes.a_doc_id = least(whole.a_doc_id, whole.b_doc_id)
            and vetoes.b_doc_id = greatest(whole.a_doc_id, whole.b_doc_id)
    where not vetoes.words_differ or coalesce(whole.words_differ, true)
    group by vetoes.a_doc_id, vetoes.b_doc_id
),

judged as (
    select
        document_candidates.a_doc_id,
        document_candidates.b_doc_id,
        whole as whole_verdict,
        coverage.weakest,
        coalesce(coverage.is_approved or whole.decided_by = 'override', false) as is_approved,
        case
            when vetoed.reason is not null then ['exclude', 'whole', vetoed.reason]
            when whole.decision = 'merge' then ['merge', 'whole', 'as whole documents, ' || whole.reason]
            -- Chunks that match have been through the verifier themselves.
            when
                whole.rule != 'unsupported_sentence'
                and not coalesce(coverage.is_approved and whole.decision = 'review', false)
                then [whole.decision, 'whole', whole.reason]
            when coverage.matched_count = a_needs.chunk_count + b_needs.chunk_count and not coverage.is_reordered
                then [
                    'merge',
                    'chunks',
                    if(coverage.matched_count = 2, '', 'every chunk has a match, and ' || if(
                        coverage.is_approved, 'one is ', 'in the weakest '
                    )) || coalesce(coverage.approval, coverage.weakest.reason)
                ]
            when whole.rule is not null then [whole.decision, 'whole', whole.reason]
            when coverage.matched_count = a_needs.chunk_count + b_needs.chunk_count
                then ['review', 'chunks', 'every chunk has a match, but in another order']
            else ['distinct', 'chunks', format(
                'only {} of their {} chunks have an accepted match in the other',
                coalesce(coverage.matched_count, 0), coalesce(a_needs.chunk_count + b_needs.chunk_count, 0)
            )]
        end as outcome,
        outcome[1] = 'merge' or vetoed.reason is not null as is_settled
    from document_candidates
    left join verdicts as whole
        on
            whole.level = 'document'
            and document_candidates.a_doc_id = least(whole.a_doc_id, whole.b_doc_id)
            and document_candidates.b_doc_id = greatest(whole.a_doc_id, whole.b_doc_id)
    left join coverage
        on
            document_candidates.a_doc_id = coverage.first_doc_id
            and document_candidates.b_doc_id = coverage.second_doc_id
    left join needed_counts as a_needs on document_candidates.a_doc_id = a_needs.doc_id
    left join needed_counts as b_needs on document_candidates.b_doc_id = b_needs.doc_id
    left join
        vetoed
        on document_candidates.a_doc_id = vetoed.a_doc_id and document_candidates.b_doc_id = vetoed.b_doc_id
),

as_copies as (
    select
        a_doc_id,
        b_doc_id,
        outcome[1] as decision,
        outcome[2] as basis,
        if(basis = 'whole', whole_verdict.rung, weakest.rung) as rung,
        if(basis = 'whole', coalesce(whole_verdict.score, 0), weakest.score) as score,
        if(basis = 'whole', null, weakest.threshold) as threshold,
        is_approved,
        is_settled,
        outcome[3] as reason
    from judged
),

unreviewed as (
    select
        as_copies.* exclude (is_settled),
        cast(null as varchar) as keeper_id
    from as_copies
    anti join whole_verdicts
        on
            as_copies.a_doc_id = whole_verdicts.a_doc_id
            and as_copies.b_doc_id = whole_verdicts.b_doc_id
            and not as_copies.is_settled
    union all by name
    select
        whole_verdicts.*,
        false as is_approved
    from whole_verdicts
    semi join as_copies
        on
            whole_verdicts.a_doc_id = as_copies.a_doc_id
            and whole_verdicts.b_doc_id = as_copies.b_doc_id
            and not as_copies.is_settled
)

select * from (
    {{ neardup.with_answers('unreviewed') }}
)
