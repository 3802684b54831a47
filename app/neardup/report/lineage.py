"""Writes docs.html: dbt's own docs, with the last build's SQL and column types, and a way in from any dropped id."""

import shlex
from typing import Any

from boltons.fileutils import atomic_save

from neardup.report.packing import Packer
from neardup.report.page import as_json, static
from neardup.runner.planning import PAGE, Plan
from neardup.tables import Tables
from neardup_udfs.building import compiled
from neardup_udfs.common.workspace import Workspace

_LIMITS = (3_000_000, 40_000_000)
_MERGES = """
    select dropped_id, explanation, coalesce(canonical_id, canonical_doc_id), keeper_reason, decided_in, rules_passed,
        rules_waived, excuses, signals[:5]
    from merge_explanations
    where level = '{level}'
"""
_COLUMNS = """
    select
        table_name,
        list(struct_pack(name := column_name, type := data_type, index := column_index)) as columns
    from duckdb_columns()
    where database_name = current_database() and schema_name = current_schema()
    group by table_name
"""


def write_lineage(tables: Tables, workspace: Workspace, plan: Plan) -> None:
    """The plan's page has dbt's manifest. A script fills in what only a build knows."""
    nodes = compiled.load_if_sound(workspace.compiled)
    data = {
        "code": {node.table[-1]: node.code for node in nodes.values() if node.code},
        "columns": {row["table_name"]: row["columns"] for row in tables.rows(_COLUMNS)},
        "merges": _merges(tables),
        "option": f"-w {shlex.quote(str(workspace.root))}",
    }
    head = f'<script id="build" type="application/json">{as_json(data)}</script>'
    head += f"<style>{static('lineage.css')}</style><script>{static('unpack.js')}{static('lineage.js')}</script>"
    with atomic_save(str(workspace.root / "docs.html"), overwrite_part=True) as file:
        file.write((plan.folder / PAGE).read_bytes().replace(b"<title>", f"{head}<title>".encode(), 1))


def _merges(tables: Tables) -> dict[str, Any]:
    packer, listed, total = Packer(tables), 0, 0
    if tables.has("merge_explanations"):
        listed = sum(packer.add(_MERGES.format(level=level), _LIMITS) for level in ("document", "chunk"))
        total = tables.row("select count(*) as total from merge_explanations")["total"]
    return {"packed": packer.finish(), "listed": listed, "total": total}
