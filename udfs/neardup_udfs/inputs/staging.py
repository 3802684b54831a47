"""Stages a corpus: any files in, one Parquet file with the standard columns out."""

import base64
import tempfile
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from neardup_udfs.cluster.workers import Workers
from neardup_udfs.common.errors import InputError, is_full_disk
from neardup_udfs.common.settings import keep_column
from neardup_udfs.inputs.columns import PREFIX, STRING_ROLES, Named
from neardup_udfs.inputs.corpus import Opener, column_notices, compared_notice
from neardup_udfs.inputs.dates import TIMESTAMP
from neardup_udfs.inputs.discovery import find_files
from neardup_udfs.inputs.formats import InputFile
from neardup_udfs.inputs.identity import check_chunk_ids, chunk_ids, identify
from neardup_udfs.inputs.manifest import ROWS, FileState, Staged, load_if_current, publish
from neardup_udfs.inputs.notices import cause, counted, quoted
from neardup_udfs.inputs.own_columns import OwnColumns, unify
from neardup_udfs.inputs.pieces import BLOCK_BYTES
from neardup_udfs.inputs.records import other_columns
from neardup_udfs.inputs.rows import Rows, compared_cells, texts_of, vectors_of
from neardup_udfs.inputs.sources import Source
from neardup_udfs.inputs.values import VECTOR

# Raise it when the same files would be staged differently, so that workspaces are staged again.
_VERSION = 6

_STANDARD = {
    "row": pa.int64(),
    "is_reference": pa.bool_(),
    "doc_id": pa.string(),
    "has_id": pa.bool_(),
    "text": pa.string(),
    **dict.fromkeys(STRING_ROLES, pa.string()),
    "created_at": TIMESTAMP,
    "priority": pa.float64(),
    "ordinal": pa.int64(),
    "embedding": VECTOR,
    "other_columns": pa.string(),
}


def stage(
    inputs: Sequence[str],
    references: Sequence[str],
    folder: Path,
    *,
    id_column: str | None = None,
    text_column: str | Sequence[str] = (),
    keep: str | None = None,
    bookkeeping: Sequence[str] = (),
    encoding: str | None = None,
    ocr: str | None = None,
    ignore: Sequence[Path] = (),
    workers: Workers | None = None,
) -> Staged:
    """Writes rows.parquet and manifest.json into `folder`, unless they are up to date. A failure leaves the old ones.

    `inputs` and `references` are files, folders or globs. The folders in `ignore` are never walked.
    Several text columns are the fields of a record. With none, columns that `bookkeeping` does not match count too.
    `ocr` names the languages in which to read scanned pages.
    """
    if not inputs:
        raise InputError("No input was given. Name a file, a folder or a glob.")
    input_files, reference_files = (find_files(arguments, [*ignore, folder]) for arguments in (inputs, references))
    fields = [text_column] if isinstance(text_column, str) else list(dict.fromkeys(text_column))
    named = Named(id_column, fields, keep_column(keep), list(bookkeeping))
    origin = {
        "version": _VERSION,
        "arguments": [list(map(str, inputs)), list(map(str, references)), asdict(named), keep, encoding, ocr],
        "files": [
            [list(FileState.of(file.path, file.relative)) for file in files] for files in (input_files, reference_files)
        ],
        "folders": [str(path.resolve()) for given in (*inputs, *references) if (path := Path(given)).is_dir()],
    }
    if staged := load_if_current(folder, origin):
        return staged
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".staging-", dir=folder, ignore_cleanup_errors=True) as scratch:
            opener = Opener(Path(scratch), named, encoding, ocr, workers or Workers(), [])
            staged = _stage(
                _without_references(input_files, reference_files, opener.notices), reference_files, opener, keep
            )
            publish(Path(scratch), folder, staged, origin)
    except OSError as error:
        if is_full_disk(error):
            raise
        raise InputError(
            f"The input could not be staged in {folder} ({cause(error)}). Check its permissions."
        ) from error
    return staged


def _without_references(inputs: list[InputFile], references: list[InputFile], notices: list[str]) -> list[InputFile]:
    """A reference inside the input's folder would otherwise match itself."""
    taken = {file.path for file in references}
    files = [file for file in inputs if file.named or file.path not in taken]
    if not files:
        raise InputError("Every file of the input is also a reference. Give --reference other files.")
    if len(files) < len(inputs):
        notices.append(f"Read {counted(len(inputs) - len(files), 'file')} of the input's folder only as a reference.")
    return files


