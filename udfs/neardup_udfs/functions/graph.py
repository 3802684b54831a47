"""UDFs on whole graphs. Each takes one row, whose columns are lists of edges or items."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from neardup_udfs.algorithms import graphs, joining
from neardup_udfs.functions.registry import udf

_TEXT_PAIRS = "struct(a uuid, b uuid)[]"
_SCORED_TEXT_PAIRS = "struct(a uuid, b uuid, score double)[]"
_MEMBERS = "struct(text_hash uuid, first_hash uuid)[]"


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
    "struct(item bigint, name varchar, text uuid, document varchar, title varchar, is_reference boolean, "
    "can_keep boolean, earlier_keeper varchar)[]",
    "struct(keeper bigint, member bigint, score double)[]",
    "struct(answer bigint, keeper bigint, member bigint, is_approved boolean, chosen bigint)[]",
    "struct(a bigint, b bigint, is_forbidden boolean)[]",
    "struct(a uuid, b uuid, is_forbidden boolean)[]",
    _TEXT_PAIRS,
    "struct(is_complete boolean, max_texts integer, is_directed boolean)",
    returns="struct(keeper bigint, member bigint, refusal varchar, obstacle bigint, "
    "dropped bigint, canonical bigint)[]",
)
def assign_keepers(
    items: pa.ChunkedArray,
    offers: pa.ChunkedArray,
    joins: pa.ChunkedArray,
    conflicts: pa.ChunkedArray,
    text_conflicts: pa.ChunkedArray,
    text_links: pa.ChunkedArray,
    limits: pa.ChunkedArray,
) -> list[Any]:
    """The outcome of each offer and each join: see `graphs.assign_keepers` and `joining.join_groups`."""
    options = limits[0].as_py()
    known = {number: graphs.Item(*item) for number, *item in _rows(items)}
    answered = [joining.Join(*join) for join in _rows(joins)]
    by_id, by_text = list(_rows(conflicts)), list(_rows(text_conflicts))
    doubted_ids, doubted_texts = ([(a, b) for a, b, _ in pairs] for pairs in (by_id, by_text))
    # The groups form as they would without the answers, when those pairs were still held.
    held = [(join.keeper, join.member) for join in answered]
    held_texts = [(known[a].text, known[b].text) for a, b in held if known[a].text != known[b].text]
    links = _rows(text_links) if options["is_complete"] else None
    outcomes = graphs.assign_keepers(
        known, _rows(offers), doubted_ids + held, doubted_texts + held_texts, links, options["max_texts"]
    )
    forbidden = joining.Barrier(*([(a, b) for a, b, is_firm in pairs if is_firm] for pairs in (by_id, by_text)))
    doubted = joining.Barrier(doubted_ids, doubted_texts)
    return [
        joining.join_groups(
            known, outcomes, answered, forbidden, doubted, options["max_texts"], is_directed=options["is_directed"]
        )
    ]
