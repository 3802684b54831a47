"""What the report states in words and tables. Every list is bounded, and carries the `total` that it was cut from."""

from typing import Any

import duckdb

from neardup.label_uses import LABEL_COUNTS
from neardup.report.build import Build, Rows, query

_FAILURES = 10
_EXAMPLE_ROWS = 5
_EXAMPLE_COLUMNS = 12
_BOILERPLATE_LINES = 100


def gather(build: Build) -> dict[str, Any]:
    return {
        "is_published": build.is_published,
        "failures": [_failure(build, failed) for failed in build.tables.failures[:_FAILURES]],
        "failure_count": len(build.tables.failures),
        "run": _first(build.published_rows("runs", "select * from runs order by run_id desc limit 1")),
        "proposal": _first(build.rows("current_run", "select * from current_run")),
        "settings": _first(build.rows("settings", "select * from settings")),
        "card": _first(build.rows("calibration_card", "select * from calibration_card")),
        "audit": _first(build.rows("calibration_card", "select unnest(pinned_audit) from calibration_card")),
        "kinds": build.published_rows(
            "merge_explanations",
            f"""
            select
                kind,
                count(*) filter (level = 'document') as documents,
                count(*) filter (level = 'chunk') as chunks
            from ({query("graded")})
            group by kind, certainty
            order by certainty
            """,
        ),
        "references": sum(
            row["count"]
            for row in build.rows("documents", "select count(*) as count from documents where is_reference")
        ),
        "export": _first(build.published_rows("exports", "from exports where starts_with(file, 'kept_documents')")),
        "held": _first(
            build.rows(
                "held_pairs",
                """
                select
                    count(*) filter (is_asked and level = 'document') as documents,
                    count(*) filter (is_asked and level = 'chunk') as chunks,
                    count(*) filter (is_distant) as distant
                from held_pairs
                """,
            )
        ),
        "causes": _first(build.rows("held_causes", "select count(*) as total from held_causes")),
        "label_uses": build.rows("label_scores", LABEL_COUNTS),
        "notices": build.rows("notices", "select message, count(*) over () as total from notices limit 20"),
        "boilerplate": build.rows(
            "boilerplate_lines",
            f"""
            select family, line, document_count, share, count(*) over () as total
            from boilerplate_lines
            order by document_count desc, family, line
            limit {_BOILERPLATE_LINES}
            """,
        ),
        "retrieval": _first(
            build.rows(
                "retrieval_impact",
                """
                select
                    count(*) as queries,
                    min(origin) as origin,
                    min(searched_with) as searched_with,
                    avg(distinct_before) as distinct_before,
                    avg(distinct_after) as distinct_after,
                    count(*) filter (loses_best_hit) as lost,
                    min(struct_pack(query, best_hit), 20) filter (loses_best_hit) as examples
                from retrieval_impact
                having count(*) > 0
                """,
            )
        ),
    }


def _first(rows: Rows) -> dict[str, Any] | None:
    return rows[0] if rows else None


def _failure(build: Build, failed: dict[str, Any]) -> dict[str, Any]:
    """A failed node, with some of the rows that a failed test returns."""
    rows: Rows = []
    if failed["sql"]:
        try:
            rows = build.tables.rows(f"select * from ({failed['sql']}\n) limit {_EXAMPLE_ROWS}")
        except duckdb.Error:
            rows = []  # The test itself is broken, which its message says.
    return failed | {"rows": [dict(list(row.items())[:_EXAMPLE_COLUMNS]) for row in rows]}
