"""Gives every row an id, and checks that each id names one thing. No result depends on the order of rows."""

import hashlib
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from neardup_udfs.common.errors import InputError
from neardup_udfs.inputs.notices import counted, listed, quoted
from neardup_udfs.inputs.rows import Rows

REFERENCE_PREFIX = "reference:"

_DESCRIBING = ("title", "source", "family", "scope", "batch_id", "created_at", "ordinal")


def identify(rows: Rows, notices: list[str]) -> tuple[pa.Table, dict[int, int]]:
    """The keys of the rows to stage, in order and each with a `doc_id`, and the row that each other one repeats."""
    keys = rows.keys()
    keys = _with(keys, "doc_id", pc.coalesce(keys["doc_id"], keys["chunk_id"]))
    keys = keys.append_column("has_id", pc.is_valid(keys["doc_id"]))
    keys = _derive_ids(keys, rows, notices)
    for name in ("doc_id", "chunk_id"):
        keys = _set_references_apart(keys, name, notices)
    parts = _repeated(keys, ["doc_id"])
    _check_scopes(parts, rows)
    whole = pc.is_null(parts["chunk_id"])
    repeats = _surplus(_repeated(keys.filter(pc.is_valid(keys["chunk_id"])), ["chunk_id"]), ["chunk_id"], rows)
    repeats |= _surplus(_repeated(parts.filter(whole), ["doc_id", "ordinal"]), ["doc_id", "ordinal"], rows)
    if repeats:
        names = sorted(set(keys["doc_id"].take(list(repeats)).to_pylist()))
        notices.append(f"Left out {counted(len(repeats), 'row')} with the id and text of another: {listed(names)}.")
        keys = keys.filter(~np.isin(np.arange(len(keys)), list(repeats)))
        parts = _repeated(keys, ["doc_id"])
    _check_parts_are_placed(parts, rows)
    return keys, repeats


def chunk_ids(keys: pa.Table, has_vector: pa.Array) -> pa.ChunkedArray:
    """A row that brings a vector is a chunk already."""
    part = pc.binary_join_element_wise(keys["doc_id"], keys["ordinal"].cast(pa.string()), "#", null_handling="skip")
    return pc.coalesce(keys["chunk_id"], pc.if_else(has_vector, part, None))


def check_chunk_ids(chunks: pa.Table, rows: Rows) -> None:
    """An id made for a row with a vector may be one that another row has."""
    clashes = _repeated(chunks.filter(pc.is_valid(chunks["chunk_id"])), ["chunk_id"]).sort_by("chunk_id")
    if len(clashes):
        first, second = clashes.slice(0, 2).to_pylist()
        raise InputError(
            f"{rows.where(second['row'])} and {rows.where(first['row'])} would both be the chunk "
            f"{quoted(first['chunk_id'])}. Give every row a chunk_id of its own."
        )


def _with(keys: pa.Table, name: str, column: pa.Array | pa.ChunkedArray) -> pa.Table:
    return keys.set_column(keys.column_names.index(name), name, column)


def _repeated(keys: pa.Table, names: Sequence[str]) -> pa.Table:
    """The rows that share their values of `names` with another, each set numbered in the column `set`."""
    sets = np.zeros(len(keys), np.int64)
    for name in names:
        codes = keys[name].combine_chunks().dictionary_encode(null_encoding="encode")
        sets = np.unique(sets * len(codes.dictionary) + np.asarray(codes.indices), return_inverse=True)[1]
    keys = keys.select([name for name in keys.column_names if name != "set"]).append_column("set", pa.array(sets))
    return keys.filter(np.bincount(sets)[sets] > 1)


def _derive_ids(keys: pa.Table, rows: Rows, notices: list[str]) -> pa.Table:
    missing = pc.invert(keys["has_id"]).combine_chunks()
    nameless = keys.filter(missing)
    if not len(nameless):
        return keys
    described = []
    for name in _DESCRIBING:
        # Of what a path or the metadata implies, only the scope makes a row another document.
        counts = rows.lists(name)[np.asarray(nameless["row"])] | (name == "scope")
        described.append(pc.fill_null(pc.if_else(counts, nameless[name].cast(pa.string()), ""), ""))
    details = pc.binary_join_element_wise(*described, "\x1f").cast(pa.binary()).to_pylist()
    digests = rows.text_digests(np.asarray(nameless["row"]))
    ids = [hashlib.sha256(text + detail).hexdigest()[:16] for text, detail in zip(digests, details, strict=True)]

    nameless = _with(nameless, "doc_id", pa.array(ids)).append_column("index", pa.array(np.arange(len(ids))))
    twins = _ranked(_repeated(nameless, ["doc_id", "is_reference"]), rows)
    seen: Counter[int] = Counter()
    for group, index in zip(twins["set"].to_pylist(), twins["index"].to_pylist(), strict=True):
        seen[group] += 1
        if seen[group] > 1:
            ids[index] += f"-{seen[group]}"
    notices.append(f"Derived an id from the content of {counted(len(ids), 'row')} without one.")
    return _with(keys, "doc_id", pc.replace_with_mask(keys["doc_id"].combine_chunks(), missing, pa.array(ids)))


