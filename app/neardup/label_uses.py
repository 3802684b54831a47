"""What the last build used each labelled pair for. The summary, the page and the report count labels by this."""

LABEL_USES = """
    select
        pair_key,
        case
            when consensus = 'unsure' then 'nothing, since the answer was unsure'
            when level = 'document' and is_counted then 'the learned score'
            when level = 'document'
                then 'nothing, since the texts are not two documents of this corpus that the score judges'
            when not is_from_corpus then 'nothing, since the texts are not in this corpus'
            when stratum_kind = 'band' then 'the threshold'
            when stratum_kind = 'edit' then 'whether a kind of small edit is harmless'
            when stratum_kind = 'rule' then 'measuring what a rule costs'
            when stratum_kind = 'lexical' and not is_duplicate
                then 'undoing merges that needed no threshold and were wrong'
            when stratum_kind = 'lexical' then 'checking merges that need no threshold'
            else 'deciding the pair itself, which no rate covers'
        end as used_for
    from label_scores
"""
LABEL_COUNTS = f"select used_for, count(*) as pairs from ({LABEL_USES}) group by all order by pairs desc, used_for"
