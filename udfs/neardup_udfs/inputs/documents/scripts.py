"""Finds the scripts of a web page that may draw some of its content. They are never run."""

import re

from neardup_udfs.inputs.documents import fingerprints
from neardup_udfs.inputs.documents.original import Element, Fetch

# With less text than this, a page that has scripts is taken for their shell.
_SHELL_LENGTH = 200
_MOUNT_POINT = re.compile(r"_*(app|root|next|nuxt|gatsby|main|content)(-root)?")
_WRITES = re.compile(
    r"document\.write|\.(?:inner|outer)(?:HTML|Text)|\.textContent|insertAdjacent|\.(?:html|text|append)\("
)
_STRING = re.compile(r""""((?:[^"\\\n]|\\.)*+)"|'((?:[^'\\\n]|\\.)*+)'|`([^`]*+)`|//.*|/\*(?s:.*?)\*/""")
_PROSE = re.compile(r"\b(?:[^\W\d]++[,.]? ){4}[^\W\d]+|[\u2e80-\ud7ff]{6,}")
_STATE = re.compile(r"""\s*(?:window\.|var |let |const )[\w.$]+\s*=\s*(?:[{"'\d]|\[\s*[^\s\]]|JSON\.parse)""")


def drawn_by_script(root: Element, scripts: list[tuple[Element, bool]], text: str, fetch: Fetch) -> str:
    """A fingerprint, or nothing for a page that stands without them. A flag says if a script is in the body."""
    is_shell = len(text) < _SHELL_LENGTH or any(map(_is_mount_point, root.iter("div", "main", "app-root")))
    flat = " ".join(text.split())
    drawing = [script for script, in_body in scripts if is_shell or _draws(script, in_body, flat)]
    if not drawing:
        return ""
    parts = [
        fingerprints.of_reference(script.get("src"), fetch) if script.get("src") else (script.text or "").split()
        for script in drawing
    ]
    # A shell's script often finds out what to draw from the page's address or from an attribute.
    hints = root.xpath("//@*[starts-with(name(), 'data-')] | //link[@rel='canonical']/@href") if is_shell else []
    return fingerprints.unread(fingerprints.of_values(parts, list(map(str, hints))), "script")


def _is_mount_point(element: Element) -> bool:
    return not len(element) and bool(_MOUNT_POINT.fullmatch(element.get("id") or element.tag))


def _draws(script: Element, in_body: bool, text: str) -> bool:
    code, kind = script.text or "", script.get("type", "").lower()
    if kind == "application/ld+json":
        return False
    is_data = bool(kind) and kind != "module" and "script" not in kind
    if is_data or (in_body and (_WRITES.search(code) or _STATE.match(code))):
        return True
    strings = ("".join(found) for found in _STRING.findall(code))
    return any(words not in text for string in strings for words in _PROSE.findall(string))
