with verdicts as (
    select * from {{ ref('neardup', 'verdicts') }}
),

bands as (
    select * from {{ ref('neardup', 'bands') }}
),

links as (
    select
        least(a_hash, b_hash) as a_hash,
        greatest(a_hash, b_hash) as b_hash,
        min(score) as score,
        bool_or(rule is null) as passes_rules
    from verdicts
    where level = 'chunk' and rung != 'exact'
    group by all
),

graph as (
    select
        list((a_hash, b_hash, score)) as all_links,
        list((a_hash, b_hash, score)) filter (passes_rules) as passing_links
    from links
),

edges as (
    select list(band_lower order by band_lower) as cutoffs from bands
)

select
    unnest(edges.cutoffs) as cutoff,
    unnest(neardup_largest_components(graph.all_links, edges.cutoffs)) as largest_before_rules,
    unnest(neardup_largest_components(graph.passing_links, edges.cutoffs)) as largest_after_rules
from graph
cross join edges
