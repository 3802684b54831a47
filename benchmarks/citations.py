"""Scores neardup, bib-dedupe and Splink on citations, none of them with labels.

    python benchmarks/citations.py CORPUS.jsonl.gz --python PEERS/bin/python [--fields title author ...]

PEERS is an environment with bib-dedupe and splink. Each row has a `doc_id`, the fields and the true `cluster`.
"""

import argparse
import json
import resource
import sys
import tempfile
from pathlib import Path

from definitions import described
from measuring import measure, query, read_rows, run_neardup, write_corpus

FIELDS = ["title", "author", "year", "journal", "volume", "number", "pages"]


def cpu_seconds() -> float:
    """Of the commands that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--python", default=sys.executable)
    parser.add_argument("--fields", nargs="+", default=FIELDS)
    parser.add_argument("--tools", nargs="+", default=["neardup", "bib-dedupe", "splink"])
    options = parser.parse_args()
    rows = read_rows(options.corpus)
    truth = {row["doc_id"]: row["cluster"] for row in rows}
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        shown = ({name: row.get(name) for name in ("doc_id", *options.fields)} for row in rows)
        corpus = write_corpus(shown, scratch / "corpus.jsonl")
        for tool in options.tools:
            before = cpu_seconds()
            if tool == "neardup":
                fields = [f"--text-column={name}" for name in options.fields]
                run_neardup(corpus, scratch / "workspace", "--quick", "--definition=same_thing", *fields)
                sql = "select dropped_id, canonical_id from dropped where level = 'document'"
                keepers = dict(query(scratch / "workspace", sql))
            else:
                measure([options.python, Path(__file__).with_name("citation_tools.py"), tool, corpus, scratch / tool])
                groups = json.loads((scratch / tool).read_text())
                keepers = {doc_id: min(group) for group in groups for doc_id in group if doc_id != min(group)}
            print(f"{tool}: {described(rows, keepers, truth)}; {cpu_seconds() - before:.0f} s of CPU", flush=True)


if __name__ == "__main__":
    main()
