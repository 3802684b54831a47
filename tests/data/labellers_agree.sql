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
-- On a handful of pairs, one slip takes kappa to zero.
where not labeller_agreement.is_adjudication and labeller_agreement.shared_pairs >= 10
