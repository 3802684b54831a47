"""Reads BibTeX with bibtexparser, and writes it."""

import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from typing import Any

import bibtexparser
from bibtexparser import model
from bibtexparser.middlewares import names
from pylatexenc import latex2text

from neardup_udfs.common.errors import InputError
from neardup_udfs.inputs.citations.citation import SEPARATOR, Citation

NAME = "BibTeX"

_TAGS = {
    "title": ("title",),
    "author": ("author", "editor"),
    "year": ("year", "date"),
    "journal": ("journal", "journaltitle", "booktitle", "eventtitle"),
    "volume": ("volume",),
    "number": ("number", "issue"),
    "pages": ("pages", "eid", "article-number"),
    "edition": ("edition", "version"),
    "doi": ("doi",),
    "identifier": ("isbn", "eprint", "howpublished"),
    "abstract": ("abstract",),
    "keywords": ("keywords",),
    "publisher": ("publisher", "school", "institution"),
    "url": ("url",),
}
_TITLE_PARTS = ("title", "subtitle", "titleaddon")
_VERBATIM = ("doi", "url", "file", "eprint")
_INHERITED = ("booktitle", "year", "date", "volume", "publisher")
_TYPES = {"article", "book", "incollection", "inproceedings", "phdthesis", "techreport", "unpublished", "misc"}
_ESCAPES = {"\\": r"\textbackslash{}", "{": r"\textbraceleft{}", "}": r"\textbraceright{}", "~": r"\textasciitilde{}"}
_ESCAPES |= {"^": r"\textasciicircum{}"} | {sign: f"\\{sign}" for sign in "&%$#_"}

# Both libraries log what is raised here as an error, or kept as written.
for _library in ("bibtexparser", "pylatexenc"):
    logging.getLogger(_library).setLevel(logging.CRITICAL)


def is_empty(text: str) -> bool:
    return not re.sub(r"(?m)^\s*(%|@(?i:comment|string|preamble)).*", "", text).strip()


def parse(text: str, label: str) -> Iterator[Citation]:
    """An entry is written with the abbreviations and preambles that it needs, so that it stands alone."""
    blocks = [_unwrapped(block, label) for block in bibtexparser.parse_string(text, parse_stack=[]).blocks]
    entries = {block.key.lower(): block for block in blocks if isinstance(block, model.Entry)}
    preambles = [str(block.raw) for block in blocks if isinstance(block, model.Preamble)]
    strings: dict[str, tuple[str, list[str]]] = {}
    for block in blocks:
        if isinstance(block, model.String):
            value, needed = _expanded(block.value, strings)
            strings[block.key.lower()] = value, [*needed, str(block.raw)]
        elif isinstance(block, model.Entry):
            tags, needed = _tags(block, strings)
            if parent := entries.get("".join(tags.get("crossref", ())).lower()):
                theirs = _tags(parent, strings)[0]
                theirs.setdefault("booktitle", theirs.get("title", []))
                tags = {name: theirs[name] for name in _INHERITED if name in theirs} | tags
            if titles := [part for name in _TITLE_PARTS for part in tags.pop(name, ()) if part.strip()]:
                tags["title"] = [": ".join(titles)]
            written = "\n".join(dict.fromkeys([*preambles, *needed, str(block.raw)]))
            citation = Citation((block.start_line or 0) + 1, block.key, {"type": block.entry_type.lower()}, [], written)
            citation.take(tags, _TAGS)
            yield citation


def _unwrapped(block: Any, label: str) -> Any:
    """Exports repeat keys and fields, which the library sets aside."""
    while isinstance(block, model.ParsingFailedBlock) and block.ignore_error_block is not None:
        block = block.ignore_error_block
    # The library takes stray words for the start of the next field's name.
    has_strays = isinstance(block, model.Entry) and any("\n" in _name(field) for field in block.fields)
    if has_strays or isinstance(block, model.ParsingFailedBlock):
        raise InputError(
            f"{label}, line {(block.start_line or 0) + 1} starts an entry that is cut short or is not BibTeX. "
            "Check its braces and commas, or export it again."
        )
    return block


def _name(field: model.Field) -> str:
    """Without the comments that people leave above a field."""
    return re.sub(r"%[^\n]*\n", "", field.key).strip().lower()


def _tags(entry: model.Entry, strings: dict[str, tuple[str, list[str]]]) -> tuple[dict[str, list[str]], list[str]]:
    tags: dict[str, list[str]] = {}
    needed = []
    for field in entry.fields:
        name, (value, definitions) = _name(field), _expanded(field.value, strings)
        needed += definitions
        if name in ("author", "editor"):
            people = names.split_multiple_persons_names(value.replace("\xa0", " "))
            values = [_plain(_surname_first(person)) for person in people]
        else:
            values = [re.sub(r"\\(?=[_%&#])|[{}]", "", value) if name in _VERBATIM else _plain(value)]
        tags.setdefault(name, []).extend(values)
    return tags, needed


