"""UDFs that find, describe and score pairs of whole documents."""

import threading
from collections.abc import Mapping
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa

from neardup_udfs.algorithms import fitting
from neardup_udfs.building import runtime
from neardup_udfs.common.fields import by_name
from neardup_udfs.functions.registry import runtime_of, udf
from neardup_udfs.functions.vector import to_matrix
from neardup_udfs.search import spellings
from neardup_udfs.search.wholes import read_wholes

# Two threads of small NumPy calls spend more on passing Python's lock to each other than on their work.
_IN_TURN = threading.Lock()
_TEXT = "text_hash uuid, text varchar, title varchar"
_NEIGHBOURS = """struct(
    text_hash uuid, source varchar, cosine double, words double, grams double, heading double, codes double,
    phrases double, field double
)[]"""
_OVERLAP = """struct(
    a_words integer, b_words integer, jaccard double, own_jaccard double, contained double,
    a_covered double, b_covered double, shared_code integer, shared_code_rarity double, conflicting_code integer,
    shared_heading_code integer, conflicting_heading_code integer, missing_heading_code integer,
    negations_differ boolean, fills_a_template boolean,
    edits struct(
        a_passages integer, b_passages integer, insertions integer, replacements integer, facts integer, stamps integer,
        sentences varchar[], clauses varchar[]
    ),
    are_records boolean,
    fields struct(
        field varchar, relation varchar, holders integer, identifies boolean, words integer, contained double,
        covered double, likeness double, shared_rarity double, own_rarity double, own_figures integer, gap double
    )[]
)"""


@udf("float[][]", "integer[]", returns="float[]")
def pool(vectors: pa.ChunkedArray, weights: pa.ChunkedArray) -> list[np.ndarray]:
    """The weighted mean of each list of vectors, at unit length."""
    sums = [
        np.array(own_weights, np.float32).clip(min=1) @ to_matrix(own.values)
        for own, own_weights in zip(vectors, weights.to_pylist(), strict=True)
    ]
    return [total / max(np.linalg.norm(total), 1e-30) for total in sums]


@udf(
    f"struct({_TEXT}, source varchar, scope_key varchar, vector float[], paired_with uuid[])",
    "varchar",
    "varchar",
    returns=_NEIGHBOURS,
)
def whole_neighbours(wholes: pa.ChunkedArray, fingerprint: pa.ChunkedArray, config: pa.ChunkedArray) -> list[Any]:
    """Each text's nearest texts in the corpus, under several measures."""
    index = runtime_of(config).wholes.index(fingerprint[0].as_py())
    return index.neighbours(read_wholes(pa.Table.from_struct_array(wholes)))


@udf(f"struct({_TEXT})", f"struct({_TEXT})", "varchar", "varchar", returns=_OVERLAP)
def whole_overlap(
    a_wholes: pa.ChunkedArray, b_wholes: pa.ChunkedArray, fingerprint: pa.ChunkedArray, config: pa.ChunkedArray
) -> list[Any]:
    """How each two texts overlap."""
    index = runtime_of(config).wholes.index(fingerprint[0].as_py())
    pairs = zip(a_wholes.to_pylist(), b_wholes.to_pylist(), strict=True)
    with _IN_TURN:
        return [(*index.compare(a, b), *index.compare_fields(a, b)) for a, b in pairs]


@udf("varchar", "varchar", returns="struct(field varchar, a_text varchar, b_text varchar, relation varchar)[]")
def compare_columns(a_columns: pa.ChunkedArray, b_columns: pa.ChunkedArray) -> list[Any]:
    """Each column that either of two rows has, and how its values are related. There is no relation to an empty one."""
    sides = ([by_name(text) if text else {} for text in side.to_pylist()] for side in (a_columns, b_columns))
    return [
        [
            (
                name,
                a.get(name, ""),
                b.get(name, ""),
                spellings.relation(a[name], b[name]) if name in a.keys() & b else None,
            )
            for name in a | b
        ]
        for a, b in zip(*sides, strict=True)
    ]


@udf(
    "struct(fold integer, is_duplicate boolean, signals struct(signal varchar, value double)[])[]",
    "integer",
    returns="struct(fold integer, signal varchar, centre double, weight double)[]",
)
def fit_score(examples: pa.ChunkedArray, folds: pa.ChunkedArray) -> list[Any]:
    """For each fold, the weights that the other folds' labels give."""
    rows: list[Mapping[str, Any]] = examples[0].as_py()
    own_folds, answers = (np.array([row[name] for row in rows], float) for name in ("fold", "is_duplicate"))
    pairs = [{each["signal"]: each["value"] for each in row["signals"]} for row in rows]
    return [fitting.cross_fit(own_folds, answers, pairs, fold_count=folds[0].as_py())]


def store_wholes(config: str, texts: duckdb.DuckDBPyRelation) -> pa.Table:
    """Make a relation like `whole_texts` the corpus that is searched, and give its fingerprint."""
    texts = texts.select("text_hash, text, title, source, scope_key, vector")
    [(count, fingerprint)] = texts.aggregate(
        "count(*), hex(bit_xor(hash(row(text_hash, title, source, scope_key, vector))))"
    ).fetchall()
    if count:
        runtime.for_config(config).wholes.save(fingerprint, texts.order("text_hash").to_arrow_table())
    return pa.table({"fingerprint": pa.array([fingerprint], pa.string()), "text_count": [count]})
