"""Writes the kept rows in the format that the input came in, or in another. Every value stays as it was."""

import base64
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import orjson
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq

from neardup_udfs.common.errors import InputError, is_full_disk
from neardup_udfs.inputs.archives import packed
from neardup_udfs.inputs.entries import ORIGINAL
from neardup_udfs.inputs.formats import ENTRIES, compression_of, format_of
from neardup_udfs.inputs.json_values import dumps, from_mixed_text
from neardup_udfs.inputs.manifest import Staged
from neardup_udfs.inputs.notices import cause
from neardup_udfs.inputs.pieces import BLOCK_BYTES
from neardup_udfs.inputs.values import as_strings

_DELIMITERS = {"csv": ",", "tsv": "\t"}
_FILE_LIST = ("doc_id", "path", "source", "title")
_CHUNK_COLUMNS = ("chunk_id", "doc_id", "ordinal", "token_count", "text")
# orjson is several times quicker than `dumps`, but has no NaN and no integers past 64 bits.
_QUICK_TYPES = {pa.string(), pa.large_string(), pa.int32(), pa.int64(), pa.bool_()}


def write_kept(batches: pa.RecordBatchReader, staged: Staged, folder: Path, stem: str) -> Path:
    """Writes a run's export `folder/<stem>.<extension>`."""
    form, is_chunks = staged.format, stem == "kept_chunks"
    names = batches.schema.names
    if is_chunks and form in ("documents", *ENTRIES.values()):
        form, names = "jsonl", [name for name in names if name != ORIGINAL]
    elif form == "documents":
        form, names = "csv", [name for name in _FILE_LIST if name in names]
    target = folder / ".".join(filter(None, (stem, form, staged.compression)))
    write_rows(batches, staged, target, names, is_chunks=is_chunks)
    return target


def write_rows(
    batches: pa.RecordBatchReader, staged: Staged, target: Path, names: list[str], *, is_chunks: bool = False
) -> None:
    """Streams the columns `names` to a file in the format of its name, which appears only once it is whole."""
    form, compression = format_of(target.name), compression_of(target.name)
    # A chunk's text is its own, not a cell of the input.
    chunk_text = {staged.text_column} if is_chunks else set()
    names = [name for name in names if name not in staged.nested or name in chunk_text]
    if form == "xlsx" and staged.format in ENTRIES.values():
        names = [name for name in names if name != ORIGINAL]
    if form == "parquet" and staged.schema:
        batches = _as_staged(batches, staged, {*_CHUNK_COLUMNS, *filter(None, chunk_text)} if is_chunks else set())
    headers = _headers(names, staged, repeats_allowed=form in ("csv", "tsv", "xlsx"))
    mixed = set(staged.mixed_columns) - chunk_text
    tables = _tables(batches, names, mixed if form not in ("json", "jsonl") else set(), headers)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".export-", dir=target.parent) as scratch:
            draft = Path(scratch) / "draft"
            with packed(draft, compression, target.stem) as stream:
                if form in ("json", "jsonl"):
                    decoded = {header for name, header in zip(names, headers, strict=True) if name in mixed}
                    _write_json(tables, stream, decoded, staged.omits_nulls, as_array=form == "json")
                else:
                    _write(tables, stream, str(form), staged, str(target))
            draft.replace(target)
    except OSError as error:
        if is_full_disk(error):
            raise
        raise InputError(f"{target} could not be written ({cause(error)}). Close it if it is open.") from error


def _write(tables: Iterator[pa.Table], stream: IO[bytes], form: str, staged: Staged, label: str) -> None:
    rows = (row for table in tables for row in _as_text(table).to_pylist())
    match form:
        case "parquet":
            _write_parquet(tables, stream)
        case "csv" | "tsv":
            _write_delimited(tables, stream, staged.delimiter if form == staged.format else _DELIMITERS[form])
        case "xlsx":
            from neardup_udfs.inputs.excel import write_excel

            write_excel(map(_as_text, tables), stream, label)
        case "mbox":
            from neardup_udfs.inputs.mailboxes import write_mailbox

            write_mailbox(rows, stream)
        case _:
            from neardup_udfs.inputs.citations import write_citations

            write_citations(rows, stream, form)


