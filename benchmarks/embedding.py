"""The rate of neardup's embedder against SentenceTransformer.encode, on the same chunks and cores, or the same GPU.

    python benchmarks/embedding.py PATH [--chunks N] [--model NAME] [--threads N]

PATH is JSON Lines with a `text` field, gzipped or not. The two take turns, so that other load falls on both.
On a GPU, `encode` also runs in half precision with larger batches, as someone who tunes it would have it.
"""

import argparse
import os
import random
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from measuring import read_rows
from neardup_udfs.embedding import Embedder, gpus, load_model
from screen import chunked

ROUNDS = 3
TUNED_BATCH = 256


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("path", type=Path)
    parser.add_argument("--chunks", type=int, default=30_000 if gpus.devices() else 768)
    parser.add_argument("--model", default="all-MiniLM-L6-v2")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    options = parser.parse_args()

    import torch
    from sentence_transformers import SentenceTransformer

    model, rows, shuffler = load_model(options.model), read_rows(options.path), random.Random(0)
    shuffler.shuffle(rows)
    # sentence-transformers would truncate a text that needs two windows.
    texts = sorted({text for _, text in chunked(rows[: options.chunks], model)})
    texts = [text for text, windows in zip(texts, model.windows(texts), strict=True) if len(windows) == 1]
    texts = shuffler.sample(texts, min(options.chunks, len(texts)))

    torch.set_num_threads(options.threads)
    device = next(iter(gpus.devices()), "cpu")
    peer = partial(SentenceTransformer, str(model.prepared.original), device=device)
    alike = {"prompt": model.prefix, "normalize_embeddings": True}
    embedder = Embedder(model, None, threads=options.threads)
    contenders: dict[str, Callable[[list[str]], np.ndarray]] = {
        "SentenceTransformer.encode": partial(peer().float().encode, **alike),
        "neardup": embedder.vectors,
    }
    if device != "cpu":
        contenders[f"encode, half, {TUNED_BATCH} a batch"] = partial(
            peer().half().encode, batch_size=TUNED_BATCH, **alike
        )
    seconds = {name: np.zeros(2) for name in contenders}
    lowest_cosine, drift = 1.0, 0.0
    # The first share is not timed: it opens the model, and a GPU loads its kernels.
    warming, *turns = (texts[turn :: ROUNDS + 1] for turn in range(ROUNDS + 1))
    for embed in contenders.values():
        embed(warming)
    for part in turns:
        results = []
        for name, embed in contenders.items():
            started = np.array([time.perf_counter(), time.process_time()])
            results.append(embed(part))
            seconds[name] += np.array([time.perf_counter(), time.process_time()]) - started
        theirs, ours = results[:2]
        lowest_cosine = min(lowest_cosine, (theirs * ours).sum(axis=1).min())
        drift = max(drift, np.abs(ours @ ours.T - theirs @ theirs.T).max())
    embedder.close()

    timed = [text for part in turns for text in part]
    tokens = np.mean([len(ids) for ids in model.token_ids(timed)])
    print(f"{model.name}: {len(timed):,} chunks of {tokens:.0f} tokens on average, {options.threads} threads, {device}")
    for name, (wall, cpu) in seconds.items():
        print(f"{name:<28}{len(timed) / wall:8.1f} a second{1000 * cpu / len(timed):8.2f} ms of CPU time each")
    wall, cpu = seconds["SentenceTransformer.encode"] / seconds["neardup"]
    print(f"ratio {wall:.2f} by the clock, {cpu:.2f} by CPU time")
    print(f"lowest cosine {lowest_cosine:.6f}; a score between two chunks moves by at most {drift:.2g}")


if __name__ == "__main__":
    main()
