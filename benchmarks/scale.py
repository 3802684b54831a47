"""Time and memory for chunks that bring their own vectors, at two sizes.

    python benchmarks/scale.py [--sizes 100000 1000000]

Vectors have 384 dimensions and lie around 2,000 topics. One chunk in twenty is a rewrite of another: other words and
nearly the same vector.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from measuring import query, run_neardup

DIMENSIONS, TOPICS, BATCH, REWRITE_EVERY = 384, 2000, 10_000, 20


def write_chunks(path: Path, count: int) -> None:
    """Write the corpus in batches."""
    random = np.random.default_rng(0)
    topics = random.standard_normal((TOPICS, DIMENSIONS), dtype=np.float32)
    syllables = [consonant + vowel for consonant in "bdfgklmprst" for vowel in "aiou"]
    words = np.array([first + second for first in syllables for second in syllables])
    schema = pa.schema({"chunk_id": pa.string(), "text": pa.string(), "embedding": pa.list_(pa.float32())})
    with pq.ParquetWriter(path, schema) as writer:
        for start in range(0, count, BATCH):
            noise = random.standard_normal((BATCH, DIMENSIONS), dtype=np.float32)
            vectors = topics[random.integers(TOPICS, size=BATCH)] + noise
            vectors[1::REWRITE_EVERY] = vectors[::REWRITE_EVERY] + 0.2 * noise[1::REWRITE_EVERY]
            columns = [
                [f"c{number:08}" for number in range(start, start + BATCH)],
                [" ".join(row) for row in words[random.integers(len(words), size=(BATCH, 30))].tolist()],
                pa.ListArray.from_arrays(np.arange(BATCH + 1, dtype=np.int32) * DIMENSIONS, vectors.ravel()),
            ]
            writer.write_table(pa.table(columns, schema=schema))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sizes", nargs="+", type=int, default=[100_000, 1_000_000])
    seconds = []
    for size in parser.parse_args().sizes:
        with tempfile.TemporaryDirectory() as folder:
            corpus, workspace = Path(folder) / "chunks.parquet", Path(folder) / "workspace"
            write_chunks(corpus, size)
            cost = run_neardup(corpus, workspace, "--threshold", "0.95", "--set", "vector_model=synthetic")
            [(dropped,)] = query(workspace, "select chunks_dropped from runs")
        seconds.append(cost.seconds)
        print(
            f"{size:,} chunks: {cost.seconds:.0f} s ({cost.seconds / seconds[0]:.1f} times the first), "
            f"{cost.gigabytes:.1f} GB, {dropped:,} of {size // REWRITE_EVERY:,} rewrites dropped",
            flush=True,
        )


if __name__ == "__main__":
    main()
