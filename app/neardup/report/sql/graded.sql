-- Each dropped item with how it differs from its keeper, which says how certain the merge is. 1 is the least certain.
select
    *,
    case
        when rung = 'exact' then 'identical'
        when rung = 'semantic' then 'rewritten'
        when decided_in != 'whole_verdicts' and list_contains(rules_passed, 'small_edit') then 'reformatted'
        else 'edited'
    end as kind,
    list_position(['rewritten', 'edited', 'reformatted', 'identical'], kind) as certainty
from merge_explanations
where fate = 'dropped'
