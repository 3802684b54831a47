with compared_pairs as (
    select * exclude (is_near_copy, is_compared) from {{ ref('neardup', 'compared_pairs') }}
    where is_compared
),

alignments as (
    select * from {{ ref('neardup', 'alignments') }}
),

judged_differences as (
    select * from {{ ref('neardup', 'judged_differences') }}
),

word_differences as (
    select * from {{ ref('neardup', 'word_differences') }}
),

passage_boilerplate as (
    select * from {{ ref('neardup', 'passage_boilerplate') }}
),

documents as (
    select {{ neardup.document_columns() }} from {{ ref('neardup', 'documents') }}
),

ranked_documents as (
    select * from {{ ref('neardup', 'ranked_documents') }}
),

held as (
    select
        a_chunk,
        b_chunk,
        bool_or(excuse is null) as is_held,
        bool_or(excuse is not null and kind in ('menu', 'running line')) as has_furniture
    from judged_differences
    where kind != 'column'
    group by a_chunk, b_chunk
),

excused_titles as (
    select {{ neardup.pair_id('a_chunk', 'b_chunk') }} as document_pair_id
    from judged_differences
    where context = 'title' and excuse is not null
),

real_edits as (
    select
        a_chunk,
        b_chunk,
        count(*) as edit_count,
        sum(word_count) as changed_words,
        -- The gravest edit speaks for the pair.
        arg_min(
            struct_pack(kind, a_words, b_words, description),
            (list_position(['moved', 'swapped', 'added inside', 'added at an end'], kind), -word_count, edit_number)
        ) as gravest
    from word_differences
    where not is_typo
    group by a_chunk, b_chunk
)

select
    compared_pairs.* exclude (diff_key),
    a_document.title as a_title,
    b_document.title as b_title,
    coalesce(not {{ neardup.are_same_words('a_rank.title_words', 'b_rank.title_words') }}, false)
    and excused_titles.document_pair_id is null as titles_conflict,
    a_document.family as a_family,
    b_document.family as b_family,
    a_document.scope as a_scope,
    b_document.scope as b_scope,
    a_document.batch_id as a_batch_id,
    b_document.batch_id as b_batch_id,
    a_document.ordinal as a_ordinal,
    b_document.ordinal as b_ordinal,
    coalesce(a_lines.passage_id, b_lines.passage_id) is not null as has_boilerplate,
    least(a_lines.residual_tokens, b_lines.residual_tokens) as residual_tokens,
    coalesce(held.has_furniture, false) as has_one_sided_boilerplate,
    -- Two texts that were not aligned are not known to agree in anything.
    compared_pairs.rung != 'exact' and coalesce(held.is_held, alignments.diff_key is null) as words_differ,
    coalesce(alignments.alignment.aligned_share, if(compared_pairs.rung = 'exact', 1, 0)) as aligned_share,
    coalesce(
        compared_pairs.rung != 'semantic' or compared_pairs.jaccard >= {{ neardup.same_wording_jaccard() }}
        or aligned_share >= 0.8,
        false
    ) as is_same_wording,
    cast(coalesce(real_edits.edit_count, 0) as integer) as edit_count,
    cast(real_edits.changed_words as integer) as changed_words,
    -- Texts with the same word pairs and no alignment hold the same pieces in another order.
    if(words_differ and is_same_wording, coalesce(real_edits.gravest.kind, 'moved'), null) as edit_kind,
    real_edits.gravest.a_words,
    real_edits.gravest.b_words,
    real_edits.gravest.description as gravest_edit,
    alignments.alignment.a_only_figures,
    alignments.alignment.b_only_figures,
    alignments.alignment.a_negations,
    alignments.alignment.b_negations
from compared_pairs
inner join documents as a_document on compared_pairs.a_doc_id = a_document.doc_id
inner join documents as b_document on compared_pairs.b_doc_id = b_document.doc_id
inner join ranked_documents as a_rank on compared_pairs.a_doc_id = a_rank.doc_id
inner join ranked_documents as b_rank on compared_pairs.b_doc_id = b_rank.doc_id
left join held on compared_pairs.a_chunk = held.a_chunk and compared_pairs.b_chunk = held.b_chunk
left join excused_titles on compared_pairs.document_pair_id = excused_titles.document_pair_id
left join alignments on compared_pairs.diff_key = alignments.diff_key
left join real_edits on compared_pairs.a_chunk = real_edits.a_chunk and compared_pairs.b_chunk = real_edits.b_chunk
left join passage_boilerplate as a_lines on compared_pairs.a_chunk = a_lines.passage_id
left join passage_boilerplate as b_lines on compared_pairs.b_chunk = b_lines.passage_id
