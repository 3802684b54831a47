"""Reads a Delta table by its log, since its folder also keeps the files of rows that were deleted or changed."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from neardup_udfs.common.errors import InputError
from neardup_udfs.inputs import limits
from neardup_udfs.inputs.formats import InputFile
from neardup_udfs.inputs.notices import cause
from neardup_udfs.inputs.parquet import with_plain_types
from neardup_udfs.inputs.pieces import Piece, Reading


def read_delta(file: InputFile, reading: Reading) -> Iterator[Piece]:
    """`file` is the folder of the log."""
    try:
        from deltalake import DeltaTable, QueryBuilder
    except ImportError:
        raise InputError(
            f"{file.label} is a Delta table, which needs the extra 'delta'. Run: pip install \"neardup[delta]\""
        ) from None
    reading.format = "parquet"
    number = 1
    try:
        # Unlike the library's reader for Arrow, its query engine applies deletion vectors and renamed columns.
        rows = QueryBuilder().register("live", DeltaTable(file.path.parent)).execute("select * from live")
        batches = pa.RecordBatchReader.from_stream(rows)
        limits.check_columns(len(batches.schema), file.label)
        yield Piece(with_plain_types(batches.schema.empty_table()), np.arange(0))
        for batch in batches:
            yield Piece(with_plain_types(pa.Table.from_batches([batch])), np.arange(number, number + len(batch)))
            number += len(batch)
    except InputError:
        raise
    except Exception as error:  # Its errors share no class.
        raise InputError(
            f"The Delta table {file.label} cannot be read ({cause(error)}). Copy the whole folder again, or save the "
            "table as Parquet."
        ) from error
