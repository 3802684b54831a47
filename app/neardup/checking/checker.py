"""Checks documents one at a time against the last published build."""

import json
import os
import threading
import uuid
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from neardup.checking.answers import Answer, Outcome
from neardup.checking.corpus import Corpus
from neardup.checking.database import Database
from neardup.checking.naming import Naming
from neardup.checking.small_build import SmallBuild
from neardup_udfs.building import runtime, snapshot
from neardup_udfs.common.errors import InputError
from neardup_udfs.common.workspace import DEFAULT_FOLDER, Workspace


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
        try:
            if not settings["quick"]:
                _check_caches(published, runtime.for_config(self._config))
            database = Database(published)
            for name in (snapshot.INPUT, "documents"):  # The input's own columns may be of any type.
                published.tables[name] = database.as_built(name, published.tables[name])
            self._corpus = Corpus(published, settings)
            self._naming = Naming(self._corpus, settings)
            self._build = SmallBuild(published, database, self._corpus)
        except BaseException:
            self.close()
            raise

    def check(self, document: Mapping[str, Any] | str, *, default_id: str | None = None) -> Answer:
        """Judge a text, or a mapping with the corpus's columns. Raises `InputError` for a bad one, and stays usable.

        A document without an id goes by `default_id`, or else by its number, as in `document-3`.
        """
        with self._lock:
            self._count += 1
            columns = {"text": document} if isinstance(document, str) else document
            self._build.start(*self._naming.input_rows(columns, default_id or f"document-{self._count}"))
            outcome = self._outcome()
            answer = outcome.answer(self._naming.given_id)
            self._corpus.add(self._build.made, self._build.own, outcome.keeper_id, outcome.dropped_chunks)
            return answer

    def _outcome(self) -> Outcome:
        """An identical copy of a kept document needs no search."""
        build, whole = self._build, self._build.document["text_hash"]
        twins = self._corpus.standings("text_hash", [whole], "document")
        if any(twin["kept_since"] and twin["doc_id"] not in build.own.documents for twin in twins):
            build.take_in({whole})
            if (outcome := Outcome(build)).keeper_id:
                return outcome
        build.search()
        return Outcome(build)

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
