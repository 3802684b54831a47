"""The report's three lists: dropped documents, chunks dropped from kept documents, and pairs in review."""

from typing import Any

from neardup.explain.diffs import has_same_words, word_diff
from neardup.report.build import Build, Rows, query
from neardup.report.page import as_json
from neardup.word_marks import align_spacing
from neardup.wording import shortened

# For each of the three lists. With the search index, the file stays under 15 MB.
_BYTES = 1_200_000
_ITEMS = 1500
_MEMBERS = 20
# Diffs take most of the report's time, so only the first entries have them.
_DIFFED_ITEMS = 250
_DIFFED_CHARACTERS = 1_000_000
_CHARACTERS_A_DIFF = 6000
_CHARACTERS_A_TEXT = 200_000


def gather(build: Build) -> dict[str, Any]:
    limits = {"items": _ITEMS, "members": _MEMBERS, "diffed": _DIFFED_ITEMS, "characters": _CHARACTERS_A_TEXT}
    merges = {level: query("merges", level=level, graded=query("graded"), **limits) for level in ("document", "chunk")}
    lists = {level: _listed(build.published_rows("merge_explanations", sql)) for level, sql in merges.items()}
    waiting = build.rows("held_pairs verdicts passages documents settings", query("review", **limits))
    return lists | {"review": _listed(waiting) | {"is_missing": "held_pairs" not in build.current}}


def compared(a: str, b: str) -> dict[str, Any]:
    """The diff of two different texts, and whether they differ only in where their lines wrap."""
    is_rewrapped = has_same_words(a, b) and not any(stretch.is_changed for stretch in align_spacing(a, b))
    return {"diff": word_diff(a, b, _CHARACTERS_A_DIFF), "is_rewrapped": is_rewrapped}


def _listed(rows: Rows) -> dict[str, Any]:
    """The first rows that fit, with diffs in place of texts while those take no more than their share."""
    total = rows[0]["total"] if rows else 0
    fitting, size, diffed = [], 0, 0
    for row in rows:
        a_text, b_text, _ = map(row.pop, ("a_text", "b_text", "total"))
        row |= {name: row[name] and shortened(row[name]) for name in ("title", "other_title")}
        if row["has_differences"] and a_text and b_text and diffed < _DIFFED_CHARACTERS and size < _BYTES / 2:
            row |= compared(a_text, b_text)
            diffed += len(a_text) + len(b_text)
        size += len(as_json(row).encode())
        if size > _BYTES:
            break
        fitting.append(row)
    return {"entries": fitting, "total": total}
