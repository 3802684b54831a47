"""Reads the change feed that the last good run published, without opening the database."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from neardup_udfs.common.errors import InputError
from neardup_udfs.common.workspace import Workspace
from neardup_udfs.state import history, publishing
from neardup_udfs.state.history import History

_BATCH_ROWS = 1024


@dataclass(frozen=True)
class Feed:
    """One run's feed. It stays readable while a later run publishes."""

    file: pq.ParquetFile
    history: History
    run: dict[str, Any]

    def since(self, cursor: int, columns: list[str] | None = None) -> Iterator[dict[str, Any]]:
        """The rows of `change_feed` that hold the net changes since a run, or everything since 0."""
        if not 0 <= cursor <= self.run["run_id"]:
            raise InputError(f"There is no run {cursor}. The last good run in this workspace is {self.run['run_id']}.")
        if 0 < cursor < self.history.feed_from:
            raise InputError(
                f"The change feed starts at run {self.history.feed_from}, since an earlier release made the runs "
                "before it. Leave out --since, and load everything once."
            )
        applies = (pc.field("first_cursor") <= cursor) & (pc.field("last_cursor") >= cursor)
        for batch in self.file.iter_batches(_BATCH_ROWS, columns=columns and [*columns, "first_cursor", "last_cursor"]):
            yield from batch.filter(applies).to_pylist()


def parsed(row: str | None) -> Any:
    """A row's columns. DuckDB writes NaN and infinity, which JSON lacks, so they become null."""
    return json.loads(row or "null", parse_constant=lambda _: None)


@contextmanager
def open_feed(workspace: Workspace) -> Iterator[Feed]:
    """The feed, if it is that of the history on disk."""
    workspace.check_format()
    missing = InputError(
        f"{workspace.root} has no change feed for its last good run. "
        "Run `neardup run` or `dbt build` first, or name the workspace with -w."
    )
    if not workspace.cache.is_dir():
        raise missing
    with ExitStack() as stack:
        with publishing.settled(workspace):
            try:
                file = pq.ParquetFile(stack.enter_context(workspace.feed.open("rb")))
            except (OSError, pa.ArrowException):
                raise missing from None
            origin = file.metadata.metadata
            stored = history.read(workspace.root / origin[b"state"].decode())
            if stored is None or stored.key != origin[b"history_key"].decode():
                raise missing
            stored.verify()
            feed = Feed(file, stored, stored.last_run())
        yield feed


def write_changes(workspace: Workspace, since: int, stream: IO[str]) -> int:
    """Write the net changes as JSON Lines, removals last, and give the run that they lead to."""
    with open_feed(workspace) as feed:
        for change in feed.since(since, ["run_id", "level", "item_id", "change", "row", "also_in", "vector"]):
            del change["first_cursor"], change["last_cursor"]
            stream.write(json.dumps(change | {"row": parsed(change["row"])}) + "\n")
        return int(feed.run["run_id"])
