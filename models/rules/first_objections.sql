select * from (
    {{ neardup.objections_of(neardup.rules_of_step('first')) }}
)
