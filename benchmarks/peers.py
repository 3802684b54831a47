"""Runs neardup and a peer on the same input, one after the other, and prints time, memory and quality as ratios.

    python benchmarks/peers.py CORPUS.jsonl.gz [--sources A B]     against SemHash, given the same model and chunks
    python benchmarks/peers.py CORPUS.jsonl.gz --passages 200000   --quick against datasketch

Needs the extra `bench`. Times include each process's start, and dbt's. The model is downloaded and prepared before.
SemHash's own default is a static model, which is far faster than any transformer.
"""

import argparse
import json
import random
import sys
import tempfile
import textwrap
from pathlib import Path

from measuring import Cost, Row, measure, query, read_rows, run_neardup, write_corpus
from neardup.project import defaults
from neardup_udfs.embedding import load_model
from quality import Score, kept_ids, score


def passages(rows: list[Row], count: int) -> list[Row]:
    """Passages of six sentences, in runs of 4 words drawn from the corpus. One in ten repeats another.

    Of those, four in five are wrapped anew, and the fifth has a sentence more and must stay.
    """
    randomness = random.Random(0)
    words = [word for row in rows for word in row["text"].split() if word.isalpha()]

    def sentence() -> str:
        starts = [randomness.randrange(len(words)) for _ in range(5)]
        return " ".join(word for at in starts for word in words[at : at + 4]).capitalize() + "."

    made: list[Row] = []
    for number in range(count):
        text, cluster = " ".join(sentence() for _ in range(6)), number
        if number % 10 == 9:
            original = made[randomness.randrange(number)]
            if number % 50 == 9:
                text = f"{original['text']} Do so within {number} days."
            else:
                width = randomness.randrange(60, 100)
                text, cluster = textwrap.fill(original["text"], width, break_long_words=False), original["cluster"]
        made.append({"doc_id": f"p{number:07}", "text": text, "cluster": cluster})
    return made


def run_peer(tool: str, texts: list[str], scratch: Path, *arguments: str) -> tuple[Cost, set[int]]:
    """What a peer costs, and which texts it drops."""
    source, target = write_corpus(({"text": text} for text in texts), scratch / "texts.jsonl"), scratch / "dropped.json"
    cost = measure([sys.executable, Path(__file__).with_name("peer_tools.py"), tool, source, target, *arguments])
    return cost, set(json.loads(target.read_text()))


def print_comparison(peer: str, results: list[tuple[Cost, Score]]) -> None:
    """A line for each tool, and one of ratios."""
    for name, (cost, quality) in zip(("neardup", peer), results, strict=True):
        print(f"{name}: {cost.seconds:.1f} s, {cost.gigabytes:.2f} GB, {quality}")
    (our_cost, ours), (their_cost, theirs) = results
    print(
        f"{peer} / neardup: time {their_cost.seconds / our_cost.seconds:.1f}, "
        f"memory {their_cost.gigabytes / our_cost.gigabytes:.1f}, "
        f"lost {theirs.lost}/{ours.lost}, left {theirs.left}/{ours.left}"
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
            peer, rows = "datasketch", passages(rows, options.passages)
            ours = run_neardup(write_corpus(rows, scratch / "corpus.jsonl"), workspace, "--quick")
            items = [(row["doc_id"], row["text"]) for row in rows]
        else:
            peer = "semhash"
            load_model(options.model)
            ours = run_neardup(write_corpus(rows, scratch / "corpus.jsonl"), workspace, "--model", options.model)
            items = query(workspace, "select doc_id, text from chunks order by doc_id, ordinal")
        embedded = query(workspace, "select texts_embedded from runs")[0][0]
        print(f"neardup took {ours.seconds:.1f} s and embedded {embedded} texts, for {len(items)} chunks", flush=True)
        arguments = [] if options.passages else [options.model]
        theirs, dropped = run_peer(peer, [text for _, text in items], scratch, *arguments)
        # A peer drops chunks. A document is gone when all of its chunks are.
        surviving = {doc_id for position, (doc_id, _) in enumerate(items) if position not in dropped}
        print_comparison(peer, [(ours, score(rows, kept_ids(workspace))), (theirs, score(rows, surviving))])


if __name__ == "__main__":
    main()
