"""Reads what the last published build left for `check`: some of its tables, and its compiled models."""

import json
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from neardup_udfs.errors import InputError
from neardup_udfs.workspace import Workspace

_MODELS = "models.json"
_TABLES = (
    *("settings", "search_floor", "screen_fit", "thresholds", "edit_kinds", "overrides", "boilerplate_lines"),
    *("input_rows", "documents", "chunks", "ranked_documents", "item_fates", "pure_boilerplate"),
    *("document_signatures", "text_signatures", "vector_keys", "document_decisions", "oversized_texts"),
    *("label_passages", "label_candidates"),
)
_ATTEMPTS, _PAUSE_SECONDS = 5, 0.1


@dataclass(frozen=True)
class Model:
    """A model as dbt compiled it. A Python model has no SQL."""

    relation: str
    sql: str | None


@dataclass(frozen=True)
class Snapshot:
    """One build. neardup's models go by their names, and all others by their dbt ids."""

    tables: dict[str, pa.Table]
    models: dict[str, Model]

    def row(self, name: str) -> dict[str, Any]:
        """The row of a table that has only one."""
        return dict(self.tables[name].to_pylist()[0])


def damaged(workspace: Workspace, part: str) -> InputError:
    """The error for a cache that `check` needs and cannot make."""
    return InputError(f"{part} in {workspace.cache} is missing or damaged. Run `neardup run` or `dbt build` again.")


def load(workspace: Workspace) -> Snapshot:
    """Read the snapshot, again if a build replaces it meanwhile."""
    workspace.check_format()
    if not any(folder.is_dir() for folder in _folders(workspace)):
        raise InputError(
            f"{workspace.root} has no published run to check against. "
            "Run `neardup run` on the corpus first, or name its workspace with -w."
        )
    for _ in range(_ATTEMPTS):
        try:
            files = _files(workspace)
            tables = {name: _read_table(files[f"{name}.parquet"][0]) for name in _TABLES}
            snapshot = Snapshot(tables, _read_models(files[_MODELS][0]))
            if files == _files(workspace) and _has_every_rule(snapshot):
                return snapshot
        except (OSError, ValueError, LookupError, TypeError, AttributeError, pa.ArrowException):
            pass
        time.sleep(_PAUSE_SECONDS)
    raise damaged(workspace, "The snapshot of the last run")


def _folders(workspace: Workspace) -> list[Path]:
    """A publication that is committed but not yet moved into place is the newer one."""
    return [workspace.snapshot, Workspace(workspace.root / ".committed").snapshot]


def _files(workspace: Workspace) -> dict[str, tuple[Path, int]]:
    return {path.name: (path, path.stat().st_mtime_ns) for folder in _folders(workspace) for path in folder.glob("*")}


def _read_table(path: Path) -> pa.Table:
    with path.open("rb") as file:
        return pq.ParquetFile(file).read()


def _read_models(path: Path) -> dict[str, Model]:
    return {
        node.removeprefix("model.neardup."): Model(
            model["relation"], model["sql"] if model["language"] == "sql" else None
        )
        for node, model in json.loads(path.read_bytes()).items()
        if model["relation"]
    }


def _has_every_rule(snapshot: Snapshot) -> bool:
    """The models are stored a moment after the tables, so a build that was killed may have left older ones."""
    objections = snapshot.models["objections"].sql or ""
    return all(f"'{rule}'" in objections for rule in snapshot.row("settings")["active_rules"])
