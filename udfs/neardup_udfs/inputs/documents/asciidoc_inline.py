"""Reads the marks and macros within a line of AsciiDoc. One that is not known stays as written."""

import html
import re
from collections.abc import Iterator

from neardup_udfs.inputs.documents import fingerprints
from neardup_udfs.inputs.documents.original import Fetch
from neardup_udfs.inputs.documents.tree import Content, aside, comment, node

_BUILT_IN = {"amp": "&", "apos": "'", "asterisk": "*", "backslash": "\\", "backtick": "`", "caret": "^", "empty": ""}
_BUILT_IN |= {"endsb": "]", "gt": ">", "lt": "<", "nbsp": "\u00a0", "plus": "+", "quot": '"', "sp": " ", "startsb": "["}
_BUILT_IN |= {"tilde": "~", "two-colons": "::", "two-semicolons": ";;", "vbar": "|", "deg": "°", "cpp": "C++"}
_INLINE = re.compile(
    r"""\\(?P<escaped>[*_`'+#^~{\[<]|--|->|\.\.\.|(?=https?:))
    |^//(?P<comment>[^\n]*)
    |``(?P<quoted>[^`\s][^`]{0,500}?)''
    |(?<![\w`])`(?P<code>[^`\s](?:[^`]*[^`\s])?)`(?![\w`])
    |(?P<passing>\+\+\+|\$\$)(?P<passed>.{1,2000}?)(?P=passing)
    |\{(?P<attribute>\w[\w-]*)\}
    |\[\[[\w:.-]+(?:,[^\]]*)?\]\]
    |<<(?P<anchor>[\w:.\#/-]+)(?:,\s*(?P<caption>[^<>]*))?>>
    |(?:\b|(?=footnote:))(?P<macro>link\w*|xref|image|footnote|pass|kbd|btn|https?|ftp|mailto):(?P<target>[^\s\[]*)\[(?P<text>[^\]]*)\]
    |(?P<address>\bhttps?://[^\s\[\]<>]+)
    |(?:\[\.?(?P<role>[\w.-]+)\])?(?:
        (?P<double>\*\*|__|\#\#|``)(?P<doubled>\S.{0,2000}?)(?P=double)
        |(?<![\w;:}])(?P<single>[*_'+\#])(?P<singled>\S|\S.{0,2000}?\S)(?P=single)(?!\w))
    |\^(?P<sup>[^\s^]+)\^|~(?P<sub>[^\s~]+)~
    |(?P<entity>&\#?\w+;)
    |(?P<hard>[ ]\+$)""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_TAGS = {"*": "strong", "_": "em", "'": "em", "#": "mark", "+": "code", "`": "code"}
_SIGNS = {"(C)": "©", "(R)": "®", "(TM)": "™", "...": "…", "->": "→", "=>": "⇒", "<-": "←", "<=": "⇐", "--": "—"}
_SIGN = re.compile(r"\((?:C|R|TM)\)|\.\.\.|(?<!-)[-=]>|<[-=](?!-)|(?<=\w)--(?=\w)|(?<=\s)--(?=\s)")


class Inline:
    def __init__(self, fetch: Fetch) -> None:
        self.fetch = fetch
        self.attributes = dict(_BUILT_IN)

    def read(self, text: str) -> list[Content]:
        content: list[Content] = []
        end = 0
        # An attribute may hold the address that a link's text follows.
        text = re.sub(r"(?<!\\)\{[\w-]+\}(?=[^\s\[]*\[)", lambda found: self.expanded(found[0]), text)
        for found in _INLINE.finditer(text):
            content += [_with_signs(text[end : found.start()]), *self._mark(found)]
            end = found.end()
        return [*content, _with_signs(text[end:])]

    def expanded(self, text: str) -> str:
        return re.sub(r"\{(\w[\w-]*)\}", lambda found: self.attributes.get(found[1], found[0]), text)

    def picture(self, target: str, text: str) -> str:
        address = "/".join(filter(None, (self.attributes.get("imagesdir"), self.expanded(target))))
        alt = text.partition(",")[0].strip('"')
        return fingerprints.unread(fingerprints.of_reference(address, self.fetch), "" if "=" in alt else alt)

    def _mark(self, found: re.Match[str]) -> Iterator[Content]:
        if marked := found["doubled"] or found["singled"]:
            role, sign = found["role"], found["double"] or found["single"]
            tag = "s" if role == "line-through" else "span" if role and "#" in sign else _TAGS[sign[0]]
            yield node(tag, *([f"[{role}]"] if role and tag != "s" else []), *self.read(marked))
        elif found["macro"]:
            yield self._macro(found["macro"], self.expanded(found["target"]), found["text"])
        elif found["code"]:
            yield node("code", re.sub(r"(?s)^\+(.+)\+$", r"\1", found["code"]))
        elif found["quoted"]:
            yield node("q", *self.read(found["quoted"]))
        elif found["anchor"]:
            yield node("a", *self.read(found["caption"] or f"[{found['anchor']}]"), href=f"#{found['anchor']}")
        elif found["sup"] or found["sub"]:
            yield node("sup" if found["sup"] else "sub", *self.read(found["sup"] or found["sub"]))
        elif found["comment"]:
            yield comment(found["comment"]).text or ""
        elif found["hard"]:
            yield node("br")
        elif found["attribute"] or found["entity"]:
            yield html.unescape(self.expanded(found[0]))
        else:
            yield found["escaped"] or found["passed"] or found["address"] or ""

    def _macro(self, name: str, target: str, text: str) -> Content:
        if name == "image":
            return self.picture(target, text)
        if name == "footnote":
            return aside("footnote", *self.read(text))
        if name in ("pass", "kbd", "btn"):
            return node("code" if name == "kbd" else "span", text)
        if name.startswith("link") and name != "link":
            # Manuals define such a macro for their own pages, and give the section in its brackets.
            return f"{target}({text})"
        address = target if name in ("link", "xref") else f"{name}:{target}"
        return node(
            "a", *self.read(text.removesuffix("^")) if text else [target if name == "mailto" else address], href=address
        )


def _with_signs(text: str) -> str:
    return _SIGN.sub(lambda found: _SIGNS[found[0]], text)
