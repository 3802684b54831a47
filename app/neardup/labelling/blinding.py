"""All that the browser is told about a pair. Scores, strata, weights and other people's answers would sway a label."""

import re
from typing import Any

from neardup.word_marks import mark
from neardup_udfs.labels.store import Record

_FRACTION = r"(?<![\w.])(?:0?\.\d+|1\.0+|\d+(?:\.\d+)?\s?%)(?!\w|\.\d)"
_FIGURE = re.compile(
    r"(?P<measure>\b(?:score|cosine|jaccard|similarity|threshold)\w*)?"
    rf"(?:\s+(?:of|at|by|from|to|is)(?=\s)|\s*=|(?(measure):|(?!)))?\s*(?P<figure>{_FRACTION})",
    re.IGNORECASE,
)
_EMPTIED_BRACKETS = re.compile(r"\s*\((?:\W|score|cosine|jaccard|similarity)*\)", re.IGNORECASE)


def blind_view(pair: Record, in_review: bool) -> dict[str, Any]:
    """Document ids, which can give a copy away, are shown only in review, where no rate is measured."""
    a_segments, b_segments = mark(pair["a_text"], pair["b_text"])
    view: dict[str, Any] = {"key": pair["pair_key"], "a": a_segments, "b": b_segments}
    if in_review:
        view["reason"] = without_scores(pair.get("reason") or "", f"{pair['a_text']}\n{pair['b_text']}")
        view["documents"] = [pair["a_doc_id"], pair["b_doc_id"]]
    return view


def without_scores(reason: str, texts: str) -> str:
    """Users write rules too, so any fraction may be a score, unless the reason quotes it from the texts."""
    quotable = set(re.findall(_FRACTION, texts))

    def hide(match: re.Match[str]) -> str:
        return match["measure"] or (match[0] if match["figure"] in quotable else "")

    hidden = _FIGURE.sub(hide, reason)
    return reason if hidden == reason else _EMPTIED_BRACKETS.sub("", hidden).strip(" ,;:")