def _as_staged(batches: pa.RecordBatchReader, staged: Staged, made: set[str]) -> pa.RecordBatchReader:
    """Gives the input's columns back the types that they had before DuckDB. Those in `made` are not the input's."""
    own = pa.ipc.read_schema(pa.py_buffer(base64.b64decode(staged.schema)))
    wanted = {field.name: field.type for field in own if field.name not in made}
    fields = [field.with_type(_restored(field.type, wanted.get(field.name))) for field in batches.schema]
    schema = pa.schema(fields, None if made else own.metadata)
    return pa.RecordBatchReader.from_batches(schema, (batch.cast(schema) for batch in batches))


def _restored(kind: pa.DataType, wanted: pa.DataType | None) -> pa.DataType:
    if wanted is None or "extension" in str(wanted):
        return kind
    if pa.types.is_dictionary(wanted):
        # Several files together may have more categories than one file's indices can count.
        wanted = pa.dictionary(pa.int32(), wanted.value_type, wanted.ordered)
    try:
        return pa.nulls(1, kind).cast(wanted).type
    except pa.ArrowException:
        return kind


def _headers(names: list[str], staged: Staged, repeats_allowed: bool) -> list[str]:
    headers = [staged.headers.get(name, name) for name in names]
    return headers if repeats_allowed or len(set(headers)) == len(headers) else names


def _tables(batches: pa.RecordBatchReader, names: list[str], mixed: set[str], headers: list[str]) -> Iterator[pa.Table]:
    """Starts with an empty table, which gives a writer the columns. Strings in `mixed` columns lose their quotes."""
    empty = batches.schema.empty_table().select(names).rename_columns(headers)
    yield empty.replace_schema_metadata(batches.schema.metadata)
    for batch in batches:
        table = pa.Table.from_batches([batch]).select(names)
        for name in mixed.intersection(names):
            texts = table[name].to_pylist()
            plain = [value if isinstance(value := from_mixed_text(text), str) else text for text in texts]
            table = table.set_column(names.index(name), table.field(name), pa.array(plain, table[name].type))
        rows = max(len(table) * BLOCK_BYTES // max(table.get_total_buffer_size(), 1), 1)
        for start in range(0, len(table), rows):
            yield table.slice(start, rows).rename_columns(headers)


def _as_text(table: pa.Table) -> pa.Table:
    return pa.Table.from_arrays([as_strings(column) for column in table.columns], table.column_names)


def _write_parquet(tables: Iterator[pa.Table], stream: IO[bytes]) -> None:
    schema = next(tables).schema
    flat = [field.name for field in schema if not pa.types.is_nested(field.type)]
    pending: list[pa.Table] = []
    size = 0
    with pq.ParquetWriter(stream, schema, use_dictionary=flat) as writer:
        for table in tables:
            pending.append(table)
            size += table.nbytes
            if size > 4 * BLOCK_BYTES:
                writer.write_table(pa.concat_tables(pending))
                pending, size = [], 0
        if pending:
            writer.write_table(pa.concat_tables(pending))


def _write_delimited(tables: Iterator[pa.Table], stream: IO[bytes], delimiter: str) -> None:
    for index, table in enumerate(tables):
        buffer = pa.BufferOutputStream()
        options = pyarrow.csv.WriteOptions(include_header=index == 0, delimiter=delimiter)
        pyarrow.csv.write_csv(_as_text(table), buffer, options)
        stream.write(buffer.getvalue())


def _write_json(
    tables: Iterator[pa.Table], stream: IO[bytes], mixed: set[str], omit_nulls: bool, as_array: bool
) -> None:
    opening, between, closing = (b"[\n", b",\n", b"\n]\n") if as_array else (b"", b"\n", b"\n")
    started = False
    for table in filter(len, tables):
        columns = []
        for name, column in zip(table.column_names, table.columns, strict=True):
            values = column.to_pylist()
            if name in mixed and not pa.types.is_nested(column.type):
                values = [from_mixed_text(value) if isinstance(value, str) else value for value in values]
            elif omit_nulls and "struct" in str(column.type):
                values = list(map(_without_nulls, values))
            columns.append(values)
        names = table.column_names
        records = [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]
        if omit_nulls and any(column.null_count for column in table.columns):
            records = [{name: value for name, value in record.items() if value is not None} for record in records]
        is_plain = not mixed and _QUICK_TYPES.issuperset(table.schema.types)
        lines = map(orjson.dumps, records) if is_plain else (dumps(record).encode() for record in records)
        stream.write(between if started else opening)
        stream.write(between.join(lines))
        started = True
    if started or as_array:
        stream.write(closing if started else b"[]\n")


def _without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _without_nulls(item) for name, item in value.items() if item is not None}
    return list(map(_without_nulls, value)) if isinstance(value, list) else value
