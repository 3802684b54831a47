"""Gathers the answer to `neardup explain`, in the shape that `--json` prints."""

from collections.abc import Sequence
from importlib.resources import files
from typing import Any

from neardup.explain import ids
from neardup.explain.diffs import Diff, word_diff
from neardup.tables import Tables, overtaken_run
from neardup_udfs.common.errors import InputError

Answer = dict[str, Any]

_LISTED = 1000
_DIFF_CHARACTERS = 200_000


def of_item(tables: Tables, item_id: str) -> Answer:
    """What became of one document or chunk in the last published run."""
    note = _note(tables)
    level = ids.level_of(tables, item_id)
    dropped = tables.rows("select * from merge_explanations where level = ? and dropped_id = ?", level, item_id)
    if dropped:
        answer = dropped[0]
        texts = answer.pop("dropped_text"), answer.pop("canonical_text")
        # After a build that published nothing, its comparisons are not those on which the merge rested.
        evidence = _evidence(tables, level, None if note else (item_id, answer["canonical_id"]))
        evidence |= _answers(tables, level, item_id)
        return {"id": answer.pop("dropped_id"), **answer, **evidence, "diff": _diff(*texts), "note": note}

    answer = {"id": item_id, "level": level, **tables.row(_sql("fate"), level, item_id)}
    for name in ("keeps", "dropped_chunks", "in_review"):
        answer |= _listed(tables, name, True, level, item_id)
    answer |= _listed(tables, "held_with", tables.has("held_pairs"), level, item_id)
    return answer | _answers(tables, level, item_id) | {"note": note}


def of_pair(tables: Tables, a_id: str, b_id: str) -> Answer:
    """Whether two documents or two chunks share a group, and if not, what keeps them apart."""
    note = _note(tables)
    level = ids.level_of(tables, a_id, b_id)
    if a_id == b_id:
        raise InputError("The two ids are the same. Give one id, or two different ones.")
    answer = {"level": level, **tables.row(_sql("pair"), level, a_id, b_id)}
    answer |= _evidence(tables, level, answer["compared_as"] and sorted(answer["compared_as"], key=b_id.__eq__))
    answer |= _answers(tables, level, *(answer["compared_as"] or (a_id, b_id)))
    scored = level == "document" and answer["compared_as"] and tables.has("signal_contributions")
    answer["signals"] = tables.rows(_sql("signals"), *answer["compared_as"]) if scored else []
    passages = []
    if level == "document" and not answer["are_together"]:
        passages = tables.rows(f"{_sql('passages')} limit {_LISTED}", *(answer["compared_as"] or (a_id, b_id)))
    table, key = ("documents", "doc_id") if level == "document" else ("chunks", "chunk_id")
    found = tables.rows(f"select {key} as id, text from {table} where {key} in (?, ?)", a_id, b_id)
    texts = {row["id"]: row["text"] for row in found}
    sides = {side: {"id": each, **tables.row(_sql("fate"), level, each)} for side, each in (("a", a_id), ("b", b_id))}
    return sides | answer | {"passages": passages, "diff": _diff(texts.get(a_id), texts.get(b_id)), "note": note}


def _evidence(tables: Tables, level: str, pair: Sequence[str] | None) -> Answer:
    """Each difference between two items, with the excuse that covers it."""
    is_known = bool(pair and pair[1]) and tables.has("judged_differences")
    return _listed(tables, "differences", is_known, level, *(pair or ()))


def _answers(tables: Tables, level: str, item_id: str, other_id: str | None = None) -> Answer:
    """The labels and the answers of review that bear on an item or a pair, as the last build read them."""
    return _listed(tables, "answers", tables.has("answers"), level, item_id, other_id)


def _listed(tables: Tables, name: str, is_known: bool, *parameters: str | None) -> Answer:
    """The first rows of a query, and how many it has."""
    counted = f"select *, count(*) over () as total from ({_sql(name)}) limit {_LISTED}"
    rows = tables.rows(counted, *parameters) if is_known else []
    return {f"{name}_count": max((row.pop("total") for row in rows), default=0), name: rows}


def _sql(name: str) -> str:
    return (files(__package__) / "sql" / f"{name}.sql").read_text(encoding="utf-8")


def _diff(a: str | None, b: str | None) -> Diff | None:
    return None if a is None or b is None or a == b else word_diff(a, b, _DIFF_CHARACTERS)


def _note(tables: Tables) -> str | None:
    """A warning if a later build began and published nothing. Without any published run there is no answer."""
    if not tables.has("merge_explanations"):
        raise InputError("No run in this workspace has been published, so nothing was dropped. See its report.html.")
    if (run_id := overtaken_run(tables)) is None:
        return None
    return (
        f"The last build published nothing. What is kept and dropped is as run {run_id} left it; "
        "comparisons and held pairs are those of the last build, as far as it got."
    )
