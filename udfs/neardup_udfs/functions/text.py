"""UDFs on text."""

from functools import lru_cache
from typing import Any

import pyarrow as pa

from neardup_udfs.functions.registry import runtime_of, udf
from neardup_udfs.text import chunking, differences, shingles, tokens
from neardup_udfs.text.alignment import Text

# A chunk is in many pairs, and reading it costs more than comparing it. Longer texts are not worth their memory.
_CHUNK_CHARACTERS = 3000
_read_chunk = lru_cache(maxsize=3000)(Text)

_DIFFERENCE = """struct(
    kind varchar, context varchar, a_start integer, a_text varchar, b_start integer, b_text varchar,
    text_before varchar, text_after varchar, word_count integer, is_at_end boolean, is_moved boolean,
    is_in_capitals boolean, is_in_both boolean, other_has_kind boolean, a_figures varchar[], b_figures varchar[],
    a_negations integer, b_negations integer, unknown_spelling varchar
)"""
_COMPARISON = f"""struct(
    aligned_share double, a_only_figures varchar[], b_only_figures varchar[], a_negations varchar[],
    b_negations varchar[], differences {_DIFFERENCE}[]
)"""


@udf("varchar", "varchar", returns="struct(first_character integer, text varchar, token_count integer)[]")
def chunk(texts: pa.ChunkedArray, config: pa.ChunkedArray) -> list[Any]:
    """Each text's chunks. Characters are counted from 1."""
    run, values = runtime_of(config), texts.to_pylist()
    limit, overlap = run.values["chunk_limit"], run.values["overlap"]
    return [
        [
            (span.start + 1, text[span.start : span.end], span.token_count)
            for span in chunking.split(text, starts, limit, overlap)
        ]
        for text, starts in zip(values, tokens.token_starts(values, run.tokenizer), strict=True)
    ]


@udf("varchar", "varchar", returns="integer")
def count_tokens(texts: pa.ChunkedArray, config: pa.ChunkedArray) -> list[int]:
    """Each text's length in tokens."""
    return tokens.token_counts(texts.to_pylist(), runtime_of(config).tokenizer)


@udf("varchar", "varchar", returns="varchar")
def unreadable_script(texts: pa.ChunkedArray, config: pa.ChunkedArray) -> list[str | None]:
    """The script of each text that the model cannot read."""
    model = runtime_of(config).model
    return [model.unreadable_script(text) for text in texts.to_pylist()]


@udf("varchar", returns="ubigint[]")
def minhash_bands(texts: pa.ChunkedArray) -> pa.Array:
    """The LSH buckets of each text."""
    return shingles.band_hashes(texts.to_pylist())


@udf("varchar", "varchar", returns="double")
def jaccard(a_texts: pa.ChunkedArray, b_texts: pa.ChunkedArray) -> list[float]:
    """The Jaccard similarity of each pair's word shingles."""
    return [round(score, 5) for score in shingles.jaccard(a_texts.to_pylist(), b_texts.to_pylist())]


def _read(text: str) -> Text:
    return _read_chunk(text) if len(text) <= _CHUNK_CHARACTERS else Text(text)


@udf("varchar", "varchar", returns=_COMPARISON)
def align(a_texts: pa.ChunkedArray, b_texts: pa.ChunkedArray) -> list[differences.Comparison]:
    """Every difference between two texts."""
    pairs = zip(a_texts.to_pylist(), b_texts.to_pylist(), strict=True)
    return [differences.compare(_read(a_text), _read(b_text)) for a_text, b_text in pairs]
