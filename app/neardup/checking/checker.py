"""Checks documents against the last published build."""

import json
import os
import threading
import uuid
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from neardup.checking.answers import Answer, Outcomes
from neardup.checking.corpus import Corpus, Fate
from neardup.checking.database import Database
from neardup.checking.lines import Line
from neardup.checking.lookups import Lookups
from neardup.checking.naming import Arrival, Naming
from neardup.checking.small_build import SmallBuild
from neardup_udfs.building import runtime, snapshot
from neardup_udfs.common.errors import InputError
from neardup_udfs.common.workspace import DEFAULT_FOLDER, Workspace

Document = Mapping[str, Any] | str
# What one run of the SQL takes at most. A model's rows are copied for each model that reads them.
BATCH_DOCUMENTS, _BATCH_CHARACTERS = 500, 4_000_000


class Checker:
    """Says what the next build would do with each document. It never opens the database, and writes nothing.

    It sees the build that was published when it was made, and every document that it has checked since. Threads may
    share one, and take turns. Raises `InputError` if the workspace has no sound published run.
    """

    def __init__(self, workspace: str | os.PathLike[str] = DEFAULT_FOLDER) -> None:
        home = Workspace(Path(workspace).absolute())
        published = snapshot.load(home)
        table = published.tables["settings"]
        [settings] = table.to_pylist()
        # The workspace may have been copied from another machine. Each checker has a runtime of its own.
        here = {"workspace": str(home.root), "read_only": True, "time_budget": None, "ray_address": None}
        self._config = json.dumps(json.loads(settings["config"]) | here | {"checker": uuid.uuid4().hex})
        published.tables["settings"] = table.set_column(table.column_names.index("config"), "config", [[self._config]])

        self._lock = threading.Lock()
        self._count = 0
        # Documents that are not in the corpus yet: with an answer from the indexes, or waiting for the SQL.
        self._settled: list[tuple[Arrival, Fate]] = []
        self._waiting: dict[int, Arrival] = {}
        self._names: set[str] = set()
        self._characters = 0
        try:
            if not settings["quick"]:
                _check_caches(published, runtime.for_config(self._config))
            database = Database(published)
            for name, role in published.roles.items():
                if role.by:
                    published.tables[name] = database.as_built(name, published.tables[name])
            self._corpus = Corpus(published, settings)
            self._naming = Naming(self._corpus, settings)
            self._lookups = Lookups(published, self._corpus, settings)
            self._build = SmallBuild(published, database, self._corpus)
        except BaseException:
            self.close()
            raise

    def check(self, document: Document, *, default_id: str | None = None) -> Answer:
        """Judge a text, or a mapping with the corpus's columns. Raises `InputError` for a bad one, and stays usable.

        A document without an id goes by `default_id`, or else by its number, as in `document-3`.
        """
        [answer] = self.check_each([document], [default_id])
        if isinstance(answer, InputError):
            raise answer
        return answer

    def check_many(self, documents: Iterable[Document]) -> list[Answer]:
        """The answers that `check` would give in turn, far sooner: the documents share one run of the SQL.

        Raises `InputError` for the first bad one, and names it by its number. The others have then been checked.
        """
        given = list(documents)
        answers = self.check_each(given, [None] * len(given))
        for number, answer in enumerate(answers, 1):
            if isinstance(answer, InputError):
                raise InputError(f"Document {number} of {len(given)}: {answer}")
        return [answer for answer in answers if isinstance(answer, Answer)]

    def check_each(self, documents: Sequence[Document], default_ids: Sequence[str | None]) -> list[Answer | InputError]:
        """The same, with an error in place of each bad document's answer."""
        answers: dict[int, Answer | InputError] = {}
        with self._lock:
            try:
                for place, (document, default_id) in enumerate(zip(documents, default_ids, strict=True)):
                    self._count += 1
                    try:
                        line = self._naming.reader.read({"text": document} if isinstance(document, str) else document)
                    except InputError as error:
                        answers[place] = error
                    else:
                        answers |= self._admit(place, line, default_id or f"document-{self._count}")
                if self._waiting:
                    answers |= self._catch_up()
            finally:
                self._waiting = {}
        return [answers[place] for place in range(len(documents))]

    def _admit(self, place: int, line: Line, default_id: str) -> dict[int, Answer | InputError]:
        """Settle a document or have it wait. Gives the answers that this brings."""
        answers: dict[int, Answer | InputError] = {}
        arrival = self._naming.arrival(line, default_id)
        is_full = len(self._settled) + len(self._waiting) >= BATCH_DOCUMENTS or self._characters > _BATCH_CHARACTERS
        # Its name, and its parts, depend on an earlier document that has that name.
        if is_full or not self._names.isdisjoint(arrival.names):
            answers |= self._catch_up()
            arrival = self._naming.arrival(line, default_id)
        self._names |= arrival.names
        self._characters += len(arrival.row["text"])
        if answer := self._lookups.settle(arrival):
            self._settled.append((arrival, Fate(answer.keeper_id)))
            keeper_id = answer.keeper_id and self._naming.given_id(answer.keeper_id)
            answers[place] = replace(answer, doc_id=self._naming.given_id(answer.doc_id), keeper_id=keeper_id)
        else:
            self._waiting[place] = arrival
        return answers

    def _catch_up(self) -> dict[int, Answer | InputError]:
        """Bring every document that has come into the corpus. Gives the answers of those that waited."""
        if self._settled:
            self._build.start([arrival for arrival, _ in self._settled])
            self._join({arrival.doc_id: fate for arrival, fate in self._settled})
        waiting, self._waiting, self._settled, self._names, self._characters = self._waiting, {}, [], set(), 0
        self._lookups.forget()
        return dict(zip(waiting, self._judge(list(waiting.values())), strict=True)) if waiting else {}

    def _judge(self, arrivals: list[Arrival]) -> list[Answer | InputError]:
        """Documents are judged together, and in halves where one fails, or changes the answer of an earlier one."""
        try:
            self._build.start(arrivals)
            if self._build.search():
                outcomes = Outcomes(self._build, self._naming.given_id)
                if not outcomes.depend_on_later_ones():
                    ends = {arrival.doc_id: outcomes.next(arrival.doc_id) for arrival in arrivals}
                    self._join({doc_id: fate for doc_id, (_, fate) in ends.items()})
                    return [answer for answer, _ in ends.values()]
        except InputError as error:
            if len(arrivals) == 1:
                return [error]
        half = len(arrivals) // 2
        return self._judge(arrivals[:half]) + self._judge(arrivals[half:])

    def _join(self, fates: Mapping[str, Fate]) -> None:
        self._corpus.add(self._build.made, self._build.own, fates)

    def close(self) -> None:
        """Stop the embedding threads."""
        runtime.close(self._config)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _check_caches(published: snapshot.Snapshot, run: runtime.Runtime) -> None:
    """With another model or a lost index, every rewrite would pass for new."""
    if not published.tables["settings"]["has_vectors"][0].as_py() and run.model.fingerprint != run.values["model_key"]:
        raise InputError(f"The model {run.model.name} has changed since the last run. Run neardup again.")
    if len(published.tables["neighbour_lists"]) and not len(run.index("model")):
        raise snapshot.damaged(run.workspace, "The vector index")
    fingerprint = published.tables["screen_fit"]["fingerprint"][0].as_py()
    if fingerprint and (run.screen.fingerprint != fingerprint or not len(run.index(fingerprint))):
        raise snapshot.damaged(run.workspace, "The screen")
