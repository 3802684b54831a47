"""What the next build would make of some answers: the last build's own SQL, run on them in memory."""

import json
import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import pyarrow as pa
from boltons.cacheutils import LRU
from filelock import FileLock

from neardup.labelling.questions import TABLES, Questions
from neardup.runner.overlay import Overlay
from neardup.tables import Tables
from neardup_udfs.building.compiled import Node, reachable
from neardup_udfs.common.errors import InputError
from neardup_udfs.common.quoting import quoted
from neardup_udfs.common.workspace import Workspace
from neardup_udfs.labels.store import CAUSES, Record, slot

# A forecast holds about this many rows of `item_fates` and `differences` in memory, at most.
MOST_ROWS = 2_000_000
_SOURCE = "source.neardup.neardup."
_CAUSES = "answers to causes"
# Of the models before grouping, a forecast runs only these for every answer. It does not search or learn again.
_ALWAYS_RUN = ("answers", "labelled_pairs", "overrides", "stored_keepers", "ranked_documents", "ranked_chunks")
_READING_CAUSES = ("harmless_cause", "cause_matters")
_SIZE = "select (select count(*) from item_fates) + (select count(*) from judged_differences) as rows"
_CHANGES = """
select level, item_id, doc_id, old.fate, old.canonical_id, old.canonical_doc_id, new.fate, new.canonical_id,
    new.canonical_doc_id
from {old} as old
inner join {new} as new using (level, item_id, doc_id)
where (old.fate, old.canonical_id) is distinct from (new.fate, new.canonical_id)
"""


class Item(NamedTuple):
    level: str
    item_id: str
    doc_id: str


class Fate(NamedTuple):
    fate: str
    canonical_id: str | None
    canonical_doc_id: str | None


@dataclass(frozen=True)
class Outcome:
    """What a build leaves to ask, and each item that it would treat otherwise than the last one did."""

    questions: Questions
    changes: dict[Item, tuple[Fate, Fate]] = field(default_factory=dict)

    def since(self, earlier: "Outcome") -> dict[Item, tuple[Fate, Fate]]:
        """Each item whose fate differs from that in another outcome, with both fates."""
        fates = {item: (then, built) for item, (built, then) in earlier.changes.items()}
        for item, (built, now) in self.changes.items():
            fates[item] = fates.get(item, (built,))[0], now
        return {item: (then, now) for item, (then, now) in sorted(fates.items()) if then != now}


def built_at(workspace: Workspace) -> int:
    """Changes with every build."""
    return workspace.last_build.stat().st_mtime_ns if workspace.last_build.exists() else 0


def _key(answers: Iterable[Record]) -> frozenset[tuple[object, ...]]:
    return frozenset((slot(each), each["sequence"], each["verdict"], each.get("keeper_id")) for each in answers)


class Forecaster:
    """Forecasts over one build. It opens the database only while it works, and a run waits for that."""

    def __init__(self, workspace: Workspace, tables: Tables, built: Sequence[Record], questions: Questions) -> None:
        """`built` are the answers that the build read, and `questions` what it left to ask."""
        self._workspace, self._limit = workspace, questions.limit
        self._built_at, self._is_published = built_at(workspace), tables.has("keepers")
        self.rows: int = tables.row(_SIZE)["rows"]
        """How many rows a forecast goes through."""
        self._built = {_key(built): Outcome(questions)}
        self._outcomes: LRU[frozenset[tuple[object, ...]], Outcome] = LRU(max_size=8)
        self._causes = _key(each for each in built if each["kind"] == CAUSES.name)
        self._overlay: Overlay | None = None
        self._lock = threading.Lock()

    def known(self, answers: Sequence[Record]) -> Outcome | None:
        """The outcome of some standing answers, if that takes no work."""
        key = _key(answers)
        return self._built.get(key) or self._outcomes.get(key)

    def outcome(self, answers: Sequence[Record]) -> Outcome:
        """The outcome of some standing answers. Raises `InputError` if there can be no forecast."""
        if found := self.known(answers):
            return found
        with FileLock(self._workspace.database_lock), self._lock:
            if not (found := self.known(answers)):
                self._overlay = self._overlay or self._open()
                try:
                    found = self._outcomes[_key(answers)] = self._replay(self._overlay, answers)
                finally:
                    self._overlay.detach()
        return found

    def close(self) -> None:
        with self._lock:
            if self._overlay:
                self._overlay.__exit__()
            self._overlay = None

    def _open(self) -> Overlay:
        if self.rows > MOST_ROWS:
            raise InputError("The corpus is too large to build again in memory.")
        if built_at(self._workspace) != self._built_at:
            raise InputError(f"{self._workspace.root} has been built again meanwhile.")
        overlay = Overlay(self._workspace)
        try:
            _cut_short(overlay)
            # The next build starts from the keepers that this one published.
            for source, test in (("keepers", "="), ("set_aside", "<")) if self._is_published else ():
                keepers = overlay.before("keepers")
                _give(
                    overlay, _SOURCE + source, f"from {keepers} where run_id {test} (select max(run_id) from {keepers})"
                )
        finally:
            overlay.detach()
        return overlay

    def _replay(self, overlay: Overlay, answers: Sequence[Record]) -> Outcome:
        built = overlay.before("answers")
        types = {name: kind for name, kind, *_ in overlay.connection.sql(f"describe {built}").fetchall()}
        structure = json.dumps(types | {"definition": "varchar"})
        overlay.connection.register("given_lines", pa.table({"line": pa.array(map(json.dumps, answers), pa.string())}))
        _give(overlay, _SOURCE + "answer_log", f"select unnest(from_json(line, '{structure}')) from given_lines")
        overlay.after("answers")
        if (causes := _key(each for each in answers if each["kind"] == CAUSES.name)) != self._causes:
            _give(overlay, _CAUSES, "select 1")
            self._causes = causes

        relations = {name: overlay.after(name) for name in TABLES}
        changes = overlay.connection.sql(_CHANGES.format(old=overlay.before("item_fates"), new=relations["item_fates"]))
        with overlay.connection.cursor() as cursor:
            cursor.execute(f"use {quoted(*overlay.nodes['settings'].table[:2])}")
            questions = Questions.read(Tables(cursor, []), self._limit)
        return Outcome(questions, {Item(*row[:3]): (Fate(*row[3:6]), Fate(*row[6:])) for row in changes.fetchall()})


def _give(overlay: Overlay, name: str, query: str) -> None:
    overlay.replace(name, Node(overlay.nodes[name].table, query))


def _cut_short(overlay: Overlay) -> None:
    """Have an answer about a pair run only grouping again, and one about a cause the rules too."""
    nodes = overlay.nodes
    for name in _ALWAYS_RUN:
        overlay.after(name)
    nodes[_CAUSES] = Node([*nodes["settings"].table[:2], _CAUSES])
    for name, node in list(nodes.items()):
        if name not in _ALWAYS_RUN and "standing_objections" not in reachable([name], lambda each: nodes[each].parents):
            parents = [each for each in node.parents if each not in _ALWAYS_RUN]
            nodes[name] = replace(node, parents=parents + [_CAUSES] * (name in _READING_CAUSES))
