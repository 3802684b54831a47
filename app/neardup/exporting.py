"""`neardup export`: writes what the last run kept, as a folder of files or as one table."""

import glob
from pathlib import Path

import duckdb

from neardup.tables import Tables, open_tables, overtaken_run
from neardup_udfs.common.errors import InputError
from neardup_udfs.common.workspace import Workspace
from neardup_udfs.inputs.export import write_rows
from neardup_udfs.inputs.export_folder import copy_kept, replacing
from neardup_udfs.inputs.formats import TABLE_SUFFIXES, TABLES, compression_of, format_of
from neardup_udfs.inputs.manifest import MANIFEST, ROWS, Origin, Staged, load_origin, load_staged
from neardup_udfs.inputs.notices import counted
from neardup_udfs.state.publishing import exported_rows

Rows = duckdb.DuckDBPyRelation
_BATCH_ROWS = 2048
_OTHER_ROWS = "kept_rows.jsonl"


def export(workspace: Workspace, target: Path) -> str:
    """Gives a line that says what was written."""
    form, place = format_of(target.name), target.expanduser().resolve()
    with open_tables(workspace) as tables:
        _check_is_published(workspace, tables)
        staged, origin = load_staged(workspace.staged_input), load_origin(workspace.staged_input)
        _check_is_apart(target, place, origin, workspace)
        rows = _kept_rows(tables, workspace)
        if form in TABLES.values():
            if place.is_dir():
                raise InputError(f"{target} is a folder. Name a file.")
            # A link is replaced, and not written through.
            place = target.expanduser().parent.resolve() / target.name
            _check_is_apart(target, place, origin, workspace)
            return f"Wrote {counted(_write(rows, staged, place), 'row')} to {target}."
        if not place.is_dir() and (form or compression_of(target.name)):
            raise InputError(f"{target} is no format of table. Give a folder, or a file ending in {TABLE_SUFFIXES}.")
        return _copy(tables, rows, staged, origin, target, place)


def _copy(tables: Tables, rows: Rows, staged: Staged, origin: Origin, target: Path, place: Path) -> str:
    dropped = {row["dropped_id"] for row in tables.rows("select dropped_id from dropped where level = 'document'")}
    kept = {doc_id for (doc_id,) in rows.select("_nd_doc_id").fetchall()}
    with replacing(place) as draft:
        copied = set(copy_kept(origin, {*dropped, *staged.tables}, draft))
        if not copied & kept:
            raise InputError(f"The input is rows, not files. Give a file ending in {TABLE_SUFFIXES}.")
        lines = [f"Copied {counted(len(copied & kept), 'kept file')} to {target}."]
        if skipped := copied - kept:
            lines.append(f"Also copied {counted(len(skipped), 'file')} that the run skipped, such as {min(skipped)}.")
        if staged.tables:
            if (draft / _OTHER_ROWS).exists():
                raise InputError(f"The input has a file {_OTHER_ROWS}, which is the name for its kept rows. Rename it.")
            count = _write(rows, staged, draft / _OTHER_ROWS, sorted(kept - copied))
            lines.append(f"Wrote the {counted(count, 'kept row')} of its tables to {target / _OTHER_ROWS}.")
    return " ".join(lines)


def _kept_rows(tables: Tables, workspace: Workspace) -> Rows:
    """In a copy of a workspace, the view `input_rows` would still read the original's file."""
    staged = tables.connection.read_parquet(glob.escape(str(workspace.staged_input / ROWS)), hive_partitioning=False)
    return exported_rows(staged, tables.connection.table("dropped"))


def _write(rows: Rows, staged: Staged, path: Path, ids: list[str] | None = None) -> int:
    """Gives the number of rows."""
    if ids is not None:
        rows = rows.filter(
            duckdb.FunctionExpression(
                "list_contains", duckdb.ConstantExpression(ids), duckdb.ColumnExpression("_nd_doc_id")
            )
        )
    [(count,)] = rows.count("*").fetchall()
    batches = rows.select("* exclude (_nd_doc_id)").to_arrow_reader(_BATCH_ROWS)
    write_rows(batches, staged, path, batches.schema.names)
    return int(count)


def _check_is_published(workspace: Workspace, tables: Tables) -> None:
    """The tables and the staged input must be those of a run that passed its tests."""
    tables.require("runs")
    manifest, feed = workspace.staged_input / MANIFEST, workspace.feed
    is_published = manifest.exists() and feed.exists() and manifest.stat().st_mtime_ns <= feed.stat().st_mtime_ns
    if not is_published or tables.failures or overtaken_run(tables) is not None:
        raise InputError("The last run in this workspace did not finish. Finish a `neardup run`, then export.")


def _check_is_apart(target: Path, place: Path, origin: Origin, workspace: Workspace) -> None:
    """What is written into a folder of the input would be read by the next run."""
    files = [Path(file.path).resolve() for file in (*origin.files, *origin.references)]
    folders = [*map(Path, origin.folders), *(file.parent for file in files if file.is_dir())]
    if any(file.is_relative_to(place) for file in files) or any(map(place.is_relative_to, folders)):
        raise InputError(f"{target} is part of the input, which neardup never changes. Name a place outside it.")
    if place.is_relative_to(workspace.root.resolve()) or workspace.root.resolve().is_relative_to(place):
        raise InputError(f"{target} is part of the workspace, or holds it. Name a place outside it.")
