"""Lays an answer out for a terminal."""

import textwrap
from collections.abc import Iterable
from typing import Any

import regex

from neardup.explain.diffs import Diff

_WIDTH = 100
_SHOWN = 10
# Control characters, and those that reorder or break a line, could make users' text look like something else.
_UNPRINTABLE = regex.compile(r"[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}]")


def printable(text: str) -> str:
    """A text with its control characters spelt out."""
    return _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def item(answer: dict[str, Any]) -> str:
    """One item's fate, with its evidence or with what it keeps."""
    if "keeps" in answer:
        details = [
            _list("Dropped in its favour", answer["keeps"], answer["keeps_count"], "{id} ({rung}, {score:.3f})"),
            _list("Its dropped chunks", answer["dropped_chunks"], answer["dropped_chunks_count"], "{explanation}"),
            _list("Held for review", answer["in_review"], answer["in_review_count"], "{chunk} and {other}: {reason}"),
            _list("Held as a whole with", answer["held_with"], answer["held_with_count"], "{other}: {reason}"),
            _answers(answer),
        ]
    else:
        keeper = answer["canonical_id"] or answer["canonical_doc_id"]
        facts = {
            "Keeper": f"{keeper}, because {answer['keeper_reason']}",
            "Rung": answer["rung"],
            "Scores": _scores(answer),
            "Threshold": answer["threshold_source"] or "none needed",
            "Excused": [f"{each['excuse']} ({each['difference_count']:,})" for each in answer.get("excuses") or []],
            "Passed": ", ".join(answer["rules_passed"]),
            "Waived": ", ".join(answer["rules_waived"]),
            "Decided in": answer["decided_in"],
            "First run": f"{answer['first_run_id']}, on {answer['first_run_at']:%Y-%m-%d %H:%M} UTC",
            "Text": None if answer["diff"] else " ".join(answer["excerpt"].split()),
        }
        details = [_facts(facts), _answers(answer), _signals(answer), _differences(answer)]
        details += _diff(answer["diff"], answer["id"], keeper)
    return _blocks(answer, details)


def pair(answer: dict[str, Any]) -> str:
    """Why two items are together or apart."""
    facts = {
        "Cause": answer["cause"],
        "Rung": answer["rung"],
        "Scores": _scores(answer),
        "Threshold": answer["threshold"],
        "Objections": ["{rule} ({action}): {reason}".format(**each) for each in answer["objections"]],
        "Decided in": answer["decided_in"],
    }
    fates = "\n".join(_wrapped(answer[side]["explanation"]) for side in "ab")
    form = "{a_chunk} and {b_chunk}, {decision}: {reason}"
    passages = _list("Their chunks", answer["passages"], len(answer["passages"]), form)
    return _blocks(
        answer,
        [
            _facts(facts),
            fates,
            _answers(answer),
            _signals(answer),
            _differences(answer),
            passages,
            *_diff(answer["diff"], answer["a"]["id"], answer["b"]["id"]),
        ],
    )


def _blocks(answer: dict[str, Any], details: Iterable[str]) -> str:
    note = _wrapped(f"Note: {answer['note']}") if answer["note"] else ""
    return "\n\n".join(filter(None, [note, _wrapped(answer["explanation"]), *details]))


def _wrapped(line: str, first: str = "", rest: str = "") -> str:
    """Ids are never broken, so that they can be copied."""
    text = printable(line.expandtabs(4))
    return textwrap.fill(
        text, _WIDTH, initial_indent=first, subsequent_indent=rest, break_long_words=False, break_on_hyphens=False
    )


def _facts(facts: dict[str, Any]) -> str:
    return "\n".join(
        _wrapped(line, f"{'' if number else label:<12}", " " * 12)
        for label, value in facts.items()
        if value
        for number, line in enumerate(value if isinstance(value, list) else [str(value)])
    )


def _differences(answer: dict[str, Any]) -> str:
    rows = [row | {"excuse": row["excuse"] or "no excuse"} for row in answer["differences"]]
    return _list("Differences", rows, answer["differences_count"], "{excuse}: {difference}")


def _answers(answer: dict[str, Any]) -> str:
    return _list("Answers", answer["answers"], answer["answers_count"], "{explanation}")


def _signals(answer: dict[str, Any]) -> str:
    rows = answer.get("signals") or []
    return _list("What each signal added to the log-odds", rows, len(rows), "{contribution:+.2f} {signal}")


def _scores(answer: dict[str, Any]) -> str:
    names = {"score": "score", "jaccard": "Jaccard", "cosine": "cosine", "residual_score": "without boilerplate"}
    return ", ".join(f"{name} {answer[key]:.3f}" for key, name in names.items() if answer.get(key) is not None)


def _list(heading: str, rows: list[dict[str, Any]], total: int, form: str) -> str:
    lines = [_wrapped(form.format(**row), "  ", "    ") for row in rows[:_SHOWN]]
    if total > _SHOWN:
        lines.append(f"  and {total - _SHOWN:,} more; see --json")
    return "\n".join([f"{heading}:", *lines]) if rows else ""


def _diff(diff: Diff | None, a_id: str, b_id: str) -> list[str]:
    if diff is None:
        return []
    blocks = []
    for heading, pieces, changed in ((f"--- {a_id}", diff["a"], "[-{}-]"), (f"+++ {b_id}", diff["b"], "{{+{}+}}")):
        forms = {"same": "{}", "changed": changed, "gap": "\n{}\n", "field": "\n{}: "}
        text = "".join(forms[kind].format(piece) for piece, kind in pieces)
        lines = [_wrapped(line, "  ", "  ") for line in regex.split(r"\r?\n", text.strip())]
        blocks.append("\n".join([printable(heading), *lines]))
    return blocks
