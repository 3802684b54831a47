"""Records how a dbt invocation ended, for the command line and `neardup check`, and writes its report."""

import json
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from neardup_udfs.workspace import Workspace


def _write(path: Path, content: Any) -> None:
    draft = path.with_suffix(".draft")
    draft.write_text(json.dumps(content), encoding="utf-8")
    draft.replace(path)


def _report(workspace: Workspace, build: dict[str, Any]) -> None:
    """Write the report through dbt's own connection, since dbt still holds the database."""
    try:
        from dbt.adapters.duckdb.connections import DuckDBConnectionManager

        from neardup.report import write_report
        from neardup.tables import Tables

        with DuckDBConnectionManager.env().conn.cursor() as cursor:
            catalog, schema = (build[part].replace('"', '""') for part in ("catalog", "schema"))
            cursor.execute(f'use "{catalog}"."{schema}"')
            write_report(Tables(cursor, build["failures"]), workspace)
    except Exception as error:  # The run stands without its report.
        with suppress(OSError):
            (workspace.root / "report.html").unlink()  # An earlier run's would pass for this one's.
        print(f"neardup: The report could not be written: {error}. Try `neardup report`.", file=sys.stderr)


def finish(build: dict[str, Any]) -> Path:
    """Store where the tables are and what failed. After a published run, store the compiled models too."""
    workspace = Workspace(Path(build["workspace"]))
    models = build.pop("models")
    if build["is_published"]:
        stored = workspace.snapshot / "models.json"
        # `dbt build --select` compiles only some models; the others stay as they were.
        earlier = json.loads(stored.read_text(encoding="utf-8")) if build["is_partial"] and stored.exists() else {}
        _write(stored, earlier | models)
    _write(workspace.last_build, build | {"database": str(Path(build["database"]).absolute())})
    if build["includes_gate"]:
        _report(workspace, build)
    return workspace.last_build
