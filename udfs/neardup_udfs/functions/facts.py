"""The UDFs that verify facts."""

from typing import Any

import pyarrow as pa

from neardup_udfs.functions.registry import runtime_of, udf

_WEAKEST = "struct(sentence varchar, entailment double)"


def _weakest(texts: pa.ChunkedArray, sources: pa.ChunkedArray, config: pa.ChunkedArray, *, may_omit: bool) -> list[Any]:
    run = runtime_of(config)
    pairs = [(text or "", source or "") for text, source in zip(texts.to_pylist(), sources.to_pylist(), strict=True)]
    return list(run.verifier.weakest(pairs, run.values["min_entailment"], may_omit=may_omit))


@udf("varchar", "varchar", "varchar", returns=_WEAKEST)
def unsupported(texts: pa.ChunkedArray, sources: pa.ChunkedArray, config: pa.ChunkedArray) -> list[Any]:
    """Each text's sentence that its source supports least, or the first found under `min_entailment`.

    Null where the source has every sentence word for word.
    """
    return _weakest(texts, sources, config, may_omit=False)


@udf("varchar", "varchar", "varchar", returns=_WEAKEST)
def misworded(texts: pa.ChunkedArray, rewrites: pa.ChunkedArray, config: pa.ChunkedArray) -> list[Any]:
    """The same, of only those sentences that a shorter rewrite has reworded in full."""
    return _weakest(texts, rewrites, config, may_omit=True)
