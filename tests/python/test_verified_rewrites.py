"""The verifier in a build: a rewrite merges only as far as the keeper supports it."""

import pytest

from pipeline import CommandLine

SMALL_VERIFIER = ("--set", "verifier_model=cross-encoder/nli-deberta-v3-xsmall", "--set", "min_entailment=0.9")
FERRY = "The ferry to the island leaves from the north pier. Passengers must buy their tickets before they board."
POOL = "The swimming pool is heated by solar panels. Children must be accompanied by an adult at all times."
TEXTS = {
    "ferry/original": FERRY,
    "ferry/reworded": (
        "Tickets must be bought by passengers before boarding. The island ferry departs from the north pier."
    ),
    "pool/original": POOL,
    "pool/reworded": "At all times an adult has to accompany children. A gas boiler heats the swimming pool.",
    "tower/full": (
        "The old tower was built by monks. It has a fine view of the valley. A guide sells postcards at the gate."
    ),
    "tower/brief": "Monks built the old tower, which has a fine view of the valley.",
}


@pytest.fixture(scope="module")
def builds(tmp_path_factory):
    line = CommandLine(tmp_path_factory.mktemp("verified"), verifies=True)
    rows = [{"doc_id": doc_id, "text": text} for doc_id, text in TEXTS.items()]
    found = {}
    for name in ("same_facts", "nothing_new"):
        built = line.run(rows, "--threshold", "0.7", "--definition", name, "--set", "min_tokens=5", *SMALL_VERIFIER)
        reasons = built.column("select reason from objections where rule = 'unsupported_sentence'")
        found[name] = TEXTS.keys() - built.kept(), reasons
    return found


def test_a_changed_or_missing_fact_holds_a_rewrite_and_is_named(builds):
    dropped, reasons = builds["same_facts"]
    assert dropped == {"ferry/reworded"}
    assert any("solar" in reason or "boiler" in reason for reason in reasons)
    assert any("postcards" in reason for reason in reasons)


def test_under_nothing_new_a_shortened_rewrite_gives_way_to_the_fuller_text(builds):
    dropped, _ = builds["nothing_new"]
    assert dropped == {"ferry/reworded", "tower/brief"}
