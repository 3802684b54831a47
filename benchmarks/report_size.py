"""How large the report is, and what it leaves out, when a workspace's documents are copied up to a million.

python benchmarks/report_size.py WORKSPACE [--documents 1000000]
"""

import argparse
import json
import math
import re
import shutil
import tempfile
from pathlib import Path

import duckdb

from measuring import NEARDUP, measure

# The columns of each table that a copy renames.
_IDS = {
    "documents": ["doc_id"],
    "chunks": ["chunk_id", "doc_id"],
    "held_pairs": ["a_id", "b_id", "a_doc_id", "b_doc_id"],
    "merge_explanations": ["dropped_id", "canonical_id", "doc_id", "canonical_doc_id"],
}


def multiply(database: Path, documents: int) -> None:
    """Put views of many copies in the place of the tables that grow with the corpus."""
    with duckdb.connect(database) as connection:
        [(own,)] = connection.sql("select count(*) from documents").fetchall()
        copies = f"range({math.ceil(documents / own)}) as copies (copy)"
        for table, ids in _IDS.items():
            renamed = ", ".join(f"copy || '/' || {name} as {name}" for name in ids)
            connection.execute(
                f"alter table {table} rename to own_{table}; create view {table} as "
                f"select own.* replace ({renamed}) from {copies}, own_{table} as own"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("--documents", type=int, default=1_000_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        workspace = shutil.copytree(options.workspace, Path(scratch) / "workspace")
        multiply(workspace / "neardup.duckdb", options.documents)
        measure([*NEARDUP, "report", "-w", workspace])
        for name in ("report.html", "docs.html"):
            print(f"{name}: {(workspace / name).stat().st_size / 1e6:.1f} MB")
        html = (workspace / "report.html").read_text(encoding="utf-8")
    data = json.loads(re.findall(r'<script id="data" type="application/json">(.*?)</script>', html, re.DOTALL)[0])
    for name, entries in data["browser"].items():
        print(f"The list {name} holds {entries['listed']:,} of {entries['total']:,}")
    for name in ("items", "texts"):
        print("The search covers {:,} of {:,} {}".format(*data["index"][name], name))


if __name__ == "__main__":
    main()
