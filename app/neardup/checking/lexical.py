"""Finds the texts that share MinHash bands with a new one."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

import pyarrow as pa

from neardup.checking.shelves import Shelf
from neardup_udfs.functions.text import jaccard

Scores = dict[tuple[str, str], float]
"""By the hash of a new text and the hash of another."""
ReadTexts = Callable[[Collection[str]], dict[str, str]]
"""Gives those of the texts that are still in the corpus, by hash."""


def close_texts(
    texts: Mapping[str, str],
    bands: Mapping[str, list[int]],
    signatures: Shelf,
    read: ReadTexts,
    settings: Mapping[str, Any],
) -> Scores:
    """The Jaccard of each pair that the lexical rung has."""
    pairs = []
    for own, own_bands in bands.items():
        shared = {
            other["text_hash"]: len(set(own_bands).intersection(other["bands"]))
            for other in signatures.records("bands", own_bands)
            if other["text_hash"] != own
        }
        pairs += [
            (own, other) for other in sorted(shared, key=lambda key: (-shared[key], key))[: settings["max_neighbours"]]
        ]
    others = read({other for _, other in pairs}) if pairs else {}
    pairs = [(own, other) for own, other in pairs if other in others]
    if not pairs:
        return {}
    scores = jaccard(pa.array([texts[own] for own, _ in pairs]), pa.array([others[other] for _, other in pairs]))
    return {pair: score for pair, score in zip(pairs, scores, strict=True) if score >= settings["min_jaccard"]}
