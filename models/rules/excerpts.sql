{% set status_words = '(?i)\\b(' ~ [
    'draft', 'superseded', 'deprecated', 'obsolete', 'withdrawn', 'retracted', 'archived', 'out ?(of )?dated?',
    'do not use', 'no longer (valid|maintained|applies|in force)', 'not (yet )?approved', 'optional',
    'revoked', 'rescinded', '(was|been|is) (replaced|cancell?ed)', 'expired', 'correction', 'falsely', 'hoax'
] | join('|') ~ ')\\b' %}
{% set disputing_words = '(?i)\\b(' ~ [
    'false(ly|hood|[.!:,;]| (claims?|story|and|because))', '(is|are|was|were|as) (\\w+ly )?false', 'untrue',
    '(not|never|n.t) (true|so|correct|the case|happen\\w*)', 'none of (this|that|it)',
    'myths?', 'hoax', 'rumou?r\\w*', 'debunk\\w*', 'refut\\w*', 'den(y|ies|ied)', 'mislead\\w*', 'misinformation',
    'misconceptions?', 'fabricated', 'fake', 'baseless', 'unfounded', 'no evidence', 'fact.?check\\w*',
    '(is|are|was|were) (\\w+ly )?(wrong|incorrect|inaccurate)', 'wrongly',
    'allege\\w*', 'claim(s|ed)?( that|:)', '(the|this|that) claim', 'scam', 'phishing'
] | join('|') ~ ')(\\W|$)' %}

with whole_pairs as (
    select * from {{ ref('neardup', 'whole_pairs') }}
),

documents as (
    select * from {{ ref('neardup', 'documents') }}
),

compared_pairs as (
    select * from {{ ref('neardup', 'compared_pairs') }}
),

judged_differences as (
    select * from {{ ref('neardup', 'judged_differences') }}
),

candidates as (
    select
        a_doc_id,
        b_doc_id,
        longer_doc_id,
        shorter_doc_id,
        names_agree,
        names_conflict
    from whole_pairs
    where may_be_excerpt
),

sides as materialized (
    select
        doc_id,
        created_at,
        {{ neardup.single_spaced('text') }} as text
    from documents
    where doc_id in (select unnest([candidates.a_doc_id, candidates.b_doc_id]) from candidates)
),

located as (
    select
        candidates.a_doc_id,
        candidates.b_doc_id,
        longer.text,
        -- A mark that says where a text was cut is no part of it.
        regexp_replace(
            shorter.text,
            '^(\[?(\.{3}|…)\]? ?)+|( ?(\.{3}|…|[\[(](\.{3}|…|[^\])]{0,20}truncated[^\])]{0,20})[\])]))+$',
            '', 'gi'
        ) as core,
        strpos(longer.text, core) as first_character
    from candidates
    inner join sides as longer on candidates.longer_doc_id = longer.doc_id
    inner join sides as shorter on candidates.shorter_doc_id = shorter.doc_id
),

verbatim as (
    select
        a_doc_id,
        b_doc_id,
        left(text, first_character - 1) as text_before,
        substr(text, first_character + length(core)) as text_after,
        cast(null as varchar) as gap
    from located
    where
        first_character > 0
        and not regexp_matches(right(text_before, 1), '[\p{L}\p{N}-]')
        and regexp_matches(text_before || text_after, '[\p{L}\p{N}]')
),

held as (
    select
        candidates.a_doc_id,
        candidates.b_doc_id,
        judged_differences.difference_number,
        compared_pairs.a_doc_id = candidates.longer_doc_id as is_a_longer,
        if(is_a_longer, judged_differences.a_text, judged_differences.b_text) as extra,
        judged_differences.is_one_sided and not judged_differences.is_moved and extra != '' as only_adds,
        -- No step or condition is missing where the longer text has only a stop, a hyphen or a section's label.
        judged_differences.context != 'code' and (
            (
                regexp_full_match(extra, '[\s.,:;-]+')
                and not regexp_matches(left(judged_differences.text_after, 1), '\p{N}')
            )
            or (
                regexp_full_match(trim(extra), '\p{Lu}[\p{L}/]+( [\p{L}/]+){0,3}:')
                and regexp_matches(judged_differences.text_before, '(^|[.!?])\s*$')
                and not regexp_matches(extra, '{{ status_words }}')
                and judged_differences.a_negations = judged_differences.b_negations
            )
        ) as is_slight,
        case
            when is_slight and not (judged_differences.is_at_end and regexp_matches(extra, '\p{L}')) then null
            when not judged_differences.is_at_end then 'middle'
            when regexp_matches(judged_differences.text_before, '[\p{L}\p{N}]') then 'end'
            else 'top'
        end as place
    from candidates
    anti join verbatim on candidates.a_doc_id = verbatim.a_doc_id and candidates.b_doc_id = verbatim.b_doc_id
    inner join compared_pairs
        on
            compared_pairs.level = 'document'
            and candidates.a_doc_id = least(compared_pairs.a_doc_id, compared_pairs.b_doc_id)
            and candidates.b_doc_id = greatest(compared_pairs.a_doc_id, compared_pairs.b_doc_id)
    inner join judged_differences
        on compared_pairs.a_chunk = judged_differences.a_chunk and compared_pairs.b_chunk = judged_differences.b_chunk
    where judged_differences.excuse is null
),

