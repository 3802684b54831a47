"""Finds each text's least supported sentence, with as few calls of the model as it can."""

import hashlib
import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from functools import cached_property
from itertools import starmap
from pathlib import Path
from typing import NamedTuple

from neardup_udfs.common.errors import OutOfTimeError
from neardup_udfs.common.progress import Progress
from neardup_udfs.embedding.source import stamp
from neardup_udfs.verifying.claims import Claim, claims, reworded_claims
from neardup_udfs.verifying.model import EntailmentModel, locate
from neardup_udfs.verifying.remote import RemoteModel

_BATCH = 16


class Weakest(NamedTuple):
    sentence: str
    entailment: float


class Verifier:
    """Scores are kept in the SQLite file `cache`. `deadline` is on the clock of `time.time`."""

    def __init__(
        self,
        name: str,
        cache: Path,
        *,
        threads: int | None = None,
        deadline: float | None = None,
        ray_address: str | None = None,
        read_only: bool = False,
    ) -> None:
        self._threads, self._ray_address = threads, ray_address
        self._name, self._cache, self._deadline, self._read_only = name, cache, deadline, read_only
        self._lock = threading.Lock()
        self.scored = 0
        """How many sentences have gone through the model."""

    def weakest(
        self, pairs: Sequence[tuple[str, str]], floor: float, *, may_omit: bool = False
    ) -> list[Weakest | None]:
        """For each text and its source. Testing ends at a score under `floor`. None where no sentence is tested.

        With `may_omit`, the source may leave out or shorten sentences, and only those that it rewords are tested.
        """
        waiting = dict(enumerate(starmap(reworded_claims if may_omit else claims, pairs)))
        found: dict[int, Weakest] = {}
        with self._lock, closing(self._open()) as store, Progress("Verifying", unit="sentences") as progress:
            # A round takes one sentence of every pair that still stands, which fills the model's batches.
            while asked := {at: rest.pop(0) for at, rest in waiting.items() if rest}:
                scores = self._scores(asked.values(), store, progress)
                for at, claim in asked.items():
                    if at not in found or scores[claim] < found[at].entailment:
                        found[at] = Weakest(claim.sentence, scores[claim])
                    if scores[claim] < floor:
                        del waiting[at]
        return [found.get(at) for at in range(len(pairs))]

    @cached_property
    def _identity(self) -> str:
        """Keys the scores, so that other weights under the same name get their own."""
        folder = locate(self._name)
        return stamp(folder) if Path(self._name).is_dir() else f"{self._name}@{folder.name}"

    @cached_property
    def _model(self) -> EntailmentModel | RemoteModel:
        if self._ray_address:
            return RemoteModel(self._name, self._ray_address)
        return EntailmentModel(self._name, self._threads)

    def _answers(self, batches: list[list[Claim]]) -> Iterator[list[float]]:
        """No model is loaded until the first answer is asked for."""
        if isinstance(self._model, RemoteModel):
            yield from self._model.scores(batches)
        else:
            yield from map(self._model.scores, batches)

    def _scores(self, asked: Iterable[Claim], store: sqlite3.Connection, progress: Progress) -> dict[Claim, float]:
        keys = {claim: hashlib.sha256(repr((self._identity, *claim)).encode()).digest()[:16] for claim in asked}
        stored = {
            claim: store.execute("select score from scores where key = ?", [key]).fetchone()
            for claim, key in keys.items()
        }
        scores = {claim: row[0] for claim, row in stored.items() if row}
        scores |= {claim: 0.0 for claim in keys if claim.adds_a_qualifier}
        new = sorted(keys.keys() - scores.keys(), key=lambda claim: (len("".join(claim)), claim))
        batches = [new[start : start + _BATCH] for start in range(0, len(new), _BATCH)]
        answers = self._answers(batches)
        for batch in batches:
            if self._deadline is not None and time.time() > self._deadline:
                raise OutOfTimeError("The time budget ran out while facts were verified. Run again to go on.")
            scores |= zip(batch, next(answers), strict=True)
            self.scored += len(batch)
            progress.advance(len(batch))
            if not self._read_only:
                with store:
                    store.executemany(
                        "replace into scores values (?, ?)", [(keys[each], scores[each]) for each in batch]
                    )
        return scores

    def _open(self) -> sqlite3.Connection:
        if self._cache.exists():
            store = sqlite3.connect(
                f"{self._cache.absolute().as_uri()}?mode={'ro' if self._read_only else 'rw'}", uri=True
            )
            try:
                store.execute("select sum(score) from scores")
                return store
            except sqlite3.DatabaseError:
                store.close()
        if not self._read_only:
            self._cache.parent.mkdir(parents=True, exist_ok=True)
            self._cache.unlink(missing_ok=True)
        store = sqlite3.connect(":memory:" if self._read_only else self._cache)
        store.execute("create table scores (key blob primary key, score real) without rowid")
        return store
