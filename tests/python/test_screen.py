"""The screen: what it lets through, and that it repeats."""

import numpy as np
import pytest

from neardup.project import defaults
from neardup_udfs.common.errors import InputError
from neardup_udfs.embedding import load_model
from neardup_udfs.search import Screen, token_counts
from writing import prose

MODEL = "all-MiniLM-L6-v2"
ORIGINAL = (
    "When a gateway shows as offline in the dashboard, look at its status light. If the light is dark, the gateway "
    "has lost power. Check that the adapter is pushed in fully and that the socket is live."
)
REWRITE = (
    "If the dashboard says a gateway is offline, check the status light first. A dark light means the gateway has no "
    "power, so make sure the socket works and the adapter is fully plugged in."
)
UNRELATED = [
    "Book your annual leave at least two weeks ahead, and tell your manager who will cover your work meanwhile.",
    "Invoices are sent on the first of each month and are due within thirty days. Late payments carry a small fee.",
    "Simmer the onions in butter until they are soft, then add the rice and stir in the stock a ladle at a time.",
]
TEXTS = [ORIGINAL, REWRITE, *UNRELATED]


@pytest.fixture(scope="module")
def screen():
    return Screen.fit(load_model(MODEL), TEXTS)


@pytest.mark.parametrize("sample", [[], [""], [ORIGINAL], UNRELATED * 50, TEXTS], ids=len)
def test_only_the_rewrite_reaches_the_cutoff_however_small_the_sample(sample):
    vectors = Screen.fit(load_model(MODEL), sample).vectors(TEXTS)
    assert np.argwhere(np.triu(vectors @ vectors.T, 1) >= defaults()["screen_cutoff"]).tolist() == [[0, 1]]


def test_vectors_have_unit_length_unless_the_text_is_blank(screen):
    vectors = screen.vectors([ORIGINAL * 100, "😀", "今天", " \n"])
    assert vectors.dtype == np.float32
    assert np.linalg.norm(vectors, axis=1) == pytest.approx([1, 1, 1, 0], abs=1e-5)
    assert screen.vectors([]).shape == (0, screen.dimensions)


def test_a_short_rewrite_needs_less_shared_wording(screen):
    a, b = screen.vectors(
        [
            "Staff must hand back their laptop and access badge to the IT desk on their last day at the company.",
            "On your final working day, return the computer and the entry card to the IT help desk.",
        ]
    )
    assert a @ b >= defaults()["screen_cutoff"]


def test_a_vector_does_not_depend_on_its_batch(screen):
    assert np.array_equal(screen.vectors(TEXTS), np.vstack([screen.vectors([text]) for text in TEXTS]))


def test_the_fingerprint_follows_the_sample_but_not_its_order(screen):
    assert Screen.fit(load_model(MODEL), TEXTS[::-1]).fingerprint == screen.fingerprint
    assert Screen.fit(load_model(MODEL), UNRELATED).fingerprint != screen.fingerprint


def test_a_loaded_screen_is_the_saved_one(screen, tmp_path):
    screen.save(tmp_path / "screen")
    loaded = Screen.load(load_model(MODEL), tmp_path / "screen")
    assert loaded.fingerprint == screen.fingerprint
    assert np.array_equal(loaded.vectors(TEXTS), screen.vectors(TEXTS))


def test_a_foreign_or_damaged_screen_is_refused(screen, tmp_path):
    file = tmp_path / "screen"
    screen.save(file)
    with pytest.raises(InputError, match="another model"):
        Screen.load(load_model(MODEL, "query: "), file)
    file.write_bytes(file.read_bytes()[:9000] + b"\xff" * 9 + file.read_bytes()[9009:])
    with pytest.raises(InputError, match="damaged"):
        Screen.load(load_model(MODEL), file)


def test_counting_word_by_word_agrees_with_the_tokenizer(monkeypatch):
    monkeypatch.setattr(token_counts, "_REMEMBERED_WORDS", 10)
    monkeypatch.setattr(token_counts, "_TEXTS_AT_ONCE", 2)
    model, texts = load_model(MODEL), [*TEXTS, "", "x=f(a[0])\tDéjà\u00a0vu 今天"]
    counts = token_counts.TokenCounter(model).count(texts).toarray()
    assert np.array_equal(counts, [np.bincount(ids, minlength=counts.shape[1]) for ids in model.token_ids(texts)])


def test_no_vector_is_made_and_no_pair_aligned_where_the_rules_decide_without(neardup):
    words = prose(1, 100).split()
    edited = ["lantern" if place % 14 == 7 else word for place, word in enumerate(words)]
    texts = {"first": [" ".join(words)], "edited": [" ".join(edited)], "both": [ORIGINAL, REWRITE], "one": [REWRITE]}
    rows = [
        {"doc_id": doc_id, "chunk_id": f"{doc_id}{place}", "ordinal": place, "text": text}
        for doc_id, chunks in texts.items()
        for place, text in enumerate([*chunks, *UNRELATED[:1] * (doc_id == "both")])
    ]
    edit = "select * from verdicts where a_chunk = 'edited0' and b_chunk = 'first0'"

    built = neardup.run(rows, "--set", "screen=on")
    [pair] = built.rows(edit)
    assert (pair["rung"], pair["cosine"], pair["decision"], pair["rule"]) == ("semantic", None, "review", "small_edit")
    assert built.value("select count(*) from text_vectors") == 2
    assert "edit swapped" in built.column("select stratum_name from label_sample")
    assert built.rows("select a_chunk, b_chunk from candidate_pairs where cosine < 1") == [
        {"a_chunk": "both0", "b_chunk": "one0"}
    ]

    built = neardup.run(rows, "--set", "screen=on", "--threshold", "0.99", "--skip-rule", "unsupported_sentence")
    [pair] = built.rows(edit)
    assert (pair["cosine"] > 0.75, pair["decision"]) == (True, "review")
