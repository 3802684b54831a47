"""UDFs on text."""

from functools import lru_cache
from typing import Any

import pyarrow as pa

from neardup_udfs.functions.registry import runtime_of, udf
from neardup_udfs.text import chunking, diff, reading, shingles, tokens

# A chunk is in many pairs, and reading it costs more than comparing it. Longer texts are not worth their memory.
_CHUNK_CHARACTERS = 3000
_read_chunk = lru_cache(maxsize=30_000)(reading.read)

_EDIT = """struct(
    a_words varchar, b_words varchar, word_count integer, is_at_end boolean, is_moved boolean,
    a_figures varchar[], b_figures varchar[], a_negations integer, b_negations integer,
    unknown_spelling varchar, other_spelling varchar, other_is_known boolean
)"""
_DIFF = f"""struct(
    aligned_share double, skips_boilerplate boolean, a_only_figures varchar[], b_only_figures varchar[],
    a_negations varchar[], b_negations varchar[], edits {_EDIT}[]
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


def _read(text: str, boilerplate: list[str] | None) -> reading.Reading:
    read = _read_chunk if len(text) <= _CHUNK_CHARACTERS else reading.read
    return read(text, frozenset(boilerplate or ()))


@udf("varchar", "varchar", "varchar[]", "varchar[]", returns=_DIFF)
def word_diff(
    a_texts: pa.ChunkedArray, b_texts: pa.ChunkedArray, a_boilerplate: pa.ChunkedArray, b_boilerplate: pa.ChunkedArray
) -> list[diff.WordDiff]:
    """How two texts differ, given the boilerplate lines of each."""
    columns = (a_texts, b_texts, a_boilerplate, b_boilerplate)
    return [
        diff.compare(_read(a_text, a_lines), _read(b_text, b_lines))
        for a_text, b_text, a_lines, b_lines in zip(*(column.to_pylist() for column in columns), strict=True)
    ]
