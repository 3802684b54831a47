"""UDFs on text."""

from functools import partial

import pyarrow as pa

from neardup_udfs.cluster.rows import ByRows
from neardup_udfs.functions.registry import runtime_of, udf
from neardup_udfs.text import chunking, shingles, tokens
from neardup_udfs.text.language import detect

_SPANS = "struct(first_character integer, last_character integer, token_count integer)[]"
_DIFFERENCE = """struct(
    kind varchar, context varchar, a_start integer, a_text varchar, b_start integer, b_text varchar,
    text_before varchar, text_after varchar, surroundings varchar, word_count integer, is_at_end boolean,
    is_moved boolean, is_in_capitals boolean, is_in_both boolean, other_has_kind boolean, a_figures varchar[],
    b_figures varchar[], a_negations integer, b_negations integer, text_kind varchar, language varchar,
    places integer, changed_places integer, is_equivalent boolean, known_words varchar[]
)"""
_COMPARISON = f"""struct(
    aligned_share double, a_only_figures varchar[], b_only_figures varchar[], a_negations varchar[],
    b_negations varchar[], differences {_DIFFERENCE}[]
)"""


@udf("varchar", "varchar", returns=_SPANS)
def chunk(texts: pa.ChunkedArray, config: pa.ChunkedArray) -> ByRows:
    """Where each text's chunks are. Characters are counted from 1."""
    run = runtime_of(config)
    limit, overlap = run.values["chunk_limit"], run.values["overlap"]
    return ByRows(partial(chunking.places, tokenizer=run.tokenizer, limit=limit, overlap=overlap), texts)


@udf("varchar", _SPANS, returns="varchar[]")
def cut(texts: pa.ChunkedArray, spans: pa.ChunkedArray) -> list[list[str]]:
    """Each text's chunks. A slice in SQL copies the whole text, which is too much to do for each of many chunks."""
    return [
        [text[span["first_character"] - 1 : span["last_character"]] for span in own]
        for text, own in zip(texts.to_pylist(), spans.to_pylist(), strict=True)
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


@udf("varchar", returns="varchar")
def language(texts: pa.ChunkedArray) -> list[str | None]:
    """The ISO 639 code of each text's language, where it is sure."""
    return [detect(text) for text in texts.to_pylist()]


@udf("varchar", returns="ubigint[]")
def minhash_bands(texts: pa.ChunkedArray) -> ByRows:
    """The LSH buckets of each text."""
    return ByRows(shingles.band_hashes, texts)


@udf("varchar", "varchar", returns="double")
def jaccard(a_texts: pa.ChunkedArray, b_texts: pa.ChunkedArray) -> ByRows:
    """The Jaccard similarity of each pair's word shingles."""
    return ByRows(shingles.jaccard, a_texts, b_texts)


@udf("varchar", "varchar", returns=_COMPARISON)
def align(a_texts: pa.ChunkedArray, b_texts: pa.ChunkedArray) -> ByRows:
    """Every difference between two texts."""
    from neardup_udfs.text.differences import compare_all

    return ByRows(compare_all, a_texts, b_texts)
