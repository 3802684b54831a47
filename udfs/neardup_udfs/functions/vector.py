"""UDFs that embed and search."""

import time
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa

from neardup_udfs.building import runtime
from neardup_udfs.common.errors import InputError
from neardup_udfs.embedding import Embedder
from neardup_udfs.functions.registry import runtime_of, udf

_NEIGHBOURS = "struct(vector_key uuid, score double)[]"
# Scores are rounded so that the order of a sum, which differs between machines, cannot move a pair across a band edge.
_DECIMALS = 5


def to_matrix(vectors: pa.Array | pa.ChunkedArray) -> np.ndarray:
    """A column of equally long vectors as rows of unit length."""
    values = (vectors.combine_chunks() if isinstance(vectors, pa.ChunkedArray) else vectors).flatten()
    matrix = values.to_numpy(zero_copy_only=False).reshape(len(vectors), -1)
    return (matrix / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-30)).astype(np.float32)


def _to_lists(matrix: np.ndarray) -> pa.Array:
    return pa.ListArray.from_arrays(np.arange(len(matrix) + 1, dtype=np.int32) * matrix.shape[1], matrix.ravel())


def rounded(lists: list[list[tuple[str, float]]]) -> list[Any]:
    return [[(key, min(1.0, round(score, _DECIMALS))) for key, score in found] for found in lists]


@udf("varchar", "bigint", "varchar", returns="float[]")
def embed(texts: pa.ChunkedArray, total: pa.ChunkedArray, config: pa.ChunkedArray) -> pa.Array:
    """Each text's vector. `total` is how many texts the query has in all, for the progress line."""
    run = runtime_of(config)
    run.announce(total[0].as_py())
    return _to_lists(run.embedder.vectors(texts.to_pylist()))


@udf("varchar", "varchar", "varchar", returns="double")
def similarity(a_texts: pa.ChunkedArray, b_texts: pa.ChunkedArray, config: pa.ChunkedArray) -> list[float]:
    """Each pair's cosine under the local model. Long texts are compared window by window."""
    scores = runtime_of(config).embedder.similarity(a_texts.to_pylist(), b_texts.to_pylist())
    return [min(1.0, round(score, _DECIMALS)) for score in scores.tolist()]


@udf("varchar[]", "varchar", returns="double")
def embedding_rate(samples: pa.ChunkedArray, config: pa.ChunkedArray) -> list[float | None]:
    """How many of a sample's texts the model embeds in a second, without the cache."""
    rates = []
    for sample, each in zip(samples.to_pylist(), config.to_pylist(), strict=True):
        run = runtime.for_config(each)
        with Embedder(run.model, None, threads=run.values["threads"]) as embedder:
            embedder.vectors(["Loads the model."])
            started = time.perf_counter()
            embedder.vectors(sample or [])
            rates.append(len(sample) / (time.perf_counter() - started) if sample else None)
    return rates


@udf("varchar[]", "varchar", returns="varchar")
def fit_screen(samples: pa.ChunkedArray, config: pa.ChunkedArray) -> list[str]:
    """The fingerprint of the screen, which is fitted on the sample if the workspace has none."""
    return [runtime_of(config).fit_screen(sample) for sample in samples.to_pylist()]


def _require(fingerprint: pa.ChunkedArray, found: str, what: str) -> None:
    """A UDF that reads a file is told which version of it, so that its result follows from its arguments."""
    if fingerprint[0].as_py() != found:
        raise InputError(f"The {what} in the cache is not the one that these tables were built on. Build all of them.")


@udf("varchar", "varchar", "varchar", returns="float[]")
def screen(texts: pa.ChunkedArray, fingerprint: pa.ChunkedArray, config: pa.ChunkedArray) -> pa.Array:
    """Each text's cheap vector, under the screen with that fingerprint."""
    fitted = runtime_of(config).screen
    _require(fingerprint, fitted.fingerprint, "screen")
    return _to_lists(fitted.vectors(texts.to_pylist()))


@udf(
    "float[]",
    "struct(index varchar, k integer, floor double, close double, max_k integer)",
    "varchar",
    "varchar",
    returns=_NEIGHBOURS,
)
def neighbours(
    vectors: pa.ChunkedArray, search: pa.ChunkedArray, fingerprint: pa.ChunkedArray, config: pa.ChunkedArray
) -> list[Any]:
    """Each vector's nearest neighbours in an index, itself included."""
    options = search[0].as_py()
    index = runtime_of(config).index(options.pop("index"))
    _require(fingerprint, index.fingerprint, "index")
    return rounded(index.search(to_matrix(vectors), **options))


@udf("float[]", "double", "integer", "varchar", "varchar", returns=_NEIGHBOURS)
def exact_neighbours(
    vectors: pa.ChunkedArray,
    floor: pa.ChunkedArray,
    limit: pa.ChunkedArray,
    fingerprint: pa.ChunkedArray,
    config: pa.ChunkedArray,
) -> list[Any]:
    """Each vector's true nearest neighbours among the indexed texts."""
    index = runtime_of(config).index("model")
    _require(fingerprint, index.fingerprint, "index")
    return rounded(index.exact_search(to_matrix(vectors), floor[0].as_py(), limit[0].as_py()))


def update_index(config: str, name: str | None, vectors: duckdb.DuckDBPyRelation) -> pa.Table:
    """Bring an index in line with a relation of `vector_key` and `vector`. Without a name there is nothing to do."""
    size, fingerprint = 0, ""
    if name is not None:
        index = runtime.for_config(config).index(name)
        # A reader that an error left open would block the connection.
        with vectors.select("vector_key, vector").order("vector_key").to_arrow_reader(8192) as batches:
            index.update((each.column(0).to_pylist(), to_matrix(each.column(1))) for each in batches if each.num_rows)
        size, fingerprint = len(index), index.fingerprint
    return pa.table({"index_name": pa.array([name], pa.string()), "vector_count": [size], "fingerprint": [fingerprint]})