def _ranked(repeated: pa.Table, rows: Rows) -> pa.Table:
    """Each set's rows together, the one that would be kept first."""
    prints = pa.array(rows.fingerprints(np.asarray(repeated["row"])), pa.binary())
    order = [("set", "ascending"), ("priority", "descending"), ("created_at", "ascending"), ("print", "ascending")]
    return repeated.append_column("print", prints).sort_by(order)


def _set_references_apart(keys: pa.Table, name: str, notices: list[str]) -> pa.Table:
    ids, is_reference = keys[name], keys["is_reference"]
    clash = pc.and_(is_reference, pc.is_in(ids, ids.filter(pc.invert(is_reference)).drop_null().combine_chunks()))
    clashing = pc.unique(ids.filter(clash))
    if not len(clashing):
        return keys
    prefix = REFERENCE_PREFIX
    while pc.any(pc.is_in(ids, pc.binary_join_element_wise(prefix, clashing, ""))).as_py():
        prefix += REFERENCE_PREFIX
    noun = "reference document" if name == "doc_id" else "reference chunk"
    notices.append(f"Put {prefix!r} before the id of {counted(len(clashing), noun)}, since the input has the same id.")
    return _with(keys, name, pc.if_else(clash, pc.binary_join_element_wise(prefix, ids, ""), ids))


def _first_conflict(repeated: pa.Table, name: str) -> tuple[dict, dict] | None:
    """Two rows of one set that differ in a column."""
    ordered = repeated.sort_by([("set", "ascending"), ("row", "ascending")])
    sets = np.asarray(ordered["set"])
    codes = np.asarray(ordered[name].combine_chunks().dictionary_encode(null_encoding="encode").indices)
    found = np.flatnonzero((sets[1:] == sets[:-1]) & (codes[1:] != codes[:-1]))
    return tuple(ordered.slice(found[0], 2).to_pylist()) if len(found) else None


def _check_scopes(parts: pa.Table, rows: Rows) -> None:
    if conflict := _first_conflict(parts, "scope"):
        first, second = conflict
        raise InputError(
            f"{rows.where(second['row'])} puts the document {quoted(first['doc_id'])} in the scope "
            f"{quoted(second['scope'] or '')}, and {rows.where(first['row'])} in {quoted(first['scope'] or '')}. "
            "Give its rows one scope, or give them different ids."
        )


def _surplus(repeated: pa.Table, names: Sequence[str], rows: Rows) -> dict[int, int]:
    """The rows that only repeat another, with that one. Rows that have its id and say something else are an error."""
    if not len(repeated):
        return {}
    repeated = repeated.append_column("text", pa.array(rows.text_digests(np.asarray(repeated["row"]))))
    for column, difference in (("text", "different text"), ("doc_id", "another doc_id")):
        if conflict := _first_conflict(repeated, column):
            first, second = conflict
            shared = " and ".join(f"{name} {quoted(first[name])}" for name in names if first[name] is not None)
            if "chunk_id" in names:
                remedy = "Make each chunk_id unique in the whole corpus"
            elif first["ordinal"] is None:
                remedy = "Give each document its own id, or number the parts of one in a column called ordinal"
            else:
                remedy = "Give each part of a document its own ordinal"
            raise InputError(
                f"{rows.where(second['row'])} has the {shared} of {rows.where(first['row'])}, "
                f"with {difference}. {remedy}."
            )
    ranked = _ranked(repeated, rows)
    firsts: dict[int, int] = {}
    members = zip(ranked["set"].to_pylist(), ranked["row"].to_pylist(), strict=True)
    return {row: firsts[group] for group, row in members if firsts.setdefault(group, row) != row}


def _check_parts_are_placed(parts: pa.Table, rows: Rows) -> None:
    loose = parts.filter(pc.and_(pc.is_null(parts["ordinal"]), pc.is_null(parts["chunk_id"])))
    if len(loose):
        raise InputError(
            f"{rows.where(loose['row'][0].as_py())} has no ordinal or chunk_id, and other rows of the document "
            f"{quoted(loose['doc_id'][0])} do. Fill it in, or give the row its own id."
        )