def _expanded(value: str, strings: dict[str, tuple[str, list[str]]]) -> tuple[str, list[str]]:
    """A value is pieces joined by #, each enclosed or the name of an abbreviation. Also gives their definitions."""
    pieces, depth, is_quoted = [""], 0, False
    for token in re.findall(r'\\.|[{}"#]|[^\\{}"#]+|\\', value, re.DOTALL):
        depth += (token == "{") - (token == "}")
        is_quoted ^= token == '"' and not depth
        if token == "#" and not depth and not is_quoted:
            pieces.append("")
        else:
            pieces[-1] += token
    found = [
        (piece[1:-1], []) if piece[:1] in ('"', "{") else strings.get(piece.lower(), (piece, []))
        for piece in map(str.strip, pieces)
    ]
    return "".join(text for text, _ in found), [definition for _, needed in found for definition in needed]


def _surname_first(person: str) -> str:
    with suppress(names.InvalidNameError):
        return person if "," in person else str(names.parse_single_name_into_parts(person).merge_last_name_first)
    return person


@cache
def _decoder() -> Any:
    context = latex2text.get_default_latex_context_db()
    signs = [latex2text.MacroTextSpec(_ESCAPES[sign].strip("\\{}"), sign) for sign in "{}^"]
    context.add_context_category("signs", macros=signs, prepend=True)
    # The library would drop a command that it does not know.
    context.set_unknown_macro_spec(latex2text.MacroTextSpec("", lambda node: f"\\{node.macroname} "))
    return latex2text.LatexNodes2Text(context, math_mode="verbatim")


def _plain(value: str) -> str:
    """Databases do not escape the signs that LaTeX reads as a comment or a column."""
    if "\\" not in value:
        return re.sub(r"(?<=\w\.)~", " ", re.sub("[{}]", "", value) if "$" not in value else value)
    escaped = re.sub(r"(?<!\\)[%&]" if value.count("$") % 2 == 0 else r"(?<!\\)[%&$]", r"\\\g<0>", value)
    with suppress(Exception):  # Its rules for commands fail in their own ways on wrong arguments.
        return str(_decoder().latex_to_text(escaped))
    return value


def write(citations: Iterable[Citation]) -> Iterator[str]:
    """Keys must be unique, so a repeated one gets a number. An abbreviation is defined again only if it changes."""
    keys: set[str] = set()
    defined: dict[str, str] = {}
    for citation in citations:
        for block in bibtexparser.parse_string(citation.written or _entry(citation), parse_stack=[]).blocks:
            block = _unwrapped(block, "A kept record")
            if isinstance(block, model.Entry):
                key, count = block.key, 1
                while key.lower() in keys:
                    count += 1
                    key = f"{block.key}-{count}"
                keys.add(key.lower())
                head, opening, rest = re.split(r"([{(])", str(block.raw), maxsplit=1)
                yield head + opening + rest.replace(block.key, key, 1)
            elif defined.get(name := getattr(block, "key", block.raw)) != block.raw:
                defined[name] = block.raw
                yield block.raw


def _entry(citation: Citation) -> str:
    kind = citation.values.get("type") or ("article" if citation.values.get("journal") else "misc")
    tags = _TAGS | {"journal": ("booktitle",)} if kind.startswith("in") else _TAGS
    fields = {}
    for column, (tag, *_) in tags.items():
        values = citation.listed(column)
        if tag in _VERBATIM:
            fields[tag] = "".join(values).replace("{", "%7B").replace("}", "%7D").replace("\\", "%5C")
        elif column == "author":
            # Braces keep a body's name whole.
            whole = (f"{{{name}}}" if "," not in name or " and " in name else name for name in map(_escaped, values))
            fields[tag] = " and ".join(whole)
        else:
            fields["issn" if (tag, kind) == ("isbn", "article") else tag] = _escaped(SEPARATOR.join(values))
    # Unlike a note, an annotation is not printed in a list of references.
    fields["annote"] = _escaped(SEPARATOR.join([*citation.notes(), *[f"type: {kind}"] * (kind not in _TYPES)]))
    body = "".join(f",\n  {tag} = {{{value}}}" for tag, value in fields.items() if value)
    key = re.sub(r"[^\w:./-]+", "-", citation.key) or "record"
    return f"@{kind if kind in _TYPES else 'misc'}{{{key}{body}\n}}"


def _escaped(text: str) -> str:
    return "".join(_ESCAPES.get(sign, sign) for sign in text)
