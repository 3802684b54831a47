"""Tells prose from code, diffs and quoted mail, and the wrapping of prose from line breaks that someone chose."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import regex

from neardup_udfs.text import spelling
from neardup_udfs.text.pages import Line, lines_of

# Where two texts give one difference two kinds, the later one here counts.
TEXT_KINDS = ["prose", "unknown", "diff", "code"]

_CLOSERS = r"[\"'”’»)\]*_`」』）]*"
_STOPS = ".!?…。！？؟۔।։።"
_ENDS_SENTENCE = re.compile(rf"(?<=[^\s.])(?:[{_STOPS}]+| [!?]){_CLOSERS}$")
_HAS_SENTENCE_END = re.compile(rf"\S[{_STOPS}]{_CLOSERS}(?:\s|$)| [!?]|[。！？]|:{_CLOSERS}$")
_ENDS_CLAUSE = re.compile(rf"(?:[{_STOPS},;:，；：、،؛]{_CLOSERS}|[a-z]{{2}}[-‐\xad])$")
# In a short run of names, the end of the line may part one group from the next.
_ENTRIES = re.compile(r"(?:[^\s,]+, ?){2,6}")
_COMMENT = re.compile(r"//|/\*|#!|#include\b|\$ \S|>>> |-- \w|<\?|[^#/]*[=()][^#/]*\s(?:#|//) \w")
_CODE = re.compile(
    r"""(?x)
      (?:[{}]|.*(?:[\s)]\{|[=(].*\S;|\ \\))$
    | (?:(?:const|let|var|export|local|set)\ )?[A-Za-z_$][\w$.\[\]"'-]+\ ?[-+*/:|]?=\ ?\S
    | [a-z]\ [-+*]?=\ \S+(?:\ \S+){0,3}$
    | (?:(?:return|await|raise|throw|new)\ )?[A-Za-z_$][\w$.]*\(.*\)[:;,]?$
    | (?:def|class|if|elif|for|while|except|with)\ .*[_.(=<>\[].*:$ | (?:else|try|finally):$
    | import\ [\w.]+$ | from\ [\w.]+\ import\  | return(?:\ \S+)?$
    | [a-z][\w.-]*:\ \S+$
    | [a-z./][\w./-]*\ (?:[^\s`,]+\ ){0,6}(?:--?[A-Za-z]|(?:\||&&)\ )
    | (?:SELECT|INSERT\ INTO|UPDATE|DELETE\ FROM|FROM|WHERE|GROUP\ BY|ORDER\ BY)\ .*[a-z*]
    """
)
_DIFF = re.compile(r"@@ .*@@|diff --git |\+\+\+ \S")
_ITEM = re.compile(r"(?:[-*+•·▪◦‣●○■]|\d{1,3}[.)])\s")
# An item, or words that open as a sentence does. A command opens with a small letter, or is all in capitals.
_PHRASE = regex.compile(rf"{_ITEM.pattern}|[*_\"'“‘«(\[]*(?:\p{{Lu}}[\p{{Ll}} '’]|\p{{Lo}}|[\p{{Lu}} :]+$)[^=]*$")
_MARKED = re.compile(r"#{1,6} |\||.*\t")
_NOT_IN_RUNNING_PROSE = ("\t", "\f", "  ")
_ODD_OPENING = re.compile(rf"\n(?:[^\w(\"“]|{_ITEM.pattern})")
_SENTENCE_WORDS = 8
_LONGEST_CODE = 300
# A line is full when the next word would take it past this share of the longest line: of its sentences where they end
# in a stop, and otherwise of the whole text. Printed letters differ in width, so it is never the whole.
_FULL_IN_SENTENCES, _FULL_IN_TEXT = 0.7, 0.85
_NARROWEST_SENTENCES, _NARROWEST_TEXT = 16, 30


class Reading(NamedTuple):
    """What a line is, whether it runs on from the line before, and whether the break after it says something."""

    kind: str
    continues: bool
    is_broken: bool


def _is_code(text: str) -> bool:
    if len(text) > _LONGEST_CODE:
        text = text[: _LONGEST_CODE // 2] + text[-_LONGEST_CODE // 2 :]
    return bool(_COMMENT.match(text) or (_CODE.match(text) and not _ENDS_SENTENCE.search(text[-8:])))


def _is_long(text: str) -> bool:
    return len(text.split(None, _SENTENCE_WORDS)) >= _SENTENCE_WORDS


def _runs(starts: Sequence[bool]) -> Iterator[range]:
    edges = [at for at, is_start in enumerate(starts) if is_start or not at]
    return (range(*span) for span in pairwise([*edges, len(starts)]))


def _kinds(lines: Sequence[Line], looks_like_code: Sequence[bool]) -> list[str]:
    """Code and diffs, by whole paragraphs. The rest is not known yet."""
    if lines[0].text.startswith("#!"):
        return ["code"] * len(lines)
    kinds: list[str] = []
    has_hunks = False
    for block in _runs([line.follows_blank for line in lines]):
        openings = {lines[at].text[0] for at in block}
        has_hunks = has_hunks or any(_DIFF.match(lines[at].text) for at in block)
        count = sum(looks_like_code[block.start : block.stop])
        is_code = 2 * count >= len(block) or (count > 2 and 4 * count >= len(block))
        is_diff = (has_hunks and openings & {"+", "-", "@"}) or openings >= {"+", "-"}
        kinds += ["diff" if is_diff else "code" if is_code else "unknown"] * len(block)
    return kinds


def _are_entries(texts: Sequence[str], width: int) -> bool:
    """Whether half of the lines start afresh after a word, and one does so although its first word had room above."""
    reaches = [
        _reach(text, after)
        for text, after in pairwise(texts)
        if text[-1].isalnum() and not text.isupper() and (after[0].isupper() or after[0].isdigit())
    ]
    return len(reaches) >= max(2, len(texts) // 2) and min(reaches) <= width


def _reach(text: str, after: str) -> int:
    return len(text) + 1 + len(after.split(None, 1)[0])


def _wraps(lines: Sequence[Line], kinds: Sequence[str]) -> list[bool]:
    """For each line, whether it ends only because it is full."""
    texts = [line.text for line in lines]
    widest = max((len(text) for text, kind in zip(texts, kinds, strict=True) if kind == "unknown"), default=0)
    is_wide = widest >= (_NARROWEST_SENTENCES if _ENDS_SENTENCE.search(texts[-1][-8:]) else _NARROWEST_TEXT)
    wraps = [False] * len(lines)
    for run in _runs([line.follows_blank or bool(_ITEM.match(line.text)) for line in lines]):
        width = max(len(texts[at]) for at in run)
        if _are_entries(texts[run.start : run.stop], width):
            continue
        last_stop = next((at for at in reversed(run) if _HAS_SENTENCE_END.search(texts[at])), -1)
        for at in run:
            if at + 1 < len(lines) and kinds[at] == kinds[at + 1] == "unknown" and not _MARKED.match(texts[at]):
                reach = _reach(texts[at], texts[at + 1])
                wraps[at] = (is_wide and reach > _FULL_IN_TEXT * widest) or (
                    at < last_stop
                    and ((width >= _NARROWEST_SENTENCES and reach > _FULL_IN_SENTENCES * width) or _is_long(texts[at]))
                )
    return wraps


def read(lines: Sequence[Line]) -> list[Reading]:
    """A reading of each line. The lines are those outside fences, without their marks of quotation."""
    if not lines:
        return []
    looks_like_code = [_is_code(line.text) for line in lines]
    kinds = _kinds(lines, looks_like_code)
    wraps = _wraps(lines, kinds)
    continues = [at > 0 and wraps[at - 1] and not line.follows_blank for at, line in enumerate(lines)]
    opens_sentence = [False] * (len(lines) + 1)
    for run in _runs([not each for each in continues]):
        text = " ".join(lines[at].text for at in run)
        if kinds[run.start] != "unknown":
            continue
        if len(run) == 1 and looks_like_code[run.start]:
            kinds[run.start] = "code"
        elif (is_sentence := bool(_ENDS_SENTENCE.search(text[-8:]))) or _is_long(text) or _PHRASE.match(text):
            kinds[run.start : run.stop] = ["prose"] * len(run)
            opens_sentence[run.start] = text[0].isupper() and _is_long(text) and (is_sentence or ". " in text)
    readings = []
    for at, line in enumerate(lines):
        is_plain = at + 1 == len(lines) or (
            {kinds[at], kinds[at + 1]} <= {"prose", "unknown"}
            and (
                wraps[at]
                or (
                    kinds[at] == "prose"
                    and bool(_ENDS_CLAUSE.search(line.text[-8:]))
                    and not _ENTRIES.fullmatch(line.text)
                )
                # A heading, unless its last word could turn the sentence after it.
                or (opens_sentence[at + 1] and not spelling.negations(line.text.rpartition(" ")[2]))
            )
        )
        readings.append(Reading(kinds[at], continues[at], not is_plain))
    return readings


def _runs_on(paragraph: str) -> bool:
    """Whether a paragraph is sentences with no marks at their lines' starts, and `read` finds no break in it."""
    return (
        bool(_ENDS_SENTENCE.search(paragraph[-8:]))
        and not any(map(paragraph.__contains__, _NOT_IN_RUNNING_PROSE))
        and not _ODD_OPENING.search("\n" + paragraph)
        and all(each.kind == "prose" and not each.is_broken for each in read(list(lines_of(paragraph))))
    )


def is_rewrapped(a: str, b: str) -> bool:
    """A quick proof that only wrapping differs: wherever two texts do, both are running prose."""
    a_paragraphs, b_paragraphs = a.rstrip().split("\n\n"), b.rstrip().split("\n\n")
    return (
        len(a_paragraphs) == len(b_paragraphs)
        and all(
            one == other or (one.split() == other.split() and _runs_on(one) and _runs_on(other))
            for one, other in zip(a_paragraphs, b_paragraphs, strict=True)
        )
        and not any(map(a.__contains__, ("```", "~~~", "#!")))
    )
