{% set excerpt_share = 0.8 %}
{# How well a rewrite must be covered, by the support that the definition asks for. #}
{% set covered = {'mutual': 0.4, 'keeper': 0.3} %}

with whole_versions as (
    select * from {{ ref('neardup', 'whole_versions') }}
),

whole_search as (
    select * from {{ ref('neardup', 'whole_search') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
),

flagged as (
    select
        pairs.*,
        pairs.overlap.contained >= {{ excerpt_share }} as may_be_excerpt,
        -- Where facts count, a pair with nearly the same wording is for the rules, and a pair of chunks for the bands.
        whole_search.can_score
        and (
            settings.support = 'none'
            or (
                pairs.overlap.jaccard < {{ neardup.same_wording_jaccard() }}
                and not (settings.labels_passages and pairs.are_single_chunks)
            )
        ) as is_scored,
        is_scored and (settings.support = 'none' or pairs.overlap.conflicting_code = 0) and case settings.support
            when 'mutual' then least(pairs.shorter_covered, pairs.longer_covered) >= {{ covered.mutual }}
            when 'keeper' then pairs.shorter_covered >= {{ covered.keeper }}
            else true
        end as may_be_rewrite
    from whole_versions as pairs
    cross join whole_search
    cross join settings
),

rewritten as (
    select unnest([a_doc_id, b_doc_id]) as doc_id from flagged
    where may_be_rewrite
)

select
    {{ neardup.document_pair_id('flagged.a_doc_id', 'flagged.b_doc_id') }} as pair_id,
    flagged.* exclude (is_scored),
    -- The other matches of a possible rewrite show the fit what is not one.
    flagged.is_scored and (
        flagged.a_doc_id in (select rewritten.doc_id from rewritten)
        or flagged.b_doc_id in (select rewritten.doc_id from rewritten)
    ) as is_scored
from flagged
