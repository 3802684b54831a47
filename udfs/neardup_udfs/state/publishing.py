"""Publishes a run's state and exports together, or not at all.

Files are written to a staging folder that mirrors the workspace. Renaming that folder is the commit. Its files are
then moved into place, and if that is cut short, the next run finishes it.
"""

import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path

import pyarrow as pa
from duckdb import DuckDBPyRelation
from filelock import FileLock

from neardup_udfs import inputs
from neardup_udfs.common.errors import InputError
from neardup_udfs.common.quoting import literal
from neardup_udfs.common.workspace import FORMAT_VERSION, PARQUET, Workspace, stated_version
from neardup_udfs.state import answer_migration, history
from neardup_udfs.state.history import History

_BATCH_ROWS = 1024
# The name and size of each export, so that a later run removes no file but those.
_EXPORTED = ".exported"
_OBSOLETE = ".obsolete"
# Few keepers have these, and spelt out they would be a quarter of that ledger.
_NO_EARLIER_PLACE = '"kept_before":null,"group_before":null,'


def is_export(path: Path, workspace: Workspace) -> bool:
    """Whether a run in this workspace could replace the file."""
    return path.resolve().parent == workspace.root.resolve() and (
        path.name.startswith(("kept_documents.", "kept_chunks.")) or path.name in ("dropped.jsonl", "changes.jsonl")
    )


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


def recover(workspace: Workspace) -> None:
    """Finish a publication that was committed, and discard one that was not."""
    shutil.rmtree(workspace.root / ".staging", ignore_errors=True)
    committed = workspace.root / ".committed"
    if (committed / _OBSOLETE).exists():
        for name in json.loads((committed / _OBSOLETE).read_bytes()):
            (workspace.root / name).unlink(missing_ok=True)
        (committed / _OBSOLETE).unlink()
    for path in _files(committed):
        target = workspace.root / path.relative_to(committed)
        target.parent.mkdir(parents=True, exist_ok=True)
        path.replace(target)
    shutil.rmtree(committed, ignore_errors=True)


@contextmanager
def settled(workspace: Workspace) -> Iterator[None]:
    """Hold off other publications, with the last one wholly in place."""
    with FileLock(workspace.root / ".publishing.lock"):
        recover(workspace)
        yield


@contextmanager
def _transaction(workspace: Workspace, *, is_demo: bool) -> Iterator[Workspace]:
    """A staging folder whose files all enter the workspace if the block ends well. The caller holds `settled`."""
    staging = Workspace(workspace.root / ".staging")
    try:
        staging.state(is_demo=is_demo).mkdir(parents=True)
        yield staging
        for path in _files(staging.root):
            if staging.cache not in path.parents:
                with path.open("rb+") as file:
                    os.fsync(file.fileno())
        staging.root.replace(workspace.root / ".committed")
    finally:
        recover(workspace)


def open_history(workspace: Workspace, *, is_demo: bool) -> History:
    """The history as it stands on disk: created or migrated if need be, and checked."""
    workspace.check_format()
    state = workspace.state(is_demo=is_demo)
    with settled(workspace):
        stored = history.read(state)
        if stored is not None:
            stored.verify()
        if stored is None or stated_version(state) != FORMAT_VERSION:
            with _transaction(workspace, is_demo=is_demo) as staging:
                stored = stored or history.migrate(state, staging.state(is_demo=is_demo))
                stored.stamp(staging.state(is_demo=is_demo))
        # Only now, so that a release that would look for the earlier files refuses the folder.
        answer_migration.gather(state)
    workspace.undelivered.touch()
    return stored


def acknowledge(workspace: Workspace) -> None:
    """Note that a published run has ended. Until then, the next run's `changes.jsonl` would repeat its changes."""
    workspace.undelivered.write_bytes(b"")


def _write_json_lines(relation: DuckDBPyRelation, path: Path) -> None:
    relation.query("published", f"copy published to {literal(path)} (format json)")


def _json_lines(relation: DuckDBPyRelation) -> Iterator[bytes]:
    line = f"encode(replace(to_json(published), {literal(_NO_EARLIER_PLACE)}, '') || chr(10))"
    for batch in relation.set_alias("published").select(line).to_arrow_reader(_BATCH_ROWS):
        yield from batch.column(0).to_pylist()


def _earlier_exports(workspace: Workspace) -> Iterator[Path]:
    """The exports of the last run that are still as it wrote them."""
    with suppress(OSError, ValueError):
        for name, size in json.loads((workspace.root / _EXPORTED).read_bytes()).items():
            path = workspace.root / name
            if is_export(path, workspace) and path.exists() and path.stat().st_size == size:
                yield path


def exported_rows(input_rows: DuckDBPyRelation, dropped: DuckDBPyRelation) -> DuckDBPyRelation:
    """The kept rows but the reference's, in the input's order, with its own columns and `_nd_doc_id`."""
    gone = dropped.filter("level = 'document'").select("dropped_id as _nd_doc_id")
    rows = input_rows.filter("not _nd_is_reference").join(gone, "_nd_doc_id", "anti")
    return rows.order("_nd_row").select("* not similar to '(?s)_nd_.*', _nd_doc_id")


def publish(
    workspace: Workspace,
    *,
    is_demo: bool,
    history_key: str,
    kept: Mapping[str, DuckDBPyRelation],
    exports: Mapping[str, DuckDBPyRelation],
    state: Mapping[str, DuckDBPyRelation],
    feed: DuckDBPyRelation,
) -> pa.Table:
    """Write `kept` in the input's format, `exports` and `state` as JSON Lines, and `feed` as Parquet.

    For a log, `state` has only the new entries. `history_key` names the history that the build started from.
    """
    with settled(workspace), _transaction(workspace, is_demo=is_demo) as staging:
        before = history.read(workspace.state(is_demo=is_demo))
        if before is None or before.key != history_key:
            raise InputError("Nothing was published, because the history changed during this build. Run it again.")
        before.verify()
        staged = inputs.load_staged(workspace.staged_input)
        for stem, relation in kept.items():
            inputs.write_kept(relation.to_arrow_reader(_BATCH_ROWS), staged, staging.root, stem)
        for stem, relation in exports.items():
            _write_json_lines(relation, staging.root / f"{stem}.jsonl")
        sizes = {path.name: path.stat().st_size for path in _files(staging.root)}
        lines = {name: _json_lines(relation) for name, relation in state.items()}
        after = before.written(staging.state(is_demo=is_demo), dict(lines))
        published = [path.relative_to(staging.root).as_posix() for path in _files(staging.root)]

        # The input's format may have changed since the last export, and a ledger may have fewer parts.
        obsolete = {*_earlier_exports(workspace), *chain.from_iterable(map(before.files, state))}
        obsolete -= {*(workspace.root / name for name in sizes), *chain.from_iterable(map(after.files, state))}
        names = [path.relative_to(workspace.root).as_posix() for path in obsolete]
        (staging.root / _OBSOLETE).write_text(json.dumps(names), encoding="utf-8")
        (staging.root / _EXPORTED).write_text(json.dumps(sizes), encoding="utf-8")
        shutil.copyfile(staging.root / "changes.jsonl", staging.undelivered)

        staging.cache.mkdir(exist_ok=True)
        origin = f"{{state: {literal(after.folder.name)}, history_key: {literal(after.key)}}}"
        feed.query("published", f"copy published to {literal(staging.feed)} ({PARQUET}, kv_metadata {origin})")
    return pa.table({"file": published})
