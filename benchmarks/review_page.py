"""How long `neardup review` takes to give its first question, when a workspace's held pairs are copied many times.

python benchmarks/review_page.py WORKSPACE [--pairs 100000]
"""

import argparse
import json
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import duckdb

# The columns of each table that name a document or a chunk.
_IDS = {
    "documents": ["doc_id"],
    "chunks": ["chunk_id", "doc_id"],
    "held_pairs": ["a_id", "b_id", "a_doc_id", "b_doc_id"],
}


def multiply(database: Path, pairs: int) -> int:
    """Copy the held pairs and their texts, and say how many there are then."""
    with duckdb.connect(database) as connection:
        [(asked,)] = connection.sql("select count(*) from held_pairs where is_asked").fetchall()
        connection.execute(
            "create temp table held as select unnest([a_id, b_id, a_doc_id, b_doc_id]) from held_pairs where is_asked"
        )
        for table, ids in _IDS.items():
            renamed = ", ".join(f"{name} || '/' || copy as {name}" for name in ids)
            if table == "held_pairs":
                renamed += ", place + (copy + 1) * (select max(place) from held_pairs) as place"
            connection.execute(
                f"insert into {table} select own.* replace ({renamed}) from {table} as own, "
                f"range({pairs // asked}) as copies (copy) where {ids[0]} in (from held)"
            )
        return int(asked * (pairs // asked + 1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("--pairs", type=int, default=100_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        workspace = shutil.copytree(options.workspace, Path(scratch) / "workspace")
        pairs = multiply(workspace / "neardup.duckdb", options.pairs)
        command = [sys.executable, "-m", "neardup", "review", "-w", str(workspace), "--no-browser"]
        started = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            assert process.stdout
            [url] = re.findall(r"http://\S+", process.stdout.readline())
            with build_opener(ProxyHandler({})).open(f"{url}api/screen") as response:
                level = json.load(response)["question"]["level"]
            seconds = time.perf_counter() - started
            process.kill()
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"{pairs:,} held pairs: a {level} after {seconds:.1f} s, with {usage.ru_utime + usage.ru_stime:.1f} s of CPU")


if __name__ == "__main__":
    main()
