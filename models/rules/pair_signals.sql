with whole_pairs as (
    select * from {{ ref('neardup', 'whole_pairs') }}
),

whole_findings as (
    select * from {{ ref('neardup', 'whole_findings') }}
)

select
    whole_pairs.a_doc_id,
    whole_pairs.b_doc_id,
    whole_pairs.alike.cosine,
    whole_pairs.alike.words as word_cosine,
    whole_pairs.alike.grams as gram_cosine,
    whole_pairs.alike.heading as heading_cosine,
    whole_pairs.alike.codes as code_cosine,
    whole_pairs.leads.cosine as cosine_lead,
    whole_pairs.leads.words as word_lead,
    whole_pairs.leads.grams as gram_lead,
    whole_pairs.leads.heading as heading_lead,
    whole_pairs.leads.codes as code_lead,
    whole_pairs.leads.weaker as weaker_lead,
    whole_pairs.leads.overall as overall_lead,
    whole_pairs.leads.weaker > 0 as is_mutual_best,
    whole_pairs.leads.cosine_crowd as cosine_crowd_lead,
    whole_pairs.leads.words_crowd as word_crowd_lead,
    whole_pairs.leads.grams_crowd as gram_crowd_lead,
    whole_pairs.shorter_covered,
    whole_pairs.longer_covered,
    whole_pairs.overlap.jaccard,
    whole_pairs.overlap.own_jaccard,
    whole_pairs.overlap.fills_a_template,
    round(abs(ln((whole_pairs.overlap.a_words + 1) / (whole_pairs.overlap.b_words + 1))), 5) as length_gap,
    whole_pairs.overlap.shared_code,
    whole_pairs.overlap.shared_code_rarity,
    whole_pairs.overlap.conflicting_code,
    whole_pairs.overlap.shared_heading_code,
    whole_pairs.overlap.conflicting_heading_code,
    whole_pairs.overlap.missing_heading_code,
    whole_pairs.names_agree as titles_agree,
    whole_pairs.names_conflict as titles_conflict,
    whole_pairs.is_same_source,
    whole_findings.wording_objections,
    if(whole_pairs.overlap.are_records, round(list_sum([
        (each.contained + each.covered - 1) * if(each.identifies, 1, 0.5)
        for each in whole_pairs.overlap.fields if each.relation is not null
    ]), 5), null) as field_agreement,
    -- Needs no labels: a likely pair is alike, and stands out from the other matches of both sides.
    round(
        whole_pairs.alike.blend + whole_pairs.alike.phrases / 2
        + whole_pairs.leads.blend + whole_pairs.leads.blend_crowd
        + coalesce(field_agreement, 0) / 2
        + (whole_pairs.overlap.shared_code_rarity - sign(whole_pairs.overlap.conflicting_heading_code)) / 2
        - if(whole_pairs.is_same_source, 1, 0), 5
    ) as prior
from whole_pairs
inner join whole_findings
    on whole_pairs.a_doc_id = whole_findings.a_doc_id and whole_pairs.b_doc_id = whole_findings.b_doc_id
where whole_pairs.is_scored
