"""The UDF that verifies facts."""

from typing import Any

import pyarrow as pa

from neardup_udfs.functions.registry import runtime_of, udf


@udf("varchar", "varchar", "varchar", returns="struct(sentence varchar, entailment double)")
def unsupported(texts: pa.ChunkedArray, sources: pa.ChunkedArray, config: pa.ChunkedArray) -> list[Any]:
    """Each text's sentence that its source supports least, or the first found under `min_entailment`.

    Null where the source has every sentence word for word.
    """
    run = runtime_of(config)
    pairs = [(text or "", source or "") for text, source in zip(texts.to_pylist(), sources.to_pylist(), strict=True)]
    return list(run.verifier.weakest(pairs, run.values["min_entailment"]))
