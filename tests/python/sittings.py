"""Made-up work for the labelling page, so that most of its tests need no build."""

import hashlib
import json
from collections import Counter

from neardup.labelling import LabellingWork
from neardup.labelling.questions import Questions, key_of
from neardup_udfs.labels import Answers


def answers_in(folder):
    return Answers(folder, "same_facts")


def logged(folder, kind):
    """Every line of one kind in a state folder's log."""
    path = folder / "answers.jsonl"
    records = map(json.loads, path.read_bytes().splitlines() if path.exists() else [])
    return [record for record in records if record["kind"] == kind]


def sampled(name, **fields):
    texts = {"a_doc_id": f"{name}-original", "b_doc_id": f"{name}-copy", "a_text": name, "b_text": f"{name} again"}
    return texts | {"weight": 41.5, "stratum": "s3fa9c1", "population": 830} | fields


def held(name, level="document", causes=(), **fields):
    pair = sampled(name) | {"level": level, "reason": "held", "causes": [[cause] for cause in causes]}
    pair |= fields
    pair |= {"kept_doc_id": pair["a_doc_id"], "dropped_doc_id": pair["b_doc_id"]}
    for side in "ab":
        pair[f"{side}_id"] = pair[f"{side}_doc_id"] + ("#0" if level == "chunk" else "")
        pair[f"{side}_title"] = None
        pair[f"{side}_hash"] = hashlib.sha256(pair[f"{side}_text"].encode()).hexdigest()
    return pair


def work(state, sample=(), pairs=(), rule="The rule."):
    """Each cause that the pairs name is asked about."""
    example = {f"{side}_{part}": part for side in "ab" for part in ("doc_id", "title", "text")}
    example |= {f"{side}_around": {"before": f"before {side} ", "after": " after"} for side in "ab"}
    names = Counter(name for pair in pairs for [name] in pair["causes"])
    causes = [{"level": "cause", "cause": name, "pairs": count, "examples": [example]} for name, count in names.items()]
    questions = Questions({key_of(each): each for each in [*causes, *pairs]})
    return LabellingWork(answers_in(state), rule, list(sample), questions)
