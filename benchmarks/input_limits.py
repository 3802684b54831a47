"""The CPU time of staging and export on large generated inputs, each in a process of its own.

python benchmarks/input_limits.py [CASE ...]
"""

import json
import random
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq

from neardup_udfs.inputs import stage, write_kept


def prose(size: int) -> str:
    words = random.Random(0).choices(["the", "gateway", "restarts", "after", "a", "fault,", "café"], k=20_000)
    passage = " ".join(words) + " "
    return (passage * (size // len(passage) + 1))[:size]


def corpus(rows: int, size: int = 500) -> pa.Table:
    text = prose(100_000)
    return pa.table(
        {
            "doc_id": [f"doc-{row}" for row in range(rows)],
            "created_at": [f"2024-{row % 12 + 1:02}-{row % 28 + 1:02}" for row in range(rows)],
            "text": [f"{row} {text[row % 90_000 : row % 90_000 + size]}" for row in range(rows)],
        }
    )


def write_lines(path: Path, table: pa.Table) -> None:
    with path.open("w", encoding="utf-8") as handle:
        handle.writelines(json.dumps(row) + "\n" for row in table.to_pylist())


def write_vectors(path: Path) -> None:
    """One row group, which is what pandas and Arrow write for a million rows."""
    values = np.random.default_rng(0).random(50_000 * 384, np.float32)
    block = pa.FixedSizeListArray.from_arrays(values, 384).cast(pa.list_(pa.float32()))
    table = corpus(1_000_000, 200).append_column("embedding", pa.chunked_array([block] * 20))
    pq.write_table(table, path, use_dictionary=False)


CASES: dict[str, Callable[[Path], object]] = {
    "200k_rows.jsonl": lambda path: write_lines(path, corpus(200_000)),
    "200k_rows_without_ids.jsonl": lambda path: write_lines(path, corpus(200_000).drop_columns("doc_id")),
    "200k_rows.csv": lambda path: pyarrow.csv.write_csv(corpus(200_000), path),
    "200k_rows.parquet": lambda path: pq.write_table(corpus(200_000), path),
    "1m_vectors.parquet": write_vectors,
    "50mb_document.md": lambda path: path.write_text((prose(998) + "\n\n") * 50_000, "utf-8"),
    "50mb_document.html": lambda path: path.write_text(f"<p>{prose(993)}</p>" * 50_000, "utf-8"),
    "50mb_row.jsonl": lambda path: write_lines(path, pa.table({"text": [prose(50_000_000)]})),
    "50mb_row.csv": lambda path: pyarrow.csv.write_csv(pa.table({"id": [1], "text": [prose(50_000_000)]}), path),
    "5mb_line.txt": lambda path: path.write_text(prose(5_000_000), "utf-8"),
}


def generate(path: Path) -> None:
    CASES[path.name](path)


def measure(path: Path) -> str:
    start = time.process_time()
    staged = stage([str(path)], [], path.parent / "staged")
    middle = time.process_time()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    with pq.ParquetFile(path.parent / "staged" / "rows.parquet", pre_buffer=False) as rows:
        schema = pa.schema([rows.schema_arrow.field(name) for name in staged.columns])
        batches = pa.RecordBatchReader.from_batches(schema, rows.iter_batches(8192, columns=staged.columns))
        write_kept(batches, staged, path.parent, "kept_documents")
    return f"{path.name:30} stage {middle - start:5.1f} s {peak:6.0f} MB   export {time.process_time() - middle:5.1f} s"


def main() -> None:
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for name in sys.argv[1:] or CASES:
            with tempfile.TemporaryDirectory() as folder:
                pool.submit(generate, Path(folder, name)).result()
                print(pool.submit(measure, Path(folder, name)).result(), flush=True)


if __name__ == "__main__":
    main()
