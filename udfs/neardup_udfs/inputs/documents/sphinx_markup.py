"""Teaches docutils the roles and directives that Sphinx and its extensions add, by how they are shown."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from docutils import nodes, utils
from docutils.parsers.rst import Directive, directives, roles
from docutils.parsers.rst.languages import en
from docutils.statemachine import StringList

from neardup_udfs.inputs.documents.fingerprints import of_values, unread

_DIRECTIVE = re.compile(r"\.\. +(?:\|[^|\n]+\| +)?([\w:.+-]+?) ?::(?=\s|$)")
_ROLE = re.compile(r":([\w.+-]+(?::[\w.+-]+)*):`|`:([\w:.+-]+):")
_OPTION = re.compile(r":([\w-]+):(?: +(.*))?")
_TITLED = re.compile(r"(.+?)\s*(?<!\x00)<([^<>]*)>", re.DOTALL)

# These are left to no library code, since they read files or the clock, or change the parser for later documents.
_TAKEN_OVER = {
    "include",
    "date",
    "role",
    "default-role",
    "code",
    "code-block",
    "sourcecode",
    "contents",
    "class",
    "title",
}
_INCLUDES = {"include", "literalinclude"}
_CODE = {"code", "code-block", "sourcecode", "doctest", "testcode", "testoutput", "productionlist", "console"}
_DOCTEST_FLAG = re.compile(r" *# *doctest:.*|^ *<BLANKLINE>$", re.MULTILINE)
_UNSEEN = {"contents", "default-domain", "default-role", "highlight", "index", "role", "rst-class", "tabularcolumns"}
# The page does not show these, but they say something.
_REMARKS = {"codeauthor", "moduleauthor", "program", "sectionauthor", "testcleanup", "testsetup", "title"}
_LAYOUT_OPTIONS = {"class", "name", "noindex", "no-index", "noindexentry", "module", "linenos"}
_LAYOUT_OPTIONS |= {"maxdepth", "numbered", "options", "sorted", "columns", "number-lines", "lineno-start", "hidden"}
_LEADS = {
    "versionadded": "New in version {}",
    "versionchanged": "Changed in version {}",
    "deprecated": "Deprecated since version {}",
}
_PYTHON_OBJECTS = dict.fromkeys(("function", "method", "data", "attribute"), "") | {"decorator": "@"}
_PYTHON_OBJECTS |= {
    "class": "class ",
    "exception": "exception ",
    "classmethod": "classmethod ",
    "staticmethod": "static ",
}
_SIGNATURES = {"describe", "envvar", "option", "cmdoption", "object", "member", "var", "macro", "rubric", "centered"}
_SIGNATURES |= {"function", "data"}
_PROSE_ROLES = {
    "abbr",
    "dfn",
    "doc",
    "guilabel",
    "menuselection",
    "ref",
    "term",
    "numref",
    "command",
    "program",
    "manpage",
}
_EMPHASISED = {"command": nodes.strong, "program": nodes.strong, "dfn": nodes.emphasis, "manpage": nodes.emphasis}
_CODE_ROLES = {"attr", "class", "const", "data", "envvar", "exc", "expr", "file", "func", "kbd", "keyword", "macro"}
_CODE_ROLES |= {"member", "meth", "mod", "obj", "option", "samp", "struct", "token", "type", "var", "setting"}
_NUMBERED_ROLES = {
    "pep": "https://peps.python.org/pep-{:0>4}/",
    "rfc": "https://datatracker.ietf.org/doc/html/rfc{}.html",
}


@contextmanager
def understood(source: str) -> Iterator[None]:
    """docutils keeps its registers in module variables, which are put back afterwards."""
    registers: list[dict[str, Any]] = [vars(directives)["_directives"], vars(roles)["_roles"]]
    before = [dict(register) for register in registers]
    for name in {name.lower() for name in _DIRECTIVE.findall(source)}:
        if name in _TAKEN_OVER or name not in en.directives:
            directives.register_directive(name, _AnyDirective)
    for name in {"".join(names).lower() for names in _ROLE.findall(source)}:
        if name in _NUMBERED_ROLES or name not in en.roles:
            roles.register_local_role(name, _any_role)
    try:
        yield
    finally:
        for register, saved in zip(registers, before, strict=True):
            register.clear()
            register.update(saved)


def _any_role(name: str, source: str, text: str, *_: Any, **__: Any) -> tuple[list[Any], list[Any]]:
    kind = name.lower().rpartition(":")[2]
    titled = _TITLED.fullmatch(text)
    shown = utils.unescape(titled[1] if titled else text)
    if kind in _NUMBERED_ROLES:
        number, mark, anchor = (titled[2] if titled else shown).partition("#")
        address = _NUMBERED_ROLES[kind].format(number) + mark + anchor
        label = nodes.strong(source, shown if titled else f"{kind.upper()} {shown}")
        return [nodes.reference(source, "", label, refuri=address)], []
    if kind in ("ref", "doc"):
        # Without a text of its own, it gets the title of what it points to, which may lie in another file.
        target = (titled[2] if titled else shown).lower()
        return [nodes.reference(source, shown if titled else "", refuri=f"ref:{target}")], []
    if kind in ("strike", "strikethrough", "del"):
        return [nodes.inline(source, f"~~{shown}~~")], []
    if kind in _PROSE_ROLES:
        return [_EMPHASISED.get(kind, nodes.inline)(source, shown)], []
    if kind not in _CODE_ROLES:
        # What a project's own role means is not known, so it stays as written.
        return [nodes.inline(source, f":{name}:`{utils.unescape(text)}`")], []
    shown = re.sub(r"\{([^{}]*)\}", r"\1", shown) if kind in ("file", "samp") else shown
    shown = shown.removeprefix("!") if kind in ("option", "keyword", "envvar") else shown
    if not titled and kind not in ("file", "samp", "expr", "kbd", "option"):
        shown = shown.lstrip("!.")
        shown = shown[1:].rpartition(".")[2] if shown.startswith("~") else shown
        shown += "()" if kind in ("func", "meth") and not shown.endswith(")") else ""
    return [nodes.literal(source, shown)], []


def without_doctest_flags(code: str) -> str:
    return _DOCTEST_FLAG.sub("", code)


class _AnyDirective(Directive):
    """Its first lines are its argument, then come options, and the rest is its body."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        domain, _, name = self.name.lower().rpartition(":")
        lines = list(self.content)
        opening = self.block_text.partition("\n")[0].partition("::")[2].strip()
        end = [*lines, ""].index("") if opening or (lines and _OPTION.fullmatch(lines[0])) else 0
        first_option = next((at for at, line in enumerate(lines[:end]) if _OPTION.fullmatch(line)), end)
        argument, body = "\n".join(lines[:first_option]), self.content[end:]
        options = _options(lines[first_option:end])
        if name in _UNSEEN:
            return []
        if name in ("module", "currentmodule"):
            self._scope["module"] = "" if argument == "None" else f"{argument}."
            return [nodes.comment("", " ".join([name, *lines[:end]])), *self._parsed(body)]
        if name in _REMARKS:
            return [nodes.comment("", " ".join([name, *lines]))]
        if name in _INCLUDES:
            return [nodes.paragraph("", "", nodes.image(uri=argument, alt=name)), *options]
        if name == "toctree":
            # The builder writes a table of contents here, from the pages that are listed.
            pages = " ".join(" ".join(lines).split())
            return [nodes.paragraph("", unread(of_values(pages), f"toctree {pages}"))]
        if name in _CODE:
            return [*options, nodes.literal_block("", "\n".join(body))]
        if name in _LEADS and argument:
            version, *said = [*argument.split(None, 1), *"\n".join(body).strip("\n").splitlines()]
            lead = _LEADS[name].format(version)
            return self._parsed(StringList((f"{lead}: " + "\n".join(said) if said else f"{lead}.").split("\n")))
        if name == "seealso":
            return [nodes.paragraph("", "See also"), *self._parsed(self.content)]
        signatures = [line.strip() for line in argument.replace("\\\n", " ").splitlines()]
        if name in _PYTHON_OBJECTS and domain in ("", "py") and signatures:
            return self._python_object(name, signatures, options, body)
        if name in _SIGNATURES:
            return [*(nodes.paragraph("", each) for each in signatures), *options, *self._parsed(body)]
        label = "" if name in ("glossary", "hlist") else name.replace("-", " ").capitalize() + ": " * bool(argument)
        words, _ = self.state.inline_text(label + argument, self.lineno)
        return [nodes.paragraph("", "", *words), *options, *self._parsed(body)]

    @property
    def _scope(self) -> dict[str, str]:
        """The module and the class that the document is describing, each with its dot."""
        return self.state.document.attributes.setdefault("scope", {"module": "", "class": ""})

    def _python_object(
        self, kind: str, signatures: list[str], options: list[nodes.Node], body: StringList
    ) -> list[nodes.Node]:
        """Sphinx names the module of an object, and not the class of a member that stands inside it."""
        outer, heads = self._scope["class"], []
        for signature in signatures:
            is_bare = not outer and "." not in signature.partition("(")[0]
            shown = self._scope["module"] + signature if is_bare else signature.removeprefix(outer)
            is_called = kind.endswith(("function", "method"))
            shown = shown + "()" * ("(" not in shown) if is_called else shown.removesuffix("()")
            heads.append(nodes.paragraph("", _PYTHON_OBJECTS[kind] + shown))
        if kind in ("class", "exception"):
            self._scope["class"] = signatures[0].partition("(")[0] + "."
        described = self._parsed(body)
        self._scope["class"] = outer
        return [*heads, *options, *described]

    def _parsed(self, lines: StringList) -> list[nodes.Node]:
        holder = nodes.container()
        self.state.nested_parse(lines, self.content_offset, holder)
        return [holder]


def _options(lines: list[str]) -> list[nodes.Node]:
    options = filter(None, re.split(r"\n(?=:)", "\n".join(lines)))
    return [nodes.paragraph("", option) for option in options if option.split(":")[1] not in _LAYOUT_OPTIONS]
