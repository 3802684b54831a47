"""Reads Parquet in batches of a bounded size, however large its row groups are."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from neardup_udfs.common.errors import InputError
from neardup_udfs.inputs import limits
from neardup_udfs.inputs.formats import InputFile
from neardup_udfs.inputs.notices import cause
from neardup_udfs.inputs.pieces import BLOCK_BYTES, Piece

_PLAIN = {pa.string_view(): pa.string(), pa.binary_view(): pa.binary()}


def read_parquet(file: InputFile, columns: Sequence[str] | None = None) -> Iterator[Piece]:
    """The first piece has no rows, so that the columns can be learnt cheaply."""
    if file.path.stat().st_size == 0:
        return
    try:
        with file.path.open("rb") as handle, pq.ParquetFile(handle, buffer_size=1 << 20, pre_buffer=False) as reader:
            schema, metadata = reader.schema_arrow, reader.metadata
            limits.check_columns(len(schema), file.label)
            yield Piece(with_plain_types(pa.Table.from_batches([], schema)), np.arange(0))
            size = sum(metadata.row_group(index).total_byte_size for index in range(metadata.num_row_groups))
            rows = min(max(BLOCK_BYTES * metadata.num_rows // max(size, 1), 1), 16_384)
            number = 1
            for batch in reader.iter_batches(rows, columns=columns, use_threads=False):
                yield Piece(with_plain_types(pa.Table.from_batches([batch])), np.arange(number, number + len(batch)))
                number += len(batch)
    except (pa.ArrowException, OSError) as error:
        raise InputError(
            f"{file.label} is cut short or is not Parquet ({cause(error)}). Copy or export it again."
        ) from error


def with_plain_types(table: pa.Table) -> pa.Table:
    """Arrow cannot pick rows from views, JSON marks mixed columns here, and DuckDB would round a wide decimal."""
    for index, field in enumerate(table.schema):
        is_text = field.type == pa.json_() or getattr(field.type, "precision", 0) > 38
        if plain := pa.string() if is_text else next((_PLAIN[view] for view in _PLAIN if field.type == view), None):
            table = table.set_column(index, field.name, table.column(index).cast(plain))
    return table
