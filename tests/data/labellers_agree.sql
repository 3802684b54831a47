-- The card holds the labelling rule, which the way on from a failure needs, so it is built first.
-- depends_on: {{ ref('neardup', 'calibration_card') }}

with labeller_agreement as (
    select * from {{ ref('neardup', 'labeller_agreement') }}
),

settings as (
    select * from {{ ref('neardup', 'settings') }}
)

select
    labeller_agreement.a_labeller,
    labeller_agreement.b_labeller,
    labeller_agreement.shared_pairs,
    labeller_agreement.kappa,
    settings.min_kappa
from labeller_agreement
inner join settings on labeller_agreement.kappa < settings.min_kappa
where labeller_agreement.is_tested
