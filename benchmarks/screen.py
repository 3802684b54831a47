"""What the screen saves and what it loses: the share of texts embedded, and the pairs kept in each band.

    python benchmarks/screen.py PATH [--sources NAME ...] [--cutoffs X ...] [--cache FOLDER]

PATH is JSON Lines, gzipped or not: documents (`text`, `source`) or labelled pairs (`text_a`, `text_b`, `label`).
The truth needs every text embedded, so give --cache to pay for that only once.
"""

import argparse
import hashlib
import os
import time
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from measuring import read_rows
from neardup.project import defaults
from neardup_udfs.embedding import Embedder, Model, load_model
from neardup_udfs.search import Screen
from neardup_udfs.text.chunking import split
from neardup_udfs.text.shingles import jaccard
from neardup_udfs.text.tokens import token_starts

BANDS = [(0.75, 0.80), (0.80, 0.85), (0.85, 0.90), (0.90, 0.94), (0.94, 1.00), (0.90, 1.00)]
MIN_JACCARD = defaults()["min_jaccard"]
MIN_TOKENS = defaults()["min_tokens"]
SAMPLE_SIZE = 5000


def chunked(rows: list[dict], model: Model) -> list[tuple[object, str]]:
    """Each chunk that is long enough to merge, with its document."""
    texts = [row["text"] for row in rows]
    return [
        (row.get("doc_id", number), text[span.start : span.end])
        for number, (row, text, starts) in enumerate(
            zip(rows, texts, token_starts(texts, model.tokenizer), strict=True)
        )
        for span in split(text, starts, model.token_limit)
        if span.token_count >= MIN_TOKENS
    ]


def distinct(chunks: Iterable[tuple[object, str]]) -> tuple[list[str], np.ndarray]:
    """The texts in hash order, and a number that two of them share only if both lie in just one document."""
    documents = defaultdict(set)
    for document, text in chunks:
        documents[text].add(document)
    texts = sorted(documents, key=lambda text: hashlib.sha256(text.encode()).digest())
    numbers: dict[object, int] = {}
    owners = [frozenset(documents[text]) if len(documents[text]) == 1 else text for text in texts]
    return texts, np.array([numbers.setdefault(owner, len(numbers)) for owner in owners])


def pairs_above(
    floor: float, vectors: np.ndarray, texts: list[str], owners: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Cross-document pairs as two rows of text numbers, their scores, and whether the lexical rung has them."""
    found, scores = [], []
    for start in range(0, len(vectors), 512):
        block = vectors[start : start + 512] @ vectors[start:].T
        a, b = np.nonzero(block >= floor)
        wanted = (a < b) & (owners[a + start] != owners[b + start])
        found.append(np.stack([a[wanted], b[wanted]]) + start)
        scores.append(block[a[wanted], b[wanted]])
    pairs = np.hstack(found)
    overlap = jaccard([texts[a] for a in pairs[0]], [texts[b] for b in pairs[1]])
    return pairs, np.concatenate(scores), np.array(overlap) >= MIN_JACCARD


def share(flags: np.ndarray) -> str:
    return f"{flags.mean():.1%}" if len(flags) else "-"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("path", type=Path)
    parser.add_argument("--sources", nargs="+")
    parser.add_argument("--cutoffs", nargs="+", type=float, default=[defaults()["screen_cutoff"]])
    parser.add_argument("--model", default="all-MiniLM-L6-v2")
    parser.add_argument("--cache", type=Path)
    options = parser.parse_args()

    model, rows = load_model(options.model), read_rows(options.path, options.sources)
    labelled = "text_a" in rows[0]
    sides = [row[side] for row in rows for side in ("text_a", "text_b")] if labelled else []
    texts, owners = distinct(enumerate(sides) if labelled else chunked(rows, model))

    started = time.process_time()
    screened = Screen.fit(model, texts[:SAMPLE_SIZE]).vectors(texts)
    print(f"{len(texts):,} distinct texts, screened in {time.process_time() - started:.1f} s of CPU time")
    near, near_scores, settled = pairs_above(min(options.cutoffs), screened, texts, owners)

    with Embedder(model, options.cache, threads=os.cpu_count() or 1) as embedder:
        embedder.expect(len(texts))
        pairs, scores, lexical = pairs_above(BANDS[0][0], embedder.vectors(texts), texts, owners)

    lengths = [len(ids) for ids in model.token_ids(texts)]
    for cutoff in options.cutoffs:
        embedded = np.isin(np.arange(len(texts)), near[:, (near_scores >= cutoff) & ~settled])
        kept = lexical | embedded[pairs].all(axis=0)
        tokens = np.average(embedded, weights=lengths)
        print(f"\ncutoff {cutoff:.2f}: {share(embedded)} of the texts are embedded, {tokens:.1%} of the tokens")
        print(f"{'cosine':<12}{'pairs':>9}{'kept':>8}{'not lexical':>14}{'kept':>8}")
        for low, high in BANDS:
            band = (scores >= low) & ((scores < high) | (high == 1))
            hard = band & ~lexical
            print(
                f"{low:.2f} to {high:.2f}{band.sum():>9,}{share(kept[band]):>8}{hard.sum():>14,}{share(kept[hard]):>8}"
            )
        if labelled:
            numbers = {text: number for number, text in enumerate(texts)}
            duplicates = np.array([numbers[side] for side in sides]).reshape(-1, 2).T
            rewritten = np.array(jaccard(sides[::2], sides[1::2])) < MIN_JACCARD
            rewrites = duplicates[:, rewritten & np.array([bool(row["label"]) for row in rows])]
            print(f"labelled rewrites: {rewrites.shape[1]}, kept {share(embedded[rewrites].all(axis=0))}")


if __name__ == "__main__":
    main()
