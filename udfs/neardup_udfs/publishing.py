"""Publishes a run's state and exports together, or not at all.

Files are written to a staging folder that mirrors the workspace. Renaming that folder is the commit. Its files are
then moved into place, and if that is cut short, the next run finishes it.
"""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

import pyarrow as pa
from duckdb import DuckDBPyRelation

from neardup_udfs import inputs
from neardup_udfs.workspace import Workspace

_EXPORT_STEMS = ("kept_documents", "kept_chunks", "dropped", "changes")
_BATCH_ROWS = 8192


def is_export(path: Path, workspace: Workspace) -> bool:
    """Whether a run in this workspace would replace the file."""
    return path.resolve().parent == workspace.root.resolve() and path.name.split(".")[0] in _EXPORT_STEMS


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


def recover(workspace: Workspace) -> None:
    """Finish a publication that was committed, and discard one that was not."""
    shutil.rmtree(workspace.root / ".staging", ignore_errors=True)
    committed = workspace.root / ".committed"
    for path in _files(committed):
        target = workspace.root / path.relative_to(committed)
        if is_export(target, workspace):
            # The input's format may have changed since the last export.
            for stale in workspace.root.glob(target.name.split(".")[0] + ".*"):
                if stale != target:
                    stale.unlink()
        target.parent.mkdir(parents=True, exist_ok=True)
        path.replace(target)
    shutil.rmtree(committed, ignore_errors=True)


def _write_json_lines(relation: DuckDBPyRelation, path: Path) -> None:
    target = str(path).replace("'", "''")
    relation.query("published", f"copy published to '{target}' (format json)")


def publish(
    workspace: Workspace,
    *,
    is_demo: bool,
    kept: Mapping[str, DuckDBPyRelation],
    exports: Mapping[str, DuckDBPyRelation],
    state: Mapping[str, DuckDBPyRelation],
    snapshot: Mapping[str, DuckDBPyRelation],
) -> pa.Table:
    """Write `kept` in the input's format, `exports` and `state` as JSON Lines and `snapshot` as Parquet."""
    staging = Workspace(workspace.root / ".staging")
    recover(workspace)
    try:
        staging.state(is_demo=is_demo).mkdir(parents=True)
        staging.snapshot.mkdir(parents=True)
        staged = inputs.load_staged(workspace.staged_input)
        for stem, relation in kept.items():
            inputs.write_kept(relation.to_arrow_reader(_BATCH_ROWS), staged, staging.root, stem)
        for stem, relation in exports.items():
            _write_json_lines(relation, staging.root / f"{stem}.jsonl")
        for stem, relation in state.items():
            _write_json_lines(relation, staging.state(is_demo=is_demo) / f"{stem}.jsonl")
        for stem, relation in snapshot.items():
            relation.write_parquet(str(staging.snapshot / f"{stem}.parquet"))
        files = [path for path in _files(staging.root) if staging.cache not in path.parents]
        for path in files:
            with path.open("rb+") as file:
                os.fsync(file.fileno())
        published = {"file": [path.relative_to(staging.root).as_posix() for path in files]}
        staging.root.replace(workspace.root / ".committed")
    finally:
        recover(workspace)
    return pa.table(published)
