with threshold_audit as (
    select unnest(pinned_audit) from {{ ref('neardup', 'calibration_card') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
)

select
    threshold_audit.labelled,
    threshold_audit.false_merge_rate,
    settings.merge_tolerance
from threshold_audit
inner join settings on threshold_audit.false_merge_rate > settings.merge_tolerance
