with whole_matches as (
    select * from {{ ref('neardup', 'whole_matches') }}
),

ranked_documents as (
    select * from {{ ref('neardup', 'ranked_documents') }}
),

documents as (
    select * from {{ ref('neardup', 'documents') }}
),

chunks as (
    select * from {{ ref('neardup', 'chunks') }}
),

whole_search as (
    select * from {{ ref('neardup', 'whole_search') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

items as (
    select
        doc_id as item_id,
        scope_key,
        text_hash,
        title_key,
        keeper_rank
    from ranked_documents
    where text_hash in (select unnest([whole_matches.a_hash, whole_matches.b_hash]) from whole_matches)
),

paired as (
    {{ neardup.item_pairs('items', 'whole_matches') }}
),

chunk_counts as (
    select
        doc_id,
        count(*) as chunk_count
    from chunks
    semi join items on chunks.doc_id = items.item_id
    group by doc_id
),

-- A document with no title goes by its first line, if that is short and does not run on.
sides as materialized (
    select
        documents.doc_id,
        documents.text_hash,
        documents.source,
        items.scope_key,
        items.title_key,
        length(documents.text) as characters,
        coalesce(chunk_counts.chunk_count, 0) as chunk_count,
        regexp_extract_all(
            lower(if(
                items.title_key is null, regexp_extract(documents.text, '^\s*([^\n]{1,120})\n', 1), documents.title
            )),
            '[\p{L}\p{N}]+(?:\.\p{N}+|[+#]+)*'
        ) as name,
        regexp_extract_all(lower(left(documents.text, 500)), '[\p{L}\p{N}]+(?:\.\p{N}+)*') as opening,
        -- Signs and the punctuation inside codes stay.
        hash(trim(regexp_replace(
            regexp_replace(lower(documents.text), '\s[-–|]\s(\D)', ' \1', 'g'), '([,;:.!?]*(\s|$))+', ' ', 'g'
        ))) as words_key,
        {{ neardup.cased_symbols('left(documents.text, 2000)') }} as symbols,
        items.title_key is not null
        and count(distinct documents.text_hash) over (partition by items.scope_key, documents.source, items.title_key)
        >= 3 as is_in_series
    from documents
    inner join items on documents.doc_id = items.item_id
    left join chunk_counts on documents.doc_id = chunk_counts.doc_id
),

described as (
    select
        paired.a_id as a_doc_id,
        paired.b_id as b_doc_id,
        if(a_side.characters >= b_side.characters, paired.a_id, paired.b_id) as longer_doc_id,
        whole_matches.alike,
        whole_matches.leads,
        whole_matches.overlap,
        if(a_side.characters >= b_side.characters, paired.b_id, paired.a_id) as shorter_doc_id,
        if(whole_matches.overlap.a_words <= whole_matches.overlap.b_words, 1, 2) as shorter_side,
        [whole_matches.overlap.a_covered, whole_matches.overlap.b_covered] as covered,
        covered[shorter_side] as shorter_covered,
        covered[3 - shorter_side] as longer_covered,
        coalesce(a_side.source = b_side.source, coalesce(a_side.source, b_side.source) is null) as is_same_source,
        a_side.chunk_count = 1 and b_side.chunk_count = 1 as are_single_chunks,
        coalesce(a_side.title_key = b_side.title_key, len(a_side.name) > 0 and a_side.name = b_side.name)
            as names_agree,
        a_side.title_key is not null and b_side.title_key is not null as have_titles,
        not list_has_all(b_side.opening, a_side.opening[:25])
        and not list_has_all(a_side.opening, b_side.opening[:25]) as openings_conflict,
        a_side.words_key = b_side.words_key
        and len(a_side.opening) > 0
        and coalesce(a_side.symbols = b_side.symbols, true) as has_same_words,
        is_same_source and a_side.is_in_series and b_side.is_in_series as are_in_series,
        not names_agree
        and a_side.name != b_side.name
        and list_has_all(a_side.name, b_side.name) = list_has_all(b_side.name, a_side.name) as names_conflict
    from paired
    inner join sides as a_side on paired.a_id = a_side.doc_id
    inner join sides as b_side on paired.b_id = b_side.doc_id and a_side.scope_key = b_side.scope_key
    inner join whole_matches
        on
            least(a_side.text_hash, b_side.text_hash) = whole_matches.a_hash
            and greatest(a_side.text_hash, b_side.text_hash) = whole_matches.b_hash
),

flagged as (
    select
        described.* exclude (shorter_side, covered, have_titles, openings_conflict, are_in_series),
        -- A template is not enough: they must share wording that few other documents have, or nearly all of it.
        case
            when described.overlap.fills_a_template then false
            -- In a short text a few words are the news, and a title that one source keeps using names a series.
            when
                described.are_single_chunks and (described.are_in_series or described.overlap.negations_differ)
                then false
            -- Without titles, it is the opening that says what a text is about.
            when if(described.have_titles, not described.names_agree, described.openings_conflict) then false
            when described.names_agree
                then
                    (described.overlap.jaccard >= 0.4 and described.overlap.own_jaccard >= 0.3)
                    or (described.overlap.jaccard >= 0.9 and described.overlap.conflicting_code = 0)
            else not described.names_conflict and least(described.overlap.jaccard, described.overlap.own_jaccard) >= 0.7
        end as is_version,
        described.overlap.contained >= 0.8 as may_be_excerpt,
        -- Where facts count, a pair with nearly the same wording is for the rules, and a pair of chunks for the bands.
        whole_search.can_score
        and (
            settings.support = 'none'
            or (described.overlap.jaccard < 0.65 and not (settings.labels_passages and described.are_single_chunks))
        ) as is_scored,
        is_scored and (settings.support = 'none' or described.overlap.conflicting_code = 0) and case settings.support
            when 'mutual' then least(described.shorter_covered, described.longer_covered) >= 0.4
            when 'keeper' then described.shorter_covered >= 0.3
            else true
        end as may_be_rewrite
    from described
    cross join whole_search
    cross join settings
),

rewritten as (
    select unnest([a_doc_id, b_doc_id]) as doc_id from flagged
    where may_be_rewrite
)

select
    flagged.* exclude (is_scored),
    -- The other matches of a possible rewrite show the fit what is not one.
    flagged.is_scored and (
        flagged.a_doc_id in (select rewritten.doc_id from rewritten)
        or flagged.b_doc_id in (select rewritten.doc_id from rewritten)
    ) as is_scored
from flagged
