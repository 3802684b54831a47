with differences as (
    select * from {{ ref('neardup', 'differences') }}
)

select
    a_chunk,
    b_chunk,
    difference_number
from differences
where
    (kind = 'page number' and (is_one_sided or regexp_matches(lower(text_before), 'page|seite|gina')))
    or (
        kind in ('running line', 'menu')
        and is_one_sided
        and a_negations + b_negations = 0
        and not {{ neardup.states_a_status('a_text || b_text') }}
        and case
            when is_in_both then true
            when other_has_kind then false
            when kind = 'menu' then len(a_figures) + len(b_figures) = 0
            -- What a browser stamps on a printout.
            when regexp_full_match(a_text || b_text, '((https?|file)://\S+|\d+/\d+/\d+,? \d+:\d+( [AP]M)?)') then true
            -- The name of a publication or of its owner, which is a few words around a noun that says so.
            else
                word_count <= 8
                and not regexp_matches(regexp_replace(a_text || b_text, '\b(19|20)\d\d\b', '', 'g'), '[\d:!?]')
                and regexp_matches(
                    lower(a_text || b_text),
                    '\b(handbook|manual|guide|documentation|docs|wiki|knowledge base|help cent(er|re)|intranet|'
                    || 'journal|newsletter|ltd|inc|llc|plc|gmbh|corp|corporation|company|university)\b'
                )
        end
    )