def _stage(inputs: list[InputFile], references: list[InputFile], opener: Opener, keep: str | None) -> Staged:
    sources = opener.open(inputs, False) + (opener.open(references, True) if references else [])
    notices = column_notices(sources) + opener.skip_notices() + opener.notices
    own = unify(sources)
    notices += [
        f"The column {quoted(header)} is called {quoted(name)} in rules and tables."
        for name, header in own.headers.items()
        if header
    ]
    rows = Rows(sources)
    keys, repeats = identify(rows, notices)
    dimensions, blank, compared = _write(rows, keys, own, opener.scratch / ROWS)
    if keep in ("newest", "oldest") and keys["created_at"].null_count == len(keys):
        notices.append(f"No row has a created_at, so only a version in its id says which is the {keep}.")
    if blank:
        notices.append(f"Found {counted(len(blank), 'row')} with no text, first at {rows.where(blank[0])}.")
    notices += compared_notice(sources, compared)
    first = sources[0]
    return Staged(
        rows=len(keys),
        columns=list(own.types),
        text_column=own.text,
        id_column=own.id,
        has_vectors=dimensions is not None,
        dimensions=dimensions,
        notices=notices,
        fields=next((list(source.fields) for source in sources if len(source.fields) > 1), []),
        format=first.reading.format,
        compression=None if first.file.is_document else first.file.compression,
        delimiter=first.reading.delimiter,
        omits_nulls=first.reading.format in ("json", "jsonl")
        and not any(source.reading.writes_nulls for source in sources if not source.is_reference),
        mixed_columns=own.mixed,
        headers=own.headers,
        input_rows=sum(len(source) for source in sources if not source.is_reference),
        repeats=[list(pair) for pair in repeats.items()],
        nested=sorted({source.names[column] for source in sources for column in source.nested & set(source.names)}),
        tables=[source.file.relative for source in sources if source.file.is_table and not source.is_reference],
        schema=base64.b64encode(pa.schema(own.fields, _metadata(first)).serialize()).decode(),
    )


def _metadata(source: Source) -> dict[bytes, bytes] | None:
    """What pandas or Hugging Face noted in a Parquet file, such as an index or the names of classes."""
    return next((table.schema.metadata for table in source.tables([])), None)


def _write(rows: Rows, keys: pa.Table, own: OwnColumns, path: Path) -> tuple[int | None, list[int], list[str]]:
    """Returns the length of the vectors, if there are any, the rows that have no text, and the other columns' names."""
    schema = pa.schema(own.fields + [pa.field(PREFIX + role, kind) for role, kind in _STANDARD.items()])
    staged_rows = np.asarray(keys["row"])
    lengths: dict[int, int] = {}
    blank: list[int] = []
    compared: set[str] = set()
    chunks: list[pa.Table] = []
    pending: list[pa.Table] = []
    with (
        path.open("wb") as handle,
        pq.ParquetWriter(handle, schema, use_dictionary=False, write_statistics=False, compression="zstd") as writer,
    ):
        for source, start, first, cells in rows.pieces():
            texts, vectors = texts_of(source, start, cells), vectors_of(source, start, cells)
            _check_lengths(vectors, first, lengths, rows)
            compared.update(others := compared_cells(source, start, cells))
            columns = [*own.conform(source, cells, len(texts)), texts, vectors, other_columns(others, len(texts))]
            low, high = np.searchsorted(staged_rows, [first, first + len(texts)])
            if high - low < len(texts):
                columns = [column.take(staged_rows[low:high] - first) for column in columns]
            *columns, texts, vectors, other_texts = columns
            part = keys.slice(low, high - low)
            blank += part["row"].filter(pc.equal(pc.ascii_trim_whitespace(texts), "")).to_pylist()
            chunks.append(pa.table({"row": part["row"], "chunk_id": chunk_ids(part, vectors.is_valid())}))
            made = {
                "row": np.arange(low, high),
                "text": _unless_stored(texts, dict(zip(own.types, columns, strict=True)).get(own.text or "")),
                "embedding": vectors,
                "other_columns": other_texts,
                "chunk_id": chunks[-1]["chunk_id"],
            }
            columns += [made[role] if role in made else part[role] for role in _STANDARD]
            pending.append(pa.Table.from_arrays(columns, schema=schema))
            # Many small files share a row group.
            if len(pending) >= 256 or sum(table.get_total_buffer_size() for table in pending) > BLOCK_BYTES:
                writer.write_table(pa.concat_tables(pending))
                pending.clear()
        if pending:
            writer.write_table(pa.concat_tables(pending))
    if lengths:
        check_chunk_ids(pa.concat_tables(chunks), rows)
    return next(iter(lengths), None), blank, sorted(compared)


def _unless_stored(texts: pa.Array, own: pa.Array | None) -> pa.Array:
    """Null where the input's own text column has the very text. The source `input` takes it from there."""
    if own is None or own.type != pa.string():
        return texts
    return pc.if_else(pc.equal(texts, own).fill_null(False), None, texts)


def _check_lengths(vectors: pa.Array, first: int, seen: dict[int, int], rows: Rows) -> None:
    """`seen` holds the first row of each length so far."""
    lengths = pc.list_value_length(vectors)
    for length in pc.unique(lengths).drop_null().to_pylist():
        seen.setdefault(length, first + pc.index(lengths, length).as_py())
    if len(seen) > 1:
        (usual, usual_row), (other, other_row) = list(seen.items())[:2]
        raise InputError(
            f"{rows.where(other_row)}, column 'embedding' has a vector of length {other}, and "
            f"{rows.where(usual_row)} has one of length {usual}. Embed every row with one model."
        )
