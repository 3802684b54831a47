"""Finds the title of a Markdown, reStructuredText or plain text document."""

import re
from itertools import pairwise

_SEARCHED = 20_000
_LONGEST = 200
_FRONT_MATTER = re.compile(r"(---|\+\+\+) *\n(.*?\n)??(?:\1|\.\.\.) *(?:\n|\Z)", re.DOTALL)
_DECLARED = re.compile(r"""^title *[:=] *(["']?)([^>|\n].*)\1 *$""", re.MULTILINE | re.IGNORECASE)
_RULE = re.compile(r"""([=\-~^"'#*+])\1{2,} *""")


def find_title(text: str, form: str) -> str:
    """Empty where the document has none."""
    head = text[:_SEARCHED]
    if front := _FRONT_MATTER.match(head):
        if declared := _DECLARED.search(front[2] or ""):
            return declared[2]
        head = head[front.end() :]
    lines = [line if len(line) <= _LONGEST else "" for line in head.split("\n")]
    fenced = False
    for line, below in pairwise([*lines, ""]):
        if form == "markdown" and line.lstrip().startswith(("```", "~~~")):
            fenced = not fenced
        elif fenced or not line.strip() or _RULE.fullmatch(line):
            continue
        elif form != "rst" and (heading := re.fullmatch(r"#{1,6} +(.*?)(?: +#+)? *", line)):
            return heading[1]
        elif _RULE.fullmatch(below):
            return line
        elif form == "text" and not line.startswith(("..", ":", " ")):
            return line if line == head.lstrip("\n").partition("\n")[0] and not below.strip() else ""
    return ""
