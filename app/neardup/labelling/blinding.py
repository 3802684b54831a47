"""Takes the scores out of a reason, since they would sway an answer."""

import re

_FRACTION = r"(?<![\w.])(?:0?\.\d+|1\.0+|\d+(?:\.\d+)?\s?%)(?!\w|\.\d)"
_FIGURE = re.compile(
    r"(?P<measure>\b(?:score|cosine|jaccard|similarity|threshold)\w*)?"
    rf"(?:\s+(?:of|at|by|from|to|is)(?=\s)|\s*=|(?(measure):|(?!)))?\s*(?P<figure>{_FRACTION})",
    re.IGNORECASE,
)
_EMPTIED_BRACKETS = re.compile(r"\s*\((?:\W|score|cosine|jaccard|similarity)*\)", re.IGNORECASE)


def without_scores(reason: str, texts: str) -> str:
    """Users write rules too, so any fraction may be a score, unless the reason quotes it from the texts."""
    quotable = set(re.findall(_FRACTION, texts))

    def hide(match: re.Match[str]) -> str:
        return match["measure"] or (match[0] if match["figure"] in quotable else "")

    hidden = _FIGURE.sub(hide, reason)
    return reason if hidden == reason else _EMPTIED_BRACKETS.sub("", hidden).strip(" ,;:")
