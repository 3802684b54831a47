"""Runs neardup and a peer on the same input, one after the other, and prints time, memory and quality as ratios.

    python benchmarks/peers.py CORPUS.jsonl.gz [--sources A B]     against SemHash, given the same model and chunks
    python benchmarks/peers.py CORPUS.jsonl.gz --passages 200000   --quick against datasketch and Rensa

Needs the extra `bench`. Times include each process's start. The plan and the model are prepared before.
SemHash's own default is a static model, which is far faster than any transformer.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from measuring import Cost, bytes_in, compile_plan, measure, passages, query, read_rows, run_neardup, write_corpus
from neardup.project import defaults
from neardup_udfs.embedding import load_model
from quality import Score, kept_ids, score


def run_peer(tool: str, texts: list[str], scratch: Path, *arguments: str) -> tuple[Cost, set[int]]:
    """What a peer costs, and which texts it drops."""
    source, target = write_corpus(({"text": text} for text in texts), scratch / "texts.jsonl"), scratch / "dropped.json"
    cost = measure([sys.executable, Path(__file__).with_name("peer_tools.py"), tool, source, target, *arguments])
    return cost, set(json.loads(target.read_text()))


def report(name: str, cost: Cost, quality: Score, ours: Cost) -> None:
    """A tool's line, with its times as multiples of neardup's."""
    print(
        f"{name}: {cost.seconds:.1f} s ({cost.seconds / ours.seconds:.2f} times), "
        f"{cost.processor_seconds:.1f} s of processor time "
        f"({cost.processor_seconds / ours.processor_seconds:.2f} times), "
        f"{cost.gigabytes:.2f} GB, {quality}",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--sources", nargs="+")
    parser.add_argument("--passages", type=int)
    parser.add_argument("--model", default=defaults()["model"])
    options = parser.parse_args()
    rows = read_rows(options.corpus, options.sources)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        workspace = scratch / "workspace"
        if options.passages:
            peers, arguments, rows = ["datasketch", "rensa"], [], passages(rows, options.passages)
        else:
            peers, arguments = ["semhash"], [options.model]
            load_model(options.model)
        compile_plan(scratch)
        corpus = write_corpus(rows, scratch / "corpus.jsonl")
        ours = run_neardup(corpus, workspace, *(["--quick"] if options.passages else ["--model", options.model]))
        report("neardup", ours, score(rows, kept_ids(workspace)), ours)
        print(f"Its workspace is {bytes_in(workspace) / corpus.stat().st_size:.1f} times the input")
        items = query(workspace, "select doc_id, text from chunks order by doc_id, ordinal")
        for peer in peers:
            theirs, dropped = run_peer(peer, [text for _, text in items], scratch, *arguments)
            # A peer drops chunks. A document is gone when all of its chunks are.
            surviving = {doc_id for position, (doc_id, _) in enumerate(items) if position not in dropped}
            report(peer, theirs, score(rows, surviving), ours)


if __name__ == "__main__":
    main()
