"""Finds a document's own title."""

import re
from collections.abc import Sequence
from itertools import pairwise

_SEARCHED = 20_000
_LONGEST = 200
_FRONT_MATTER = re.compile(r"(---|\+\+\+) *\n(.*?\n)??(?:\1|\.\.\.) *(?:\n|\Z)", re.DOTALL)
_DECLARED = re.compile(r"""^title *[:=] *(["']?)([^>|\n].*)\1 *$""", re.MULTILINE | re.IGNORECASE)
_RULE = re.compile(r"""([=\-~^"'#*+])\1{2,} *""")
_LINK = re.compile(r"!?\[([^\]]*)\]\([^)]*\)")
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3})([^\s*](?:[^*]*[^\s*])?)\1(?![\w*])")
_LOOK = re.compile(
    r"\[(?:large|small|(?:on )?(?:pale )?(?:red|orange|yellow|green|blue|purple|pink|grey)): ([^\[\]]*)\]"
)
_SEPARATOR = re.compile(r" ([|·•»—–-]|::) ")
_SITE_WORD = re.compile(
    r"(?i)\b(doc(s|umentation)|wiki\w*|blog|help|support|manual|handbook|intranet|\w+\.(com|org|io))\b"
)
_PLACEHOLDER = re.compile(
    r"(?i)(untitled|unknown|none|no title|title|(word )?document|(powerpoint )?presentation|slide|print)[ -]?\d*"
    r"|untitled document|about:blank|microsoft \w+ - .*|(https?|file)://.*"
    r"|.*\.(docx?|pptx?|xlsx?|odt|rtf|pdf|html?|md|txt|tex|dvi|indd|qxd)"
)


def plain(title: str) -> str:
    """On one line, without link targets, emphasis and backticks."""
    return " ".join(_EMPHASIS.sub(r"\2", _LINK.sub(r"\1", title)).replace("`", "").split())


def without_section_number(title: str, text: str) -> str:
    """Where the title is the text's heading, whose number is compared with the text."""
    return re.sub(r"^\d{1,2}(\.\d{1,2})*\. ", "", title) if title == first_heading(text) else title


def from_metadata(title: str | None) -> str:
    """Empty for what a program fills in when the author gives no title."""
    title = (title or "").strip()
    return "" if _PLACEHOLDER.fullmatch(title.strip("()")) else title


def first_heading(text: str) -> str:
    """Of text that the writer made: its first top heading, else its first of any level."""
    prose = re.sub(r"(?ms)^(```+)$.*?^\1$", "", text[:_SEARCHED])
    found = re.search(r"(?m)^# (.*)", prose) or re.search(r"(?m)^#{2,6} (.*)", prose)
    return plain(_LOOK.sub(r"\1", found[1])) if found else ""


def without_site_name(declared: str, heading: str, site_names: Sequence[str]) -> str:
    """A web page's title. In "Dosage - Insulin" the second part is kept, since nothing shows it to be a site."""
    declared = from_metadata(" ".join(declared.split()))
    for separator in _SEPARATOR.finditer(declared):
        before, after = declared[: separator.start()], declared[separator.end() :]
        rest = after if before == heading else before if after == heading else None
        if rest and (separator[1] in "|·•" or rest in site_names or _SITE_WORD.search(rest)):
            return heading
    return declared or heading


def find_title(text: str, form: str) -> str:
    """Of Markdown or plain text. Empty where the document has none."""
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
        elif heading := re.fullmatch(r"#{1,6} +(.*?)(?: +#+)? *", line):
            return heading[1]
        elif _RULE.fullmatch(below):
            return line
        elif form == "text" and not line.startswith(("..", ":", " ")):
            return line if line == head.lstrip("\n").partition("\n")[0] and not below.strip() else ""
    return ""
