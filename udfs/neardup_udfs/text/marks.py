"""What a character can be other than content, and what a mark says apart from how it is written."""

# fmt: off
ROLES = [
    "content", "emphasis", "heading mark", "code mark", "quote mark", "ruler", "tag", "escape", "bullet", "list number",
    "link mark", "link target", "link definition", "cell", "empty cell", "table edge", "picture", "page number",
    "running line", "menu", "front matter", "comment",
]
# fmt: on
_UNDERLINES = {"=": 1, "-": 2}


def heading_level(mark: str) -> int:
    """The level that hashes or an underline give."""
    return len(mark) if mark.startswith("#") else _UNDERLINES.get(mark[:1], 3)


def form(role: str, written: str) -> str:
    """One name for the ways in which Markdown and HTML write a mark, such as `**`, `__` and `<b>`."""
    if role == "emphasis":
        return {"b": "**", "strong": "**", "i": "*", "em": "*"}.get(written.strip("</>"), written.replace("_", "*"))
    if role == "code mark":
        return "fence" if written.lstrip("> ").startswith(("```", "~~~")) else "span"
    if role == "ruler":
        # Stars may be a rating, so their number counts.
        return written if written.startswith("*") else written[:1]
    return written if role in ("bullet", "list number", "page number", "heading mark", "tag") else ""


def are_equivalent(role: str, a: str, b: str) -> bool:
    """Whether two marks of one role say the same. Two fences do unless they name two languages."""
    if role == "code mark" and form(role, a) == "fence":
        a_name, b_name = (each.strip(">`~{}. ").lower() for each in (a, b))
        return form(role, b) == "fence" and (a_name == b_name or not (a_name and b_name))
    return role in ("emphasis", "code mark", "ruler") and form(role, a) == form(role, b)


def share(role: str, written: str) -> float:
    """How much of one place a mark is. Some come in pairs, and the numbers of a list are one place together."""
    if role == "list number":
        return float(written == "1")
    if role == "link mark":
        return float(written[-1] in "[<")
    return 0.5 if role in ("emphasis", "code mark", "tag") else 1
