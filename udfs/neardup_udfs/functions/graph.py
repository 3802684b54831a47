"""UDFs on whole graphs. Each takes one row, whose columns are lists of edges or items."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from neardup_udfs.algorithms import graphs
from neardup_udfs.functions.registry import udf

_TEXT_PAIRS = "struct(a varchar, b varchar)[]"
_SCORED_TEXT_PAIRS = "struct(a varchar, b varchar, score double)[]"
_MEMBERS = "struct(text_hash varchar, first_hash varchar)[]"


def _rows(column: pa.ChunkedArray) -> Iterator[Any]:
    """The structs in a column's one list, as tuples. A null list has none."""
    structs = column[0].values
    return iter(()) if structs is None else zip(*(field.to_pylist() for field in structs.flatten()), strict=True)


def _members(parts: list[list[str]]) -> list[Any]:
    return [[(member, first) for part in parts for first in [min(part)] for member in part]]


@udf(_TEXT_PAIRS, returns=_MEMBERS)
def components(links: pa.ChunkedArray) -> list[Any]:
    """Each linked text, with the lowest hash in its connected component."""
    return _members(graphs.components(_rows(links)))


@udf(_SCORED_TEXT_PAIRS, _TEXT_PAIRS, returns=_MEMBERS)
def split_components(links: pa.ChunkedArray, alike: pa.ChunkedArray) -> list[Any]:
    """Each text, with the lowest hash in its part once the weakest links are removed."""
    return _members(graphs.split(_rows(links), {frozenset(pair) for pair in _rows(alike)}))


@udf(
    "struct(item bigint, name varchar, text varchar, document varchar, title varchar)[]",
    "struct(keeper bigint, member bigint, score double)[]",
    "struct(a bigint, b bigint)[]",
    _TEXT_PAIRS,
    _TEXT_PAIRS,
    "struct(is_complete boolean, max_texts integer)",
    returns="struct(keeper bigint, member bigint, refusal varchar, obstacle bigint)[]",
)
def assign_keepers(
    items: pa.ChunkedArray,
    offers: pa.ChunkedArray,
    conflicts: pa.ChunkedArray,
    text_conflicts: pa.ChunkedArray,
    text_links: pa.ChunkedArray,
    limits: pa.ChunkedArray,
) -> list[Any]:
    """The outcome of each offer: see `graphs.assign_keepers`."""
    options = limits[0].as_py()
    outcomes = graphs.assign_keepers(
        {number: graphs.Item(*item) for number, *item in _rows(items)},
        _rows(offers),
        _rows(conflicts),
        _rows(text_conflicts),
        _rows(text_links) if options["is_complete"] else None,
        options["max_texts"],
    )
    return [outcomes]
