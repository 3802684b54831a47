"""Time and memory at two sizes, for texts of 30 words of which one in twenty repeats another.

    python benchmarks/scale.py [--sizes 100000 1000000]            chunks that bring their own vectors
    python benchmarks/scale.py --quick --sizes 1000000 10000000    documents without

Vectors have 384 dimensions and lie around 2,000 topics, and a repeat is a rewrite: other words and nearly the same
vector. Without vectors, a repeat is by turns a copy, a copy on two lines, and one with a word more, which must stay.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from measuring import bytes_in, compile_plan, query, run_neardup

DIMENSIONS, TOPICS, BATCH, REPEAT_EVERY = 384, 2000, 10_000, 20
SYLLABLES = [consonant + vowel for consonant in "bdfgklmprst" for vowel in "aiou"]
WORDS = np.array([first + second for first in SYLLABLES for second in SYLLABLES])
# The verifier merges none of them, since their words differ.
PLANTED_PAIRS = f"""
    select count(distinct a_chunk) from candidate_pairs
    where try_cast(a_chunk[2:] as int) % {REPEAT_EVERY} = 0
        and try_cast(b_chunk[2:] as int) = try_cast(a_chunk[2:] as int) + 1
"""


def texts(random: np.random.Generator) -> list[str]:
    """One batch of unrelated texts."""
    return [" ".join(row) for row in WORDS[random.integers(len(WORDS), size=(BATCH, 30))].tolist()]


def write_documents(path: Path, count: int) -> None:
    """Write the corpus without vectors, in batches."""
    random = np.random.default_rng(0)
    schema = pa.schema({"doc_id": pa.string(), "text": pa.string()})
    with pq.ParquetWriter(path, schema) as writer:
        for start in range(0, count, BATCH):
            batch = texts(random)
            for turn, at in enumerate(range(0, BATCH, REPEAT_EVERY)):
                text = batch[at]
                batch[at + 1] = (text, f"{text[:74]}\n{text[75:]}", f"{text} not")[turn % 3]
            writer.write_table(
                pa.table([[f"d{number:08}" for number in range(start, start + BATCH)], batch], schema=schema)
            )


def write_chunks(path: Path, count: int) -> None:
    """Write the corpus with vectors, in batches."""
    random = np.random.default_rng(0)
    topics = random.standard_normal((TOPICS, DIMENSIONS), dtype=np.float32)
    schema = pa.schema({"chunk_id": pa.string(), "text": pa.string(), "embedding": pa.list_(pa.float32())})
    with pq.ParquetWriter(path, schema) as writer:
        for start in range(0, count, BATCH):
            noise = random.standard_normal((BATCH, DIMENSIONS), dtype=np.float32)
            vectors = topics[random.integers(TOPICS, size=BATCH)] + noise
            vectors[1::REPEAT_EVERY] = vectors[::REPEAT_EVERY] + 0.2 * noise[1::REPEAT_EVERY]
            columns = [
                [f"c{number:08}" for number in range(start, start + BATCH)],
                texts(random),
                pa.ListArray.from_arrays(np.arange(BATCH + 1, dtype=np.int32) * DIMENSIONS, vectors.ravel()),
            ]
            writer.write_table(pa.table(columns, schema=schema))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sizes", nargs="+", type=int, default=[100_000, 1_000_000])
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="a setting for every run")
    options = parser.parse_args()
    mode = ["--quick"] if options.quick else ["--threshold", "0.95", "--set", "vector_model=synthetic"]
    seconds = []
    for size in options.sizes:
        with tempfile.TemporaryDirectory() as folder:
            corpus, workspace = Path(folder) / "corpus.parquet", Path(folder) / "workspace"
            (write_documents if options.quick else write_chunks)(corpus, size)
            compile_plan(Path(folder))
            cost = run_neardup(corpus, workspace, *mode, *(f"--set={setting}" for setting in options.set))
            [(count,)] = query(workspace, "select chunks_dropped from runs" if options.quick else PLANTED_PAIRS)
            disk = bytes_in(workspace) / 1e9
        seconds.append(cost.seconds)
        print(
            f"{size:,} texts: {cost.seconds:.0f} s ({cost.seconds / seconds[0]:.1f} times the first), "
            f"{cost.gigabytes:.1f} GB, {disk:.1f} GB on disk, "
            f"{count:,} of {size // REPEAT_EVERY:,} repeats {'dropped' if options.quick else 'found'}",
            flush=True,
        )


if __name__ == "__main__":
    main()
