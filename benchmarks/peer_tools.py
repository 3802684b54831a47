"""Runs one peer in a process of its own, and writes the positions of the texts that it drops.

python benchmarks/peer_tools.py semhash|datasketch TEXTS.jsonl DROPPED.json [MODEL]
"""

import json
import re
import sys
from itertools import pairwise
from pathlib import Path


def semhash(texts: list[str], model: str) -> list[int]:
    """SemHash at its default threshold, given a sentence-transformers model in place of its own static one."""
    from semhash import SemHash
    from sentence_transformers import SentenceTransformer

    records = [{"text": text, "position": position} for position, text in enumerate(texts)]
    index = SemHash.from_records(records, columns=["text"], model=SentenceTransformer(model, device="cpu"))
    return sorted(set(range(len(texts))) - {record["position"] for record in index.self_deduplicate().selected})


def datasketch(texts: list[str]) -> list[int]:
    """MinHash LSH at 0.8 with datasketch's defaults and its bulk interface, on the shingles that neardup uses."""
    from datasketch import MinHash, MinHashLSH

    shingled = ([f"{a} {b}".encode() for a, b in pairwise(re.findall(r"\w+", text.lower()))] for text in texts)
    index, dropped = MinHashLSH(threshold=0.8), []
    for position, signature in enumerate(MinHash.generator(shingled)):
        if index.query(signature):
            dropped.append(position)
        else:
            index.insert(position, signature)
    return dropped


if __name__ == "__main__":
    tool, source, target, *model = sys.argv[1:]
    with Path(source).open(encoding="utf-8") as file:
        given = [json.loads(line)["text"] for line in file]
    Path(target).write_text(json.dumps(semhash(given, *model) if tool == "semhash" else datasketch(given)))
