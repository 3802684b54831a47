import json
from decimal import Decimal

import pytest

from neardup.labelling import LabellingWork
from neardup.labelling.blinding import without_scores
from neardup.labelling.desk import Desk
from neardup_udfs.labels import pair_key
from neardup_udfs.labels.store import LABELS, OVERRIDES, open_store


def row(name, **fields):
    texts = {"a_doc_id": f"{name}-original", "b_doc_id": f"{name}-copy", "a_text": name, "b_text": f"{name} again"}
    return texts | {"weight": 41.5, "stratum": "s3fa9c1", "population": 830} | fields


def desk(state, labeller="first", sample=(), review=()):
    return Desk(LabellingWork(state, "The rule.", list(sample), list(review)), labeller)


def key(name):
    return pair_key(name, f"{name} again")


def shown(screen):
    return screen["pair"] and "".join(segment for segment, _ in screen["pair"]["a"])


def stored(state, kind, *fields):
    with open_store(state) as store:
        return [tuple(record[field] for field in fields) for record in store.current(kind).values()]


def test_answers_are_saved_with_their_weight_and_a_new_sitting_resumes(tmp_path):
    sample = [row("one", weight=Decimal("2.5")), row("two"), row("two")]
    desk(tmp_path, sample=sample).answer("sample", key("one"), "yes")
    fields = ("verdict", "weight", "stratum", "population", "origin")
    assert stored(tmp_path, LABELS, *fields) == [("duplicate", 2.5, "s3fa9c1", 830, "page")]
    screen = desk(tmp_path, "First", sample).show("sample")
    assert (shown(screen), screen["done"], screen["waiting"]["sample"]) == ("two", 1, 1)


def test_undo_steps_back_through_the_answers(tmp_path):
    first = desk(tmp_path, sample=[row("one"), row("two")])
    first.answer("sample", key("one"), "yes")
    assert shown(first.answer("sample", key("two"), "unsure")) is None
    assert [shown(first.undo("sample")) for _ in range(3)] == ["two", "one", "one"]
    assert stored(tmp_path, LABELS) == []


def test_a_stale_tab_cannot_change_an_answer(tmp_path):
    first = desk(tmp_path, sample=[row("one")])
    first.answer("sample", key("one"), "yes")
    assert first.answer("sample", key("one"), "no")["message"].startswith("Not saved")
    assert stored(tmp_path, LABELS, "verdict") == [("duplicate",)]


def test_second_opinions_come_last_and_keep_the_stored_weight(tmp_path):
    first = desk(tmp_path, sample=[row("old", weight=7), row("shared", weight=8)])
    for name in ("old", "shared"):
        first.answer("sample", key(name), "yes")
    second = desk(tmp_path, "second", [row("shared"), row("fresh")])
    for name, is_optional in [("fresh", False), ("shared", False), ("old", True)]:
        screen = second.show("sample")
        assert (shown(screen), screen["is_second_opinion"]) == (name, is_optional)
        second.answer("sample", key(name), "no")
    assert stored(tmp_path, LABELS, "weight")[2:] == [(41.5,), (8,), (7,)]
    assert desk(tmp_path, "third").show("sample")["second_opinions"] == 1


def test_a_tie_goes_to_someone_who_has_not_labelled_it(tmp_path):
    sample = [row("tied"), row("agreed"), row("doubted")]
    for labeller, answers in [("first", ["yes", "yes", "yes"]), ("second", ["no", "yes", "unsure"])]:
        for pair, answer in zip(sample, answers, strict=True):
            desk(tmp_path, labeller, sample).answer("sample", key(pair["a_text"]), answer)
    assert shown(desk(tmp_path, "first").show("adjudicate")) is None
    third = desk(tmp_path, "third")
    screen = third.show("adjudicate")
    assert shown(screen) == "tied"
    assert set(screen["pair"]) == {"key", "a", "b"}
    assert third.answer("adjudicate", key("tied"), "no")["done"] == 1
    assert stored(tmp_path, LABELS, "labeller", "weight")[-1] == ("third", 41.5)
    assert shown(desk(tmp_path, "fourth").show("adjudicate")) is None


def test_review_writes_overrides_only_and_skips_what_is_settled(tmp_path):
    review = [row(name) for name in ("labelled", "approved", "refused", "doubted")]
    first = desk(tmp_path, sample=review[:1], review=review)
    first.answer("sample", key("labelled"), "unsure")
    assert shown(first.show("review")) == "approved"
    for name, answer in [("approved", "yes"), ("refused", "no"), ("doubted", "unsure")]:
        screen = first.answer("review", key(name), answer)
    assert (shown(screen), screen["done"]) == (None, 3)
    assert stored(tmp_path, OVERRIDES, "verdict") == [("always",), ("never",), ("unsure",)]
    assert len(stored(tmp_path, LABELS)) == 1
    assert desk(tmp_path, "second", review=review).show("review")["waiting"]["review"] == 2


@pytest.mark.parametrize("mode", ["sample", "review"])
def test_nothing_that_could_sway_an_answer_is_sent(tmp_path, mode):
    pairs = [row("one", score=0.937, reason="score 0.937 is under the threshold")]
    sent = json.dumps(desk(tmp_path, sample=pairs, review=pairs).show(mode)).replace(key("one"), "")
    assert not [secret for secret in ("937", "41.5", "s3fa9c1", "830") if secret in sent]


@pytest.mark.parametrize(
    ("reason", "expected"),
    [
        ("score 0.931 is under the merge threshold of 0.96", "score is under the merge threshold"),
        ("no threshold yet (cosine 0.93)", "no threshold yet"),
        ("small_edit: one word swapped, score=1.0", "small_edit: one word swapped, score"),
        ("the score drops by 0.08 without boilerplate", "the score drops without boilerplate"),
        ("93% alike", "alike"),
        ("figures_differ: 0.5 against 0.25, in v0.9.1", "figures_differ: 0.5 against 0.25, in v0.9.1"),
        ("Jaccard 0.5", "Jaccard"),
    ],
)
def test_a_reason_loses_its_scores_but_not_the_figures_that_it_quotes(reason, expected):
    assert without_scores(reason, "Take 0.5 mg. Take 0.25 mg.") == expected
