"""Runs one peer in a process of its own, and writes the positions of the texts that it drops.

python benchmarks/peer_tools.py semhash|datasketch|rensa TEXTS.jsonl DROPPED.json [MODEL]
"""

import json
import re
import sys
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path


def semhash(texts: list[str], model: str) -> list[int]:
    """SemHash at its default threshold, given a sentence-transformers model in place of its own static one."""
    from semhash import SemHash
    from sentence_transformers import SentenceTransformer

    records = [{"text": text, "position": position} for position, text in enumerate(texts)]
    index = SemHash.from_records(records, columns=["text"], model=SentenceTransformer(model, device="cpu"))
    return sorted(set(range(len(texts))) - {record["position"] for record in index.self_deduplicate().selected})


def _shingles(text: str) -> list[str]:
    return [f"{a} {b}" for a, b in pairwise(re.findall(r"\w+", text.lower()))]


def datasketch(texts: list[str]) -> list[int]:
    """MinHash LSH at 0.8 with datasketch's defaults and its bulk interface, on the shingles that neardup uses."""
    from datasketch import MinHash, MinHashLSH

    shingled = ([*map(str.encode, _shingles(text))] for text in texts)
    index, dropped = MinHashLSH(threshold=0.8), []
    for position, signature in enumerate(MinHash.generator(shingled)):
        if index.query(signature):
            dropped.append(position)
        else:
            index.insert(position, signature)
    return dropped


def rensa(texts: list[str]) -> list[int]:
    """The same with Rensa, in 16 bands."""
    from rensa import RMinHash, RMinHashLSH

    index, dropped = RMinHashLSH(0.8, 128, 16), []
    for position, text in enumerate(texts):
        signature = RMinHash(128, 1)
        signature.update(_shingles(text))
        if index.query(signature):
            dropped.append(position)
        else:
            index.insert(position, signature)
    return dropped


if __name__ == "__main__":
    tool, source, target, *model = sys.argv[1:]
    with Path(source).open(encoding="utf-8") as file:
        given = [json.loads(line)["text"] for line in file]
    tools: dict[str, Callable[..., list[int]]] = {"semhash": semhash, "datasketch": datasketch, "rensa": rensa}
    Path(target).write_text(json.dumps(tools[tool](given, *model)))
