"""The questions of review as a build leaves them, and the records in which their answers are stored."""

import hashlib
import json
from collections import defaultdict
from dataclasses import dataclass, field
from importlib.resources import files
from itertools import product
from typing import Self

from neardup.tables import Tables
from neardup.wording import shortened
from neardup_udfs.labels import pair_key
from neardup_udfs.labels.keys import half_key
from neardup_udfs.labels.store import CAUSES, OVERRIDES, UNSURE, Kind, Record

CAUSE, DOCUMENT, CHUNK = LEVELS = ("cause", "document", "chunk")

TABLES = (
    *("answers", "overrides", "documents", "chunks", "passages", "judged_differences", "verdicts", "refusals"),
    *("item_fates", "held_pairs", "held_causes"),
)
"""What `Questions.read` reads."""
NO_LIMIT = 2**62

_OPENING = 200
_SIDE_FIELDS = ("doc_id", "title", "text", "hash")


@dataclass(frozen=True)
class Questions:
    waiting: dict[str, Record] = field(default_factory=dict)
    """By key, in the order to ask."""

    limit: int = NO_LIMIT
    """How many of each level were let in."""

    left_out: int = 0
    """How many more there are."""

    distant: int = 0
    """How many held pairs are too far apart to be worth a question."""

    asked: int = 0
    """How many pairs are asked about, whether or not they were let in."""

    read_answers: frozenset[int] = frozenset()
    """The `sequence` of each answer that the build read."""

    answered: dict[str, Record] = field(default_factory=dict)
    """The questions that those answered, by key."""

    drops: dict[int, list[Record]] = field(default_factory=dict)
    """The level, item_id and canonical_id of what each of those drops, by its `sequence`."""

    former: dict[str, Record] = field(default_factory=dict)
    """Questions of a file that other answers have settled since it was written, by key."""

    @classmethod
    def read(cls, tables: Tables, limit: int = NO_LIMIT) -> Self:
        waiting = tables.rows(_sql("causes"), limit) + tables.rows(_sql("pairs"), limit)
        held = tables.row(
            "select count(*) filter (is_asked) as asked, "
            "count(*) filter (is_distant) as distant, (select count(*) from held_causes) as causes from held_pairs"
        )
        answered = tables.rows(_sql("answered_causes")) + tables.rows(_sql("answered_pairs"))
        drops = tables.rows(
            "select answer_id, list({level: level, item_id: item_id, canonical_id: canonical_id} order by item_id) "
            "as items from item_fates where fate = 'dropped' and answer_id is not null group by answer_id"
        )
        return cls(
            waiting={key_of(row): row for row in waiting},
            limit=limit,
            left_out=held["asked"] + held["causes"] - len(waiting),
            distant=held["distant"],
            asked=held["asked"],
            read_answers=frozenset(row["sequence"] for row in tables.rows("select sequence from answers")),
            answered={key_of(row): row for row in answered},
            drops={row["answer_id"]: row["items"] for row in drops},
        )


def recalled(tables: Tables, rows: list[Record]) -> dict[str, Record]:
    """The questions that a file's rows stood for, by key, where the corpus still has their very texts."""
    ids = [row[f"{side}_doc_id"] for row in rows for side in "ab"]
    sides: dict[tuple[str, str], dict[str, Record]] = defaultdict(dict)
    for each in tables.rows(_sql("former_sides"), ids) if ids else []:
        sides[each["level"], each["doc_id"]][half_key(each["text"])] = each
    found = []
    for row in rows:
        level = row["level"]
        if level == CAUSE:
            # Without its key, a mistyped cause would pass for a real one.
            asked = {"level": CAUSE, "cause": row["cause"]}
            found += [asked] * (key_of(asked) == row["key"])
            continue
        a_sides, b_sides = (
            [each for key, each in sides[level, row[f"{side}_doc_id"]].items() if level != CHUNK or key in row["key"]]
            for side in "ab"
        )
        for a, b in product(a_sides, b_sides):
            pair = {f"{side}_{name}": each[name] for side, each in (("a", a), ("b", b)) for name in _SIDE_FIELDS}
            found.append(pair | {"level": level, "is_keeper_fixed": a["is_reference"]})
    return {key_of(question): question for question in found}


def level_of(question: Record) -> str:
    """The level of a question or of a stored answer. Overrides from a file have none."""
    return CAUSE if "cause" in question else question.get("level") or CHUNK


def kind_of(question: Record) -> Kind:
    return CAUSES if level_of(question) == CAUSE else OVERRIDES


def key_of(question: Record) -> str:
    """The same for a question and for its answers, and never something that a spreadsheet takes for a number."""
    level = level_of(question)
    if level == CHUNK:
        return f"{level}-{question.get('pair_key') or pair_key(question['a_text'], question['b_text'])}"
    if level == CAUSE:
        subject = question["cause"]
    else:
        subject = sorted([question[f"{side}_doc_id"], question[f"{side}_hash"]] for side in "ab")
    return f"{level}-{hashlib.sha256(json.dumps(subject).encode()).hexdigest()[:32]}"


def record_of(question: Record, labeller: str, answer: str, origin: str, keeper_id: str | None = None) -> Record:
    """What to store for the answer yes, no or unsure."""
    kind, level = kind_of(question), level_of(question)
    record = {
        name: question[name] for name in kind.fields if name in question and name not in ("answered_at", "undoes")
    }
    verdict = {"yes": kind.yes, "no": kind.no, "unsure": UNSURE}[answer]
    record |= {"kind": kind.name, "labeller": labeller, "verdict": verdict, "origin": origin}
    if level == DOCUMENT:
        record |= {f"{side}_text": shortened(question[f"{side}_text"], _OPENING) for side in "ab"}
        record |= {"pair_key": key_of(question), "keeper_id": keeper_id if answer == "yes" else None}
    elif level == CHUNK:
        record |= {"pair_key": key_of(question).removeprefix(f"{CHUNK}-"), "level": CHUNK}
    return record


def answer_of(kind: Kind, record: Record) -> str:
    """Yes, no or unsure, for a stored answer."""
    return {kind.yes: "yes", kind.no: "no"}.get(record["verdict"], "unsure")


def _sql(name: str) -> str:
    return (files(__package__) / "sql" / f"{name}.sql").read_text(encoding="utf-8")
