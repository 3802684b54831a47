"""Checks documents one at a time against the last published build."""

import json
import os
import threading
import uuid
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from neardup.checking import plans, snapshot
from neardup.checking.answers import Answer
from neardup.checking.corpus import Arrival, Corpus
from neardup.checking.grouping import Grouper
from neardup.checking.hearing import Hearing
from neardup.checking.intake import Intake
from neardup.checking.judging import Judge
from neardup.checking.retrieval import Retriever
from neardup.checking.semantic import SemanticSearch
from neardup_udfs import runtime
from neardup_udfs.workspace import DEFAULT_FOLDER, Workspace

_CONSTANTS = ("search_floor", "screen_fit", "label_passages", "label_candidates")


class Checker:
    """Says what the next build would do with each document. It never opens the database, and writes nothing.

    It sees the build that was published when it was made, and every document that it has checked since. Threads may
    share one, and take turns. Raises `InputError` if the workspace has no sound published run.
    """

    def __init__(self, workspace: str | os.PathLike[str] = DEFAULT_FOLDER) -> None:
        home = Workspace(Path(workspace).absolute())
        published = snapshot.load(home)
        settings = published.row("settings")
        # The workspace may have been copied from another machine. Each checker has a runtime of its own.
        here = {"workspace": str(home.root), "read_only": True, "time_budget": None, "ray_address": None}
        self._config = json.dumps(json.loads(settings["config"]) | here | {"checker": uuid.uuid4().hex})
        settings_table = published.tables["settings"].drop_columns("config").append_column("config", [[self._config]])
        constants = {name: plans.constant(published.tables[name]) for name in _CONSTANTS}
        constants["settings"] = plans.constant(settings_table)

        self._lock = threading.Lock()
        self._count = 0
        self._has_vetoes = bool(settings["extra_rules"] or len(published.tables["overrides"]))
        try:
            self._corpus = Corpus(published)
            self._intake = Intake(published, self._corpus, constants)
            self._judge = Judge(published, self._corpus, constants)
            self._grouper = Grouper(published, self._corpus, constants)
            semantic = None if settings["quick"] else SemanticSearch(published, runtime.for_config(self._config))
            self._retriever = Retriever(self._corpus, semantic, settings)
        except BaseException:
            self.close()
            raise

    def check(self, document: Mapping[str, Any] | str, *, default_id: str | None = None) -> Answer:
        """Judge a text, or a mapping with the corpus's columns. Raises `InputError` for a bad one, and stays usable.

        A document without an id goes by `default_id`, or else by its number, as in `document-3`.
        """
        with self._lock:
            self._count += 1
            line = self._intake.reader.read({"text": document} if isinstance(document, str) else document)
            arrival = self._intake.read(line, default_id or f"document-{self._count}")
            self._judge.words.add(arrival.documents)
            hearing = self._hear(arrival)
            self._corpus.add(
                arrival,
                keeper_id=hearing.placement.keeper_id,
                dropped_chunks=hearing.dropped_chunks,
                decisions=hearing.decisions,
            )
            return hearing.answer(self._intake.given_id)

    def _hear(self, arrival: Arrival) -> Hearing:
        """An identical copy of a kept document needs no search, unless a veto could come from its other chunks."""
        if (len(arrival.texts) == 1 or not self._has_vetoes) and (twin := self._retriever.twin(arrival)):
            hearing = Hearing(arrival, twin, self._judge, self._grouper)
            if hearing.placement.keeper_id:
                return hearing
        return Hearing(arrival, self._retriever.around(arrival), self._judge, self._grouper)

    def close(self) -> None:
        """Stop the embedding threads."""
        runtime.close(self._config)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
