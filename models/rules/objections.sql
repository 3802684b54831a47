with first_objections as (
    select * from {{ ref('neardup', 'first_objections') }}
)

select * from first_objections
union all
select * from (
    {{ neardup.objections_of(neardup.rules_of_step('second') + neardup.rules_of_step('verifier')) }}
)