contained as (
    select * from verbatim
    union all
    select
        a_doc_id,
        b_doc_id,
        coalesce(string_agg(extra, ' ' order by difference_number) filter (place = 'top'), '') as text_before,
        coalesce(string_agg(extra, ' ' order by difference_number) filter (place = 'end'), '') as text_after,
        arg_min(extra, difference_number) filter (place = 'middle') as gap
    from held
    group by a_doc_id, b_doc_id
    having bool_and(only_adds)
),

measured as (
    select
        contained.*,
        len(regexp_extract_all(text_before, '[\p{L}\p{N}]+')) as words_before,
        len(regexp_extract_all(text_after, '[\p{L}\p{N}]+')) as words_after,
        -- A banner is short. A copyright notice is not one, and nor is the rest of a sentence that was cut.
        text_before || text_after != '' and words_before < 20 and words_after < 15
        and not (words_after >= 3 and regexp_matches(text_after, '^,? ?\p{Ll}'))
        and not (words_before = 0 and regexp_matches(text_after, '(?i)^\W*(©|copyright|\(c\) \d)')) as adds_little,
        regexp_matches(
            if(words_before < 60, text_before, '') || ' ' || if(words_after < 60, text_after, ''),
            '{{ status_words }}'
        ) as adds_a_status,
        regexp_matches(text_before, '(?i)(\b(not|never|no|unless|cannot)|n[''’]t) [^.!?]{0,80}$') as cuts_a_negation,
        regexp_matches(right(text_before, 200), '(?i)(<(del|s|strike)>|~~) ?$') as is_struck_out,
        -- A text that quotes another, or reports it, need not agree with it.
        regexp_matches(right(text_before, 40), '(?i)([“‘«„「]|(^|\s)(["'']|>)|<blockquote>|\b(that|whether|if)) ?$')
        or regexp_matches(
            right(text_before, 80), '(?i)\b(said|says|wrote|writes|reads?|post(ed)?|tweet(ed)?)\b[^.]*: ?$'
        )
        or regexp_matches(right(text_before, 80), '(?i)\b(as follows|the following|below)\b[^.]*[.:] ?$') as is_quoted,
        regexp_extract(right(text_before, 300) || ' ' || left(text_after, 300), '{{ disputing_words }}', 1) as dispute,
        regexp_matches(shorter.text, '[^.][.!?]$') as ends_a_sentence,
        -- The shorter text then says something else: another figure or path, or a sentence without its condition.
        if(
            ends_a_sentence,
            regexp_matches(text_after, '^,? ?\p{Ll}'),
            regexp_matches(text_after, '^([.,]?\p{N}|/)') and regexp_matches(shorter.text, '[\p{L}\p{N}]$')
        ) as cuts_a_statement,
        coalesce(shorter.created_at > longer.created_at, false) and ends_a_sentence
        and (candidates.names_agree or (words_before = 0 and not candidates.names_conflict))
        and words_before + words_after > 0 as is_newer_version
    from contained
    inner join candidates on contained.a_doc_id = candidates.a_doc_id and contained.b_doc_id = candidates.b_doc_id
    inner join sides as shorter on candidates.shorter_doc_id = shorter.doc_id
    inner join sides as longer on candidates.longer_doc_id = longer.doc_id
),

doubted as (
    select
        *,
        case
            when gap is not null
                then 'the shorter text lacks words from the middle of the longer: ' || {{ neardup.quoted('gap') }}
            when adds_little or adds_a_status or is_struck_out
                then
                    'what the longer text adds may be a banner: '
                    || {{ neardup.quoted('trim(text_before || text_after)') }}
            when cuts_a_negation then 'the shorter text starts after a negation, in the middle of a sentence'
            when dispute != ''
                then 'the longer text may dispute the shorter: beside it, it says ' || {{ neardup.quoted('dispute') }}
            when is_quoted then 'the longer text only quotes the shorter, and may not agree with it'
            when cuts_a_statement
                then 'where the shorter text ends, the longer goes on ' || {{ neardup.quoted('text_after') }}
            when is_newer_version
                then 'the shorter text is a newer one with the same title or opening, which may have removed a step'
        end as doubt
    from measured
)

select
    a_doc_id,
    b_doc_id,
    if(doubt is null, 'merge', 'review') as decision,
    coalesce(doubt, if(
        words_before + words_after = 0,
        'the fuller text adds only punctuation or the labels of sections',
        format('it is an unbroken part of the fuller text, which has {} more words', words_before + words_after)
    )) as reason
from doubted
