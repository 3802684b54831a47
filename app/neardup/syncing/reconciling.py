"""Compares the feed with the marks in a store, and writes the difference.

The store's own rows say what it lacks. The net changes since its cursor could not: a killed sync leaves some rows
ahead of the cursor, and a later run may change those back.
"""

import hashlib
import json
import os
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from boltons.iterutils import chunked_iter

from neardup.feed import Feed, open_feed, parsed
from neardup.syncing.store import Mark, Row, Store, open_store
from neardup_udfs.common.errors import InputError
from neardup_udfs.common.progress import Progress
from neardup_udfs.common.workspace import Workspace

if TYPE_CHECKING:
    from neardup_udfs.building.runtime import Runtime

BATCH_ROWS = 256


@dataclass(frozen=True)
class Outcome:
    """What a sync did, between two runs."""

    from_run: int
    to_run: int
    added: int
    updated: int
    removed: int

    def __str__(self) -> str:
        was = f", from run {self.from_run}" if 0 < self.from_run != self.to_run else ""
        counts = f"{self.added:,} added, {self.updated:,} updated, {self.removed:,} removed"
        return f"The store is at run {self.to_run}{was}: {counts}."


class _Vectors:
    """The input's own vectors if it has any, and else a model's, through the workspace's cache."""

    def __init__(self, workspace: Workspace, feed: Feed, model: str | None) -> None:
        settings = feed.run["settings"]
        own = (len(row["vector"]) for row in feed.since(0, ["vector"]) if row["vector"])
        self._own_dimensions = None if model else next(own, None)
        self._config = settings | {"workspace": str(workspace.root), "threads": os.cpu_count() or 1}
        self._config |= {"time_budget": None, "ray_address": None, "started_at": time.time()}
        self._config |= {"model": model, "prefix": None} if model else {}

    @cached_property
    def _runtime(self) -> "Runtime":
        from neardup_udfs.building.runtime import Runtime
        from neardup_udfs.embedding import load_model

        # A run compares texts as equals. A store is searched, and a model may have another prefix for what is found.
        prefix = self._config["prefix"]
        prefix = load_model(self._config["model"]).passage_prefix if prefix is None else prefix
        return Runtime(json.dumps(self._config | {"prefix": prefix}))

    @property
    def key(self) -> str:
        """Changes with the model. The input's own vectors are part of each row's hash."""
        return "own" if self._own_dimensions else self._runtime.model.fingerprint

    @property
    def dimensions(self) -> int:
        return self._own_dimensions or self._runtime.model.dimensions

    def of(self, chunks: list[dict[str, Any]]) -> list[list[float] | None]:
        if self._own_dimensions:
            return [chunk["vector"] for chunk in chunks]
        return list(self._runtime.embedder.vectors([chunk["row"]["text"] for chunk in chunks]).tolist())

    def close(self) -> None:
        if not self._own_dimensions:
            self._runtime.close()


def _chunks(feed: Feed, *columns: str) -> Iterator[dict[str, Any]]:
    return (row for row in feed.since(0, ["level", "item_id", *columns]) if row["level"] == "chunk")


def _hash(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


def _row(chunk: dict[str, Any], vector: list[float] | None, mark: Mark) -> Row:
    row = chunk["row"]
    metadata = {name: row[name] for name in row if name.lower() not in ("chunk_id", "doc_id", "text")}
    return Row(row["chunk_id"], row["doc_id"], row["text"], metadata | {"also_in": chunk["also_in"]}, vector, mark)


def _refuse_others_rows(wanted: dict[str, Mark], found: dict[str, Mark], own: set[str]) -> None:
    if taken := sorted(wanted.keys() & (found.keys() - own)):
        is_neardups = all(found[key].owner for key in taken)
        raise InputError(
            f"The store has rows that this workspace did not write, under the ids of {len(taken):,} of its chunks, "
            f"such as {taken[0]!r}. Nothing was changed. Name another table with --table"
            + (", or add --take-over if this workspace replaces the one that wrote them." if is_neardups else ".")
        )


def _reconcile(feed: Feed, store: Store, vectors: _Vectors, *, take_over: bool) -> Outcome:
    owner, run_id = feed.history.identity(), feed.run["run_id"]
    cursor, found = store.cursor(owner), store.marks()
    # The rows tell too, since a user with rights to one table only has no cursor.
    latest = max([cursor, *(mark.run_id for mark in found.values() if mark.owner == owner)])
    if latest > run_id and not take_over:
        raise InputError(
            f"The store is at run {latest}, and this workspace only at run {run_id}. Nothing was changed. "
            "Bring its state up to date, or add --take-over to take the store back."
        )
    source = vectors.key
    wanted = {
        store.key(chunk["item_id"]): Mark(owner, f"{_hash(chunk['row_hash'], chunk['also_in'], source)}@{run_id}")
        for chunk in _chunks(feed, "row_hash", "also_in")
    }
    own = {key for key, mark in found.items() if mark.owner == owner or (take_over and mark.owner)}
    _refuse_others_rows(wanted, found, own)
    outdated = {
        key
        for key, mark in wanted.items()
        if key not in found or found[key].content != mark.content or found[key].run_id > run_id
    }
    if outdated:
        store.prepare(vectors.dimensions)
        chunks = (
            chunk for chunk in _chunks(feed, "row", "also_in", "vector") if store.key(chunk["item_id"]) in outdated
        )
        with Progress("Syncing", len(outdated), "rows") as progress:
            for batch in chunked_iter((chunk | {"row": parsed(chunk["row"])} for chunk in chunks), BATCH_ROWS):
                pairs = zip(batch, vectors.of(batch), strict=True)
                store.upsert([_row(chunk, vector, wanted[store.key(chunk["item_id"])]) for chunk, vector in pairs])
                progress.advance(len(batch))
    # Removals come last, so a passage whose keeper changes is never out of the store.
    gone = sorted(own - wanted.keys())
    for keys in chunked_iter(gone, BATCH_ROWS):
        store.delete(keys)
    store.save_cursor(owner, run_id)
    return Outcome(cursor, run_id, len(outdated - own), len(outdated & own), len(gone))


def sync(workspace: Workspace, url: str, table: str, *, model: str | None = None, take_over: bool = False) -> Outcome:
    """Make a table or collection hold the kept chunks of the last good run."""
    with (
        open_feed(workspace) as feed,
        open_store(url, table) as store,
        closing(_Vectors(workspace, feed, model)) as vectors,
    ):
        return _reconcile(feed, store, vectors, take_over=take_over)
