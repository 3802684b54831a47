{#
    The upper confidence bound of a rate seen in `size` trials, leaving out 2.5% or 5%. It is Wilson's score bound,
    and never under the exact bound for a rate of zero, where Wilson's is too hopeful.
#}
{% macro upper_bound(rate, size, tail=0.025) -%}
    {%- set z = {0.025: 1.959964, 0.05: 1.644854}[tail] -%}
    if(({{ rate }}) + ({{ size }}) is null, null, least(1, greatest(
        1 - pow({{ tail }}, 1 / ({{ size }})),
        (
            ({{ rate }}) + {{ z * z / 2 }} / ({{ size }})
            + {{ z }} * sqrt(greatest(0, ({{ rate }}) * (1 - ({{ rate }}))) / ({{ size }}) + {{ z * z / 4 }} / pow({{ size }}, 2))
        ) / (1 + {{ z * z }} / ({{ size }}))
    )))
{%- endmacro %}


{% macro lower_bound(rate, size) -%}
    round(1 - {{ neardup.upper_bound('1 - (' ~ rate ~ ')', size) }}, 12)
{%- endmacro %}


{#
    Duplicate rates of the rows of `labels` in each cell of `keys`.

    Labels drawn under one model and chunker form one design, and their weights estimate the rate by themselves. Designs
    are combined in proportion to their effective sizes (Kish), so a small second sample does not outweigh a large first.
#}
{% macro weighted_rates(labels, keys) %}
    select
        {{ keys }},
        cast(sum(labelled) as bigint) as labelled,
        cast(sum(duplicates) as bigint) as duplicates,
        sum(rate * size) / sum(size) as duplicate_rate,
        sum(size) as effective_labels
    from (
        select
            {{ keys }},
            count(*) as labelled,
            count(*) filter (is_duplicate) as duplicates,
            sum(if(is_duplicate, weight, 0)) / sum(weight) as rate,
            pow(sum(weight), 2) / sum(weight * weight) as size
        from {{ labels }}
        group by {{ keys }}, design
    )
    group by {{ keys }}
{% endmacro %}


{# The columns of `weighted_rates` with their 95% interval, as select items. `rates` may be outer joined. #}
{% macro rate_columns(rates) -%}
    coalesce({{ rates }}.labelled, 0) as labelled,
    coalesce({{ rates }}.duplicates, 0) as duplicates,
    {{ rates }}.effective_labels,
    {{ rates }}.duplicate_rate,
    {{ neardup.lower_bound(rates ~ '.duplicate_rate', rates ~ '.effective_labels') }} as duplicate_rate_low,
    {{ neardup.upper_bound(rates ~ '.duplicate_rate', rates ~ '.effective_labels') }} as duplicate_rate_high
{%- endmacro %}


{#
    The bands of `bands` on one side of each cutoff, pooled. The effective size is Kish's, or smaller where the bands'
    own variance says so. A populated band without labels makes the pool unknown.
#}
{% macro pooled_bands(bands, comparison) %}
    select
        scale,
        cutoff,
        pairs,
        if(is_known, true_pairs, null) as true_pairs,
        if(is_known, findable_pairs, null) as findable_pairs,
        if(is_known and pairs > 0, least(1, true_pairs / pairs), null) as rate,
        least(pairs * pairs / spread, if(variance > 1e-9, true_pairs * (pairs - true_pairs) / variance, null)) as size,
        lowest_rate
    from (
        select
            cutoffs.scale,
            cutoffs.band_lower as cutoff,
            coalesce(sum(cast(pool.population as double)), 0) as pairs,
            count(pool.population) = count(pool.duplicate_rate) as is_known,
            coalesce(sum(pool.population * pool.duplicate_rate), 0) as true_pairs,
            coalesce(sum(pool.population * pool.duplicate_rate / coalesce(pool.search_recall, 1)), 0) as findable_pairs,
            sum(pow(pool.population, 2) / pool.effective_labels) as spread,
            sum(pow(pool.population, 2) * pool.duplicate_rate * (1 - pool.duplicate_rate) / pool.effective_labels)
                as variance,
            min(pool.duplicate_rate) as lowest_rate
        from {{ bands }} as cutoffs
        left join {{ bands }} as pool
            on cutoffs.scale = pool.scale
            and pool.band_lower {{ comparison }} cutoffs.band_lower
            and pool.population > 0
        group by all
    )
{% endmacro %}


{# Both error rates, with 95% intervals, at each band edge of each scale in `bands`. #}
{% macro tradeoffs(bands) %}
    with above as ({{ neardup.pooled_bands(bands, '>=') }}),

    below as ({{ neardup.pooled_bands(bands, '<') }}),

    bounded as (
        select
            above.*,
            below.true_pairs as missed,
            above.findable_pairs + below.findable_pairs as all_findable,
            {% for side in ['above', 'below'] %}
            if({{ side }}.pairs = 0, 0, {{ side }}.pairs * {{ neardup.lower_bound(side ~ '.rate', side ~ '.size') }})
                as {{ side }}_low,
            if({{ side }}.pairs = 0, 0, {{ side }}.pairs * {{ neardup.upper_bound(side ~ '.rate', side ~ '.size') }})
                as {{ side }}_high,
            {% endfor %}
        from above
        inner join below on above.scale = below.scale and above.cutoff = below.cutoff
    )

    select
        scale,
        cutoff,
        cast(pairs as bigint) as merged_pairs,
        round(1 - rate, 12) as false_merge_rate,
        round(1 - above_high / nullif(pairs, 0), 12) as false_merge_low,
        round(1 - above_low / nullif(pairs, 0), 12) as false_merge_high,
        {{ neardup.upper_bound('1 - rate', 'size', 0.05) }} as false_merge_bound,
        round(missed / nullif(missed + true_pairs, 0), 12) as false_miss_rate,
        -- The two sides' bounds are set against each other, which errs on the wide side.
        below_low / nullif(below_low + above_high, 0) as false_miss_low,
        below_high / nullif(below_high + above_low, 0) as false_miss_high,
        round(1 - true_pairs / nullif(all_findable, 0), 12) as overall_false_miss_rate,
        if(rate is null, null, size) as effective_labels,
        lowest_rate as lowest_band_rate
    from bounded
{% endmacro %}


{# Whether a score is in a row of `bands`. The top band includes 1. #}
{% macro in_band(score) -%}
    {{ score }} >= bands.band_lower and least({{ score }}, 0.999999) < bands.band_upper
{%- endmacro %}


{# The tradeoffs of `bands`, and whether each cutoff may be the merge or the review threshold. #}
{% macro judged_cutoffs(bands) %}
    with cutoffs as ({{ neardup.tradeoffs(bands) }})

    select
        cutoffs.*,
        own_band.labelled,
        sum(greatest(own_band.population - own_band.labelled, 0)) over (
            partition by cutoffs.scale order by cutoffs.cutoff desc
        ) as unlabelled_pairs,
    sum(own_band.labelled * (1 - own_band.duplicate_rate)) over (
        partition by cutoffs.scale order by cutoffs.cutoff desc
    ) as refused_pairs,
        -- An edge under an empty band is no better founded than the next, and would cover scores never seen.
        own_band.population > 0
        and cutoffs.false_merge_rate <= settings.merge_tolerance
        and cutoffs.lowest_band_rate >= settings.min_band_rate as is_within_tolerance,
        is_within_tolerance and cutoffs.false_merge_bound < settings.merge_ceiling as can_merge,
        cutoffs.false_merge_rate <= settings.review_tolerance as can_review,
        -- The size at which this rate's bound would pass under the ceiling, less the labels there are.
        greatest(1, ceil(greatest(
            ln(0.05) / ln(1 - least(settings.merge_ceiling, 0.99)),
            2.7056 * settings.merge_ceiling * (1 - settings.merge_ceiling)
            / nullif(pow(settings.merge_ceiling - cutoffs.false_merge_rate, 2), 0)
        ) - coalesce(cutoffs.effective_labels, 0))) as labels_short
    from cutoffs
    inner join {{ bands }} as own_band
        on cutoffs.scale = own_band.scale and cutoffs.cutoff = own_band.band_lower
    cross join settings
{% endmacro %}
