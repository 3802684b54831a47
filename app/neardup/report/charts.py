"""The rows behind each chart. static/charts.js draws them."""

from neardup.report.build import Build, Rows

_POINTS = 1500
_RUNS = 200


def gather(build: Build) -> dict[str, Rows]:
    return {
        "funnel": build.rows("decision_funnel", "select * from decision_funnel order by place limit 100"),
        "bands": build.rows("band_stats", "select * from band_stats order by band_lower limit 200"),
        "errors": build.rows("cutoff_tradeoffs", "select * from cutoff_tradeoffs order by cutoff limit 200"),
        "components": build.rows("percolation", "select * from percolation order by cutoff limit 200"),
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
