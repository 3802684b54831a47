"""The rows behind each chart. static/charts.js draws them."""

from neardup.report.build import Build, Rows, query
from neardup_udfs.algorithms.graphs import largest_components

_POINTS = 1500
_RUNS = 200
_LINKS = """
    select hash(least(a_hash, b_hash)), hash(greatest(a_hash, b_hash)), min(score), bool_or(rule is null)
    from verdicts
    where level = 'chunk' and rung != 'exact'
    group by all
"""


def gather(build: Build) -> dict[str, Rows]:
    return {
        "funnel": build.rows("verdicts settings", query("funnel")),
        "bands": build.rows("band_stats", "select * from band_stats order by band_lower limit 200"),
        "errors": build.rows("cutoff_tradeoffs", "select * from cutoff_tradeoffs order by cutoff limit 200"),
        "components": components(build),
        "residuals": build.rows(
            "residual_scores settings",
            f"""
            select raw_score, residual_score, score_drop > settings.max_score_drop as is_over, count(*) over () as total
            from residual_scores, settings
            where score_drop != 0
            order by hash(a_chunk, b_chunk)
            limit {_POINTS}
            """,
        ),
        "history": build.published_rows(
            "runs",
            f"""
            select run_id, documents, documents_dropped, chunks_dropped, review_pairs, count(*) over () as total
            from runs
            qualify run_id > max(run_id) over () - {_RUNS}
            order by run_id
            """,
        ),
        "limits": build.rows(
            "calibration_card settings",
            "select card.merge_threshold, settings.merge_tolerance, settings.max_score_drop "
            "from calibration_card as card, settings",
        ),
    }


def components(build: Build) -> Rows:
    """At each band's edge, the most distinct texts that would be linked if every pair from that score up merged."""
    edges = build.rows("bands verdicts", "select band_lower from bands order by all limit 200")
    cutoffs = [row["band_lower"] for row in edges]
    links = build.tables.connection.execute(_LINKS).fetchall() if cutoffs else []
    before = largest_components((link[:3] for link in links), cutoffs)
    after = largest_components((link[:3] for link in links if link[3]), cutoffs)
    names = ("cutoff", "largest_before_rules", "largest_after_rules")
    return [dict(zip(names, row, strict=True)) for row in zip(cutoffs, before, after, strict=True)]
