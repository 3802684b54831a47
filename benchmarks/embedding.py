"""The rate of neardup's embedder against SentenceTransformer.encode, on the same chunks and cores.

    python benchmarks/embedding.py PATH [--chunks N] [--model NAME] [--threads N]

PATH is JSON Lines with a `text` field, gzipped or not. The two take turns, so that other load falls on both.
"""

import argparse
import os
import random
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from measuring import read_rows
from neardup_udfs.embedding import Embedder, load_model
from screen import chunked

ROUNDS = 3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("path", type=Path)
    parser.add_argument("--chunks", type=int, default=768)
    parser.add_argument("--model", default="all-MiniLM-L6-v2")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    options = parser.parse_args()

    import torch
    from sentence_transformers import SentenceTransformer

    model, rows, shuffler = load_model(options.model), read_rows(options.path), random.Random(0)
    shuffler.shuffle(rows)
    # sentence-transformers would truncate a text that needs two windows.
    texts = sorted({text for _, text in chunked(rows[: options.chunks], model) if len(model.windows(text)) == 1})
    texts = shuffler.sample(texts, min(options.chunks, len(texts)))

    torch.set_num_threads(options.threads)
    peer = SentenceTransformer(str(model.prepared.original), device="cpu")
    embedder = Embedder(model, None, threads=options.threads)
    contenders: dict[str, Callable[[list[str]], np.ndarray]] = {
        "SentenceTransformer.encode": lambda part: peer.encode(part, prompt=model.prefix, normalize_embeddings=True),
        "neardup": embedder.vectors,
    }
    seconds = {name: np.zeros(2) for name in contenders}
    lowest_cosine = 1.0
    for embed in contenders.values():
        embed(["A first call opens the model."])
    for turn in range(ROUNDS):
        results = []
        for name, embed in contenders.items():
            started = np.array([time.perf_counter(), time.process_time()])
            results.append(embed(texts[turn::ROUNDS]))
            seconds[name] += np.array([time.perf_counter(), time.process_time()]) - started
        lowest_cosine = min(lowest_cosine, (results[0] * results[1]).sum(axis=1).min())
    embedder.close()

    tokens = np.mean([len(ids) for ids in model.token_ids(texts)])
    print(f"{model.name}: {len(texts):,} chunks of {tokens:.0f} tokens on average, {options.threads} threads")
    for name, (wall, cpu) in seconds.items():
        print(f"{name:<28}{len(texts) / wall:8.1f} a second{1000 * cpu / len(texts):8.1f} ms of CPU time each")
    wall, cpu = np.divide(*seconds.values())
    print(f"ratio {wall:.2f} by the clock, {cpu:.2f} by CPU time; lowest cosine {lowest_cosine:.6f}")


if __name__ == "__main__":
    main()
