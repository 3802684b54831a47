"""Teaches docutils the roles and directives that Sphinx and its extensions add, by how they are shown."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from docutils import nodes, utils
from docutils.parsers.rst import Directive, directives, roles
from docutils.parsers.rst.languages import en
from docutils.statemachine import StringList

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
_UNSEEN = {"codeauthor", "contents", "currentmodule", "default-domain", "default-role", "highlight", "index"}
_UNSEEN |= {
    "moduleauthor",
    "program",
    "role",
    "rst-class",
    "sectionauthor",
    "tabularcolumns",
    "testcleanup",
    "testsetup",
}
_LAYOUT_OPTIONS = {"class", "name", "noindex", "no-index", "noindexentry", "module", "linenos", "synopsis", "platform"}
_LAYOUT_OPTIONS |= {"maxdepth", "numbered", "options", "sorted", "columns", "number-lines", "lineno-start", "hidden"}
_LEADS = {
    "versionadded": "New in version {}",
    "versionchanged": "Changed in version {}",
    "deprecated": "Deprecated since version {}",
}
_SIGNATURES = {
    "function",
    "method",
    "data",
    "attribute",
    "describe",
    "envvar",
    "option",
    "cmdoption",
    "object",
    "member",
}
_SIGNATURES |= {"var", "macro", "rubric", "centered", "setting", "opcode"}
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
_CODE_ROLES = {"attr", "class", "const", "data", "envvar", "exc", "expr", "file", "func", "kbd", "keyword", "macro"}
_CODE_ROLES |= {"member", "meth", "mod", "obj", "option", "samp", "struct", "token", "type", "var", "setting"}
_NUMBERED_ROLES = {"pep": "PEP ", "rfc": "RFC "}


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
        return [nodes.inline(source, shown if titled else _NUMBERED_ROLES[kind] + shown)], []
    if kind in _PROSE_ROLES:
        return [nodes.inline(source, shown)], []
    if kind not in _CODE_ROLES:
        # What a project's own role means is not known, so it stays as written.
        return [nodes.inline(source, utils.unescape(source))], []
    if not titled and kind not in ("file", "samp", "expr", "kbd", "option"):
        shown = shown.lstrip("!.")
        shown = shown[1:].rpartition(".")[2] if shown.startswith("~") else shown
        shown += "()" if kind in ("func", "meth") and not shown.endswith(")") else ""
    return [nodes.literal(source, shown)], []


class _AnyDirective(Directive):
    """Its first lines are its argument, then come options, and the rest is its body."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        name = self.name.lower().rpartition(":")[2]
        lines = list(self.content)
        has_head = bool(self.block_text.partition("\n")[0].partition("::")[2].strip()) or bool(
            lines and _OPTION.fullmatch(lines[0])
        )
        end = (lines.index("") if "" in lines else len(lines)) if has_head else 0
        first_option = next((at for at, line in enumerate(lines[:end]) if _OPTION.fullmatch(line)), end)
        arguments, body = lines[:first_option], self.content[end:]
        if name in _UNSEEN:
            return []
        options = self._options(lines[first_option:end])
        if name in _INCLUDES:
            return [nodes.paragraph("", "", nodes.image(uri=" ".join(arguments), alt=name)), *options]
        if name in _CODE:
            return [*options, nodes.literal_block("", "\n".join(body))]
        if name in _LEADS and arguments:
            version, _, rest = " ".join(arguments).partition(" ")
            said = ([rest, ""] if rest else []) + "\n".join(body).strip("\n").splitlines()
            lead = _LEADS[name].format(version)
            return self._parsed(StringList([f"{lead}: {said[0]}", *said[1:]] if said else [f"{lead}."]))
        if name == "seealso":
            return [nodes.paragraph("", "See also"), *self._parsed(self.content)]
        heads = [] if name in ("module", "glossary", "hlist") else self._heads(name, arguments)
        return [*heads, *options, *self._parsed(body)]

    def _heads(self, name: str, arguments: list[str]) -> list[nodes.Node]:
        prefix = "" if name in _SIGNATURES else f"{name} "
        return [nodes.paragraph("", prefix + argument) for argument in arguments or [""]]

    def _options(self, lines: list[str]) -> list[nodes.Node]:
        options = re.split(r"\n(?=:)", "\n".join(lines))
        return [
            nodes.paragraph("", option) for option in options if option and option.split(":")[1] not in _LAYOUT_OPTIONS
        ]

    def _parsed(self, lines: StringList) -> list[nodes.Node]:
        holder = nodes.container()
        self.state.nested_parse(lines, self.content_offset, holder)
        return [holder]
