"""Saves the user's data for a run, and makes results of its kind. No data library is imported for the user."""

import json
import math
import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from neardup_udfs.common.errors import InputError
from neardup_udfs.inputs.json_values import is_storable, spelt

_ACCEPTED = (
    "a list of strings, dicts or LangChain documents, a pandas or Polars frame, an Arrow table, "
    "one split of a Hugging Face dataset, or a path"
)


def _is(data: Any, module: str, *names: str) -> bool:
    """Whoever holds an object of a library has imported that library."""
    return module in sys.modules and isinstance(data, tuple(getattr(sys.modules[module], name) for name in names))


def paths_in(data: Any) -> list[str]:
    """The paths that `data` is. A string alone is a path, and strings in a list are texts."""
    if isinstance(data, str | os.PathLike):
        return [os.fspath(data)]
    is_paths = isinstance(data, list | tuple) and all(isinstance(item, os.PathLike) for item in data)
    return [os.fspath(item) for item in data] if is_paths else []


def held(data: Any) -> Any:
    """Data that can be read more than once."""
    if _is(data, "polars", "LazyFrame"):
        return data.collect()
    if isinstance(data, pa.RecordBatchReader):
        return data.read_all()
    is_stream = isinstance(data, Iterable) and not hasattr(data, "__len__") and not isinstance(data, os.PathLike)
    return list(data) if is_stream else data


def save(data: Any, stem: Path) -> Path:
    """Write one row for each of the data's, in order. Messages call the data by the file's name."""
    if (table := _as_table(data)) is not None:
        pq.write_table(table, stem.with_suffix(".parquet"), compression="none", use_dictionary=False)
        return stem.with_suffix(".parquet")
    if isinstance(data, bytes) or not (isinstance(data, Sequence) or _is(data, "numpy", "ndarray")):
        raise InputError(f"{stem.name} is of the type {type(data).__name__}. Give {_ACCEPTED}.")
    records = [_as_record(item, f"{stem.name}[{place}]") for place, item in enumerate(data)]
    # A reader passes over an object with no keys, which would shift the rows after it.
    blank = dict.fromkeys(next(filter(None, records), ["text"]))
    with stem.with_suffix(".jsonl").open("w", encoding="utf-8") as file:
        file.writelines(_as_json(record or blank) + "\n" for record in records)
    return stem.with_suffix(".jsonl")


def take(data: Any, rows: list[int]) -> Any:
    """Some rows of the data, as the data's own type."""
    if _is(data, "pandas", "DataFrame", "Series"):
        return data.take(rows)
    if _is(data, "polars", "DataFrame", "Series"):
        return data[rows] if rows else data.clear()
    if _is(data, "datasets", "Dataset"):
        return data.select(rows, keep_in_memory=True)
    if isinstance(data, pa.Table | pa.RecordBatch | pa.Array | pa.ChunkedArray):
        # Slices work on every type, and `take` does not.
        parts = [data.slice(start, count) for start, count in _runs(rows)] or [data.slice(0, 0)]
        return _joined(parts)
    if _is(data, "numpy", "ndarray"):
        return data[rows]
    return (tuple if isinstance(data, tuple) else list)(data[row] for row in rows)


def like(data: Any, table: pa.Table) -> Any:
    """A table of results, in the library that the data came in. Other data gets a list of dicts."""
    if _is(data, "pandas", "DataFrame", "Series"):
        return table.to_pandas(types_mapper={pa.int64(): sys.modules["pandas"].Int64Dtype()}.get)
    if _is(data, "polars", "DataFrame", "Series"):
        return sys.modules["polars"].from_arrow(table)
    is_arrow = isinstance(data, pa.Table | pa.RecordBatch | pa.Array | pa.ChunkedArray)
    return table if is_arrow or paths_in(data) else table.to_pylist()


def indexed_like(data: Any, results: Any) -> Any:
    """With pandas, each result gets the index that its `row` has in the data."""
    is_pandas = _is(data, "pandas", "DataFrame", "Series")
    return results.set_axis(data.index.take(results["row"].tolist())) if is_pandas else results


def _runs(rows: list[int]) -> list[tuple[int, int]]:
    starts = [place for place, row in enumerate(rows) if not place or rows[place - 1] != row - 1]
    return [(rows[start], end - start) for start, end in zip(starts, [*starts[1:], len(rows)], strict=False)]


def _joined(parts: list[Any]) -> Any:
    if isinstance(parts[0], pa.ChunkedArray):
        return pa.chunked_array([chunk for part in parts for chunk in part.chunks], parts[0].type)
    joins = {pa.Table: pa.concat_tables, pa.RecordBatch: pa.concat_batches}
    return joins.get(type(parts[0]), pa.concat_arrays)(parts)


def _as_table(data: Any) -> pa.Table | None:
    if _is(data, "pandas", "Series"):
        data = data.to_frame("text")
    if _is(data, "pandas", "DataFrame"):
        columns = list(data.items())
        named = [(at, name) for at, name in enumerate(data.index.names) if name is not None and name not in data]
        columns += [(name, data.index.get_level_values(at)) for at, name in named]
        return pa.Table.from_arrays([_as_array(values) for _, values in columns], [str(name) for name, _ in columns])
    if _is(data, "polars", "DataFrame", "Series"):
        data = data.to_arrow()
    if _is(data, "datasets", "Dataset"):
        data = data.with_format("arrow")[:]
    if isinstance(data, pa.Array | pa.ChunkedArray):
        return pa.table({"text": data})
    return pa.table(data) if isinstance(data, pa.Table | pa.RecordBatch) else None


def _as_array(values: Any) -> pa.Array:
    """A column that fits no Arrow type goes as text. The result takes its values from the data, not from this."""
    with suppress(pa.ArrowException, OverflowError, TypeError, UnicodeError):
        array = pa.array(values, from_pandas=True)
        if is_storable(array.type) and not isinstance(array.type, pa.BaseExtensionType):
            return array
    texts = (value if isinstance(value, str) else _as_json(value).strip('"') for value in values)
    whole = [text.encode("utf-16", "surrogatepass").decode("utf-16", "replace") for text in texts]
    return pa.array(whole, pa.string(), mask=values.isna().tolist())


def _as_record(item: Any, where: str) -> dict[str, Any]:
    if item is None or (isinstance(item, float) and math.isnan(item)):
        return {}
    if isinstance(item, str):
        return {"text": item}
    if isinstance(item, Mapping):
        return {str(name): value for name, value in item.items()}
    if hasattr(item, "page_content"):
        return {"id": getattr(item, "id", None), "page_content": item.page_content, "metadata": item.metadata}
    raise InputError(f"{where} is of the type {type(item).__name__}. Give {_ACCEPTED}.")


def _as_json(value: Any) -> str:
    return json.dumps(
        value, skipkeys=True, default=lambda each: each.tolist() if hasattr(each, "tolist") else spelt(each)
    )
