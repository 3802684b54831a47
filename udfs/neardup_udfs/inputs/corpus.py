"""Opens the files of a corpus as sources, and says which were skipped and which columns were chosen."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import pyarrow.compute as pc

from neardup_udfs.cluster.workers import Workers
from neardup_udfs.common.errors import InputError
from neardup_udfs.inputs.archives import unpack
from neardup_udfs.inputs.columns import Named, find_fields, find_roles, has_column, has_text, header_names, is_address
from neardup_udfs.inputs.encoding import decode
from neardup_udfs.inputs.formats import SUPPORTED, InputFile, compression_of, format_of
from neardup_udfs.inputs.header import matches, name_key
from neardup_udfs.inputs.implied_columns import add_nested, add_partitions, add_scope_of_documents
from neardup_udfs.inputs.notices import EMPTY, counted, listed, quoted
from neardup_udfs.inputs.pieces import Reading
from neardup_udfs.inputs.records import is_content
from neardup_udfs.inputs.sources import Source, in_place, spool
from neardup_udfs.inputs.tables import read_pieces
from neardup_udfs.inputs.values import has_numbers, trimmed

_CITATIONS = {"nbib": re.compile(r"\s*PMID- *\d"), "ris": re.compile(r"(?:.*\n){0,10}TY  - [A-Z]+\s*\n[A-Z][A-Z\d]  -")}


@dataclass
class Opener:
    scratch: Path
    named: Named
    encoding: str | None
    ocr: str | None
    workers: Workers
    notices: list[str]
    skipped: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """File names, by the reason."""

    def open(self, files: Sequence[InputFile], is_reference: bool) -> list[Source]:
        """In the order given, with all the documents as one source at the place of the first."""
        plain = [
            self._recognise(inner) for file in files for inner in self._unpack(replace(file, encoding=self.encoding))
        ]
        documents = [file for file in plain if file.is_document]
        tables = [file for file in plain if file.is_table]
        # The bibliography of a folder of papers is not one of them.
        if len(documents) > len(tables):
            cited = [file for file in tables if format_of(file.label) in ("ris", "bib", "nbib") and not file.named]
            self.skipped["of citations among the documents"].extend(file.label for file in cited)
            tables = [file for file in tables if file not in cited]
        self.skipped["of a format that is not read"].extend(file.label for file in plain if file.format is None)
        sources = self._open_tables(tables, is_reference, len(documents))
        # A README beside the shards of a data set is not part of the data.
        if sources and all(map(_is_aside, documents)):
            self.skipped["beside the tables"].extend(file.label for file in documents)
        elif documents:
            # Exports follow the first source: the first input, or within a folder, the kind that it mostly holds.
            first = sources[0].file if sources else None
            if first is None or first.named or documents[0].named:
                leads = first is None or plain.index(documents[0]) < plain.index(first)
            else:
                leads = len(documents) >= len(sources)
            sources.insert(0 if leads else len(sources), self._open_documents(documents, is_reference))
        only_empty = sources and not any(names for reason, names in self.skipped.items() if reason != EMPTY)
        if not only_empty and all(source.file.is_document and not len(source) for source in sources):
            raise InputError(" ".join(["Nothing could be read.", *self.skip_notices(), f"Use {SUPPORTED}."]))
        return sources

    def skip_notices(self) -> list[str]:
        return [
            f"Skipped {counted(len(names), 'file')} {reason}: {listed(names, 20)}."
            for reason, names in self.skipped.items()
            if names
        ]

    def _unpack(self, file: InputFile) -> list[InputFile]:
        if file.format == "delta" or (file.format is None and compression_of(file.label) != "zip"):
            return [file]
        try:
            return unpack(file, self.scratch)
        except InputError:
            if file.named or not file.is_document:
                raise
            self.skipped["that could not be opened"].append(file.label)
            return []

    def _recognise(self, file: InputFile) -> InputFile:
        """Spreadsheets save tab-separated tables as .txt, and so do PubMed and EndNote their citations."""
        if file.format != "text":
            return file
        try:
            with file.path.open("rb") as handle:
                head = decode(handle.read(4096), file.encoding)
        except OSError:
            return file
        header = [name.strip('"\r') for name in head.split("\n")[0].split("\t")]
        if file.named and len(header) > 1 and matches(header, self._reading().expected):
            return replace(file, real_format="tsv")
        return replace(file, real_format=next((form for form, start in _CITATIONS.items() if start.match(head)), None))

    def _reading(self) -> Reading:
        return Reading(self.scratch, header_names(self.named), self.notices)

    def _open_tables(self, files: Sequence[InputFile], is_reference: bool, documents: int) -> list[Source]:
        """A folder may hold tables that are no corpus, such as a package.json among documents."""
        sources, textless = [], []
        for file in files:
            try:
                source = self._parse(file, is_reference)
            except InputError:
                if file.named or documents <= len(files):
                    raise
                self.skipped["among the documents that could not be read as a table"].append(file.label)
                continue
            names = [name for name, _ in source.types]
            fields = self.named.fields or source.reading.fields
            if not file.named and not (has_text(names) or any(has_column(names, name) for name in fields)):
                textless.append(source)
            else:
                sources.append(source)
        if not sources and not documents:
            sources, textless = textless, []
        self.skipped["with no text column"].extend(source.file.label for source in textless)
        for source in sources:
            if source.types:
                self._assign_roles(source)
        if not is_reference:
            _check_fields([source for source in sources if source.types], self.named.fields)
        return sources

    def _parse(self, file: InputFile, is_reference: bool) -> Source:
        reading = self._reading()
        if file.format == "parquet":
            source = in_place(file, reading, is_reference)
        else:
            source = spool(file, reading, is_reference, read_pieces(file, reading))
        for column in [column for column in source.types if not column[0].strip() and source.is_blank(column)]:
            del source.types[column]
        add_partitions(source)
        add_nested(source, self.named.columns)
        return source

    def _assign_roles(self, source: Source) -> None:
        label, columns, named = source.file.label, list(source.types), self.named
        names = [name for name, _ in columns]
        if source.is_reference:
            # The options describe the input. A reference that lacks those columns is read by the usual names.
            has_fields = any(has_column(names, name) for name in named.fields)
            named = Named(named.id if has_column(names, named.id) else None, named.fields if has_fields else ())
        fields = find_fields(names, label, named.fields or source.reading.fields)
        source.fields = {name: None if at is None else columns[at] for name, at in fields.items()}
        source.roles = {role: columns[at] for role, at in find_roles(names, label, named, fields).items()}
        if not self.named.fields and not source.reading.fields:
            taken = {*source.roles.values(), *source.implied}
            source.compared = [
                column for column in columns if column not in taken and is_content(column[0], self.named.bookkeeping)
            ]
        if named.id is None and _has_repeated_addresses(source):
            name = source.roles.pop("doc_id")[0]
            self.notices.append(f"The column {quoted(name)} of {label} has repeated values, so it is not the id.")
        if named.keep is None and not has_numbers(source.strings(["priority"])["priority"]):
            name = source.roles.pop("priority")[0]
            self.notices.append(f"The column {quoted(name)} of {label} holds words, so it does not choose the keeper.")

    def _open_documents(self, files: Sequence[InputFile], is_reference: bool) -> Source:
        from neardup_udfs.inputs.documents import COLUMNS, read_documents

        reading = self._reading()
        reading.format = "documents"
        source = spool(files[0], reading, is_reference, read_documents(files, self.skipped, self.ocr, self.workers))
        source.roles = {name: (name, 0) for name in COLUMNS if name != "path"}
        source.fields = {"text": source.roles["text"]}
        add_scope_of_documents(source, (file.label for file in files))
        return source


def column_notices(sources: Iterable[Source]) -> list[str]:
    chosen: dict[tuple[str, str], list[str]] = defaultdict(list)
    for source in sources:
        for role, what in (("text", "text"), ("doc_id", "id"), ("scope", "scope")):
            if role in source.roles and (name := source.roles[role][0].strip()) != role:
                chosen[what, name].append(source.file.label)
    return [
        f"The {what} is the column {quoted(name)} in {listed(labels, 3)}." for (what, name), labels in chosen.items()
    ]


def compared_notice(sources: Iterable[Source], compared: Sequence[str]) -> list[str]:
    """Which columns were compared and which were not, where the input has any beside the text and the standard ones."""
    tables = [source for source in sources if not source.file.is_document and not source.is_reference]
    names = dict.fromkeys([*(name for each in tables for name, column in each.fields.items() if column), *compared])
    others = dict.fromkeys(
        name
        for source in tables
        for column, name in source.names.items()
        if column not in (*source.roles.values(), *source.fields.values()) and name not in names
    )
    if not others and not compared and all(len(source.fields) < 2 for source in tables):
        return []
    passed_over = f" Not compared: {listed([quoted(name) for name in others], 20)}." if others else ""
    return [f"Compared {listed([quoted(name) for name in names], 20)}.{passed_over}"]


def _check_fields(sources: Sequence[Source], fields: Sequence[str]) -> None:
    for name in fields:
        if sources and not any(source.fields[name.strip()] for source in sources):
            find_fields([header for header, _ in sources[0].types], sources[0].file.label, [name])


def _is_aside(file: InputFile) -> bool:
    return not file.named and name_key(Path(file.label).stem) in {"readme", "license", "licence", "notice", "changelog"}


def _has_repeated_addresses(source: Source) -> bool:
    """A crawl may hold a URL twice, so a URL is an id only where it can be one."""
    roles = source.roles
    if "doc_id" not in roles or not is_address(roles["doc_id"][0]) or "ordinal" in roles or "chunk_id" in roles:
        return False
    ids = trimmed(source.strings(["doc_id"])["doc_id"]).drop_null()
    return len(pc.unique(ids)) < len(ids)
