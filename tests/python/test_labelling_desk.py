import json
from decimal import Decimal

import pytest

from neardup.labelling import review_file
from neardup.labelling.blinding import without_scores
from neardup.labelling.desk import Desk, Place
from neardup.labelling.questions import key_of
from neardup.labelling.queues import SHARED_PAIRS
from neardup_udfs.common.errors import InputError
from neardup_udfs.labels import import_labels, pair_key
from neardup_udfs.labels.store import CAUSES, LABELS, OVERRIDES, open_store
from sheets import write
from sittings import answers_in, held, sampled, work

SAMPLE, ADJUDICATE, REVIEW, ANSWERS = map(Place, ("sample", "adjudicate", "review", "answers"))


def desk(state, labeller="first", sample=(), pairs=()):
    return Desk(work(state, sample, pairs), labeller)


def key(name):
    return pair_key(name, f"{name} again")


def shown(screen):
    if not (question := screen["question"]):
        return None
    return question.get("cause") or "".join(text for block in question["blocks"] for text, _ in block["a"])


def reply(sitting, place, answer, **options):
    """Answer the question that is on screen."""
    return sitting.answer(place, sitting.show(place)["question"]["key"], answer, **options)


def stored(state, kind, *fields):
    with open_store(answers_in(state)) as store:
        return [tuple(record[field] for field in fields) for record in store.in_force(kind)]


def test_answers_are_saved_with_their_weight_and_a_new_sitting_resumes(tmp_path):
    sample = [sampled("one", weight=Decimal("2.5"), sets_threshold=True), sampled("two"), sampled("two")]
    desk(tmp_path, sample=sample).answer(SAMPLE, key("one"), "yes")
    fields = ("verdict", "weight", "stratum", "population", "origin")
    assert stored(tmp_path, LABELS, *fields) == [("duplicate", 2.5, "s3fa9c1", 830, "page")]
    screen = desk(tmp_path, "First", sample).show(SAMPLE)
    assert (shown(screen), screen["done"], screen["counts"]["sample"], screen["pending"]) == ("two", 1, 1, 1)
    assert (screen["labels"]["total"], screen["labels"]["bearing_done"], screen["labels"]["bearing"]) == (1, 1, 1)


def test_undo_steps_back_through_the_answers(tmp_path):
    first = desk(tmp_path, sample=[sampled("one"), sampled("two")])
    first.answer(SAMPLE, key("one"), "yes")
    assert shown(first.answer(SAMPLE, key("two"), "unsure")) is None
    assert [shown(first.undo(SAMPLE)) for _ in range(3)] == ["two", "one", "one"]
    assert stored(tmp_path, LABELS) == []


def test_undo_passes_over_what_someone_else_has_replaced_and_brings_back_a_withdrawal(tmp_path):
    first = desk(tmp_path, sample=[sampled("one")])
    first.answer(SAMPLE, key("one"), "yes")
    first.withdraw(ANSWERS, key("one"), "sample")
    first.clarify(SAMPLE, "Mine.")
    desk(tmp_path, "second").clarify(SAMPLE, "Theirs.", "round-2")
    assert desk(tmp_path).undo(ANSWERS)["rule"] == "The rule.\nTheirs."
    assert stored(tmp_path, LABELS, "verdict") == [("duplicate",)]
    assert desk(tmp_path, "second").undo(ANSWERS)["rule"] == "The rule.\nMine."
    assert first.withdraw(ANSWERS, "round-2", "answers")["agreement"]["round"] == 1


def test_nobody_sees_an_answer_to_a_question_before_giving_their_own(tmp_path):
    given = {"sample": [sampled("one")], "pairs": [held("one")]}
    for labeller, answer in (("first", "yes"), ("second", "no")):
        reply(desk(tmp_path, labeller, **given), SAMPLE, answer)
    reply(desk(tmp_path, **given), REVIEW, "unsure")
    third = desk(tmp_path, "third", **given)
    assert [third.show(place)["question"]["given"] for place in (SAMPLE, ADJUDICATE, REVIEW)] == [[], [], []]
    reply(desk(tmp_path), ADJUDICATE, "no")
    assert [entry["level"] for entry in third.show(ANSWERS)["answers"]] == ["document"]
    assert third.notices == ["To go on as first or second, who labelled here before, pass --labeller NAME."]


@pytest.mark.parametrize(("place", "kind"), [(SAMPLE, LABELS), (REVIEW, OVERRIDES)])
def test_an_answer_is_changed_from_the_list_in_a_later_sitting_and_never_by_a_stale_tab(tmp_path, place, kind):
    first = desk(tmp_path, sample=[sampled("one")], pairs=[held("one")])
    asked = first.show(place)["question"]["key"]
    first.answer(place, asked, "yes")
    assert first.answer(place, asked, "no")["message"].startswith("Not saved")

    later = desk(tmp_path)
    [entry] = later.show(ANSWERS)["answers"]
    opened = Place(entry["mode"], key=entry["key"])
    assert later.show(opened)["question"]["given"] == [["first", "yes"]]
    assert [entry["answer"] for entry in reply(later, opened, "no")["answers"]] == ["no"]
    later.undo(ANSWERS)
    assert stored(tmp_path, kind, "verdict") == [(kind.yes,)]


def test_a_correction_outlives_the_file_that_it_corrects(tmp_path):
    (tmp_path / "file.csv").write_text("a_text,b_text,labeller,is_duplicate\none,one again,first,yes\n")
    import_labels([tmp_path / "file.csv"], answers_in(tmp_path))
    reply(desk(tmp_path), Place("sample", key=key("one")), "no")
    import_labels([tmp_path / "file.csv"], answers_in(tmp_path))
    assert stored(tmp_path, LABELS, "verdict") == [("distinct",)]


def test_the_second_labeller_gets_shared_pairs_first_with_their_stored_weight(tmp_path):
    old = [sampled(f"old {number}", weight=7) for number in range(SHARED_PAIRS + 1)]
    first = desk(tmp_path, sample=old)
    for pair in old:
        first.answer(SAMPLE, key(pair["a_text"]), "yes")
    second = desk(tmp_path, "second", [sampled("fresh")])
    screens = [reply(second, SAMPLE, "no") for _ in range(SHARED_PAIRS + 1)]
    assert stored(tmp_path, LABELS, "weight")[len(old) :] == [(7,)] * SHARED_PAIRS + [(41.5,)]
    assert [screen["is_second_opinion"] for screen in screens[-2:]] == [False, True]


def test_either_labeller_settles_a_tie_and_their_own_label_stays_for_agreement(tmp_path):
    sample = [sampled("tied"), sampled("corrected"), sampled("agreed"), sampled("doubted")]
    for labeller, answers in [("first", ["yes"] * 4), ("second", ["no", "no", "yes", "unsure"])]:
        for pair, answer in zip(sample, answers, strict=True):
            desk(tmp_path, labeller, sample).answer(SAMPLE, key(pair["a_text"]), answer)
    before, first = stored(tmp_path, LABELS, "verdict", "is_adjudication", "weight"), desk(tmp_path)
    assert "first answer" in reply(first, Place("sample", key=key("corrected")), "no")["message"]
    screen = first.show(ADJUDICATE)
    assert (shown(screen), screen["question"]["given"]) == ("tied", [["first", "yes"], ["second", "no"]])
    assert reply(first, ADJUDICATE, "no")["done"] == 2
    assert stored(tmp_path, LABELS, "verdict", "is_adjudication", "weight") == before + [("distinct", True, 41.5)] * 2
    assert shown(desk(tmp_path, "third").show(ADJUDICATE)) is None


def test_a_clarification_starts_a_round_even_when_no_pair_is_left_to_draw(tmp_path):
    first = desk(tmp_path, sample=[sampled("one")])
    assert shown(reply(first, SAMPLE, "yes")) is None
    screen = first.clarify(SAMPLE, "A footer is no difference.")
    assert (screen["rule"], shown(screen)) == ("The rule.\nA footer is no difference.", "one")
    assert screen["question"]["given"] == []
    reply(first, SAMPLE, "no")
    assert reply(desk(tmp_path, "second"), SAMPLE, "no")["agreement"]["shared"] == 1
    assert stored(tmp_path, LABELS, "round", "verdict") == [(1, "duplicate"), (2, "distinct"), (2, "distinct")]


def test_review_is_offered_to_someone_who_labelled_the_pair_and_writes_no_label(tmp_path):
    pairs = [held(name, "chunk") for name in ("labelled", "refused", "doubted")]
    first = desk(tmp_path, sample=[sampled("labelled")], pairs=pairs)
    reply(first, SAMPLE, "yes")
    screens = [reply(first, REVIEW, answer) for answer in ("yes", "no", "unsure")]
    assert (shown(screens[-1]), screens[-1]["done"]) == (None, 3)
    assert stored(tmp_path, OVERRIDES, "pair_key", "verdict")[0] == (key("labelled"), "always")
    assert len(stored(tmp_path, LABELS)) == 1
    assert shown(desk(tmp_path, "second", pairs=pairs).show(REVIEW)) == "doubted"


def test_causes_come_first_and_are_stored_with_the_number_of_their_pairs(tmp_path):
    first = desk(tmp_path, pairs=[held("one", causes=["footer"]), held("two", "chunk", causes=["footer", "banner"])])
    reply(first, REVIEW, "yes")
    screen = reply(first, REVIEW, "no")
    assert (screen["levels"], screen["done"]) == ({"cause": 0, "document": 1, "chunk": 1}, 2)
    assert stored(tmp_path, CAUSES, "cause", "verdict", "pairs") == [
        ("footer", "harmless", 2),
        ("banner", "matters", 1),
    ]


def test_undo_brings_back_the_question_with_its_chosen_keeper(tmp_path):
    first = desk(tmp_path, pairs=[held("one"), held("two")])
    reply(first, REVIEW, "yes", keeper_id="one-copy")
    assert first.undo(REVIEW)["question"]["keeper_id"] == "one-copy"


def test_undo_takes_the_newest_answer_under_any_tab_and_names_it(tmp_path):
    one, two = held("one"), held("two")
    first = desk(tmp_path, pairs=[one, two])
    first.answer(REVIEW, key_of(one), "yes")
    first.answer(Place("review", key=key_of(one)), key_of(one), "no")
    first.answer(REVIEW, key_of(two), "yes")
    assert first.undo(ANSWERS)["message"].startswith("Undone: the answer yes to two-original and two-copy.")
    assert stored(tmp_path, OVERRIDES, "a_doc_id", "verdict") == [("one-original", "never")]


def test_an_unchanged_sheet_reverses_no_correction_and_an_unknown_row_is_not_overwritten(tmp_path):
    pair, path = held("one"), tmp_path / "held.csv"
    asked = work(tmp_path, pairs=[pair])
    write(path, [{name: pair[name] for name in ("level", "a_doc_id", "b_doc_id")} | {"cause": "", "is_duplicate": 1}])
    review_file.store_answers(asked, path, "first")
    reply(desk(tmp_path, pairs=[pair]), Place("review", key=key_of(pair)), "no")
    assert "changed later" in review_file.store_answers(asked, path, "first")[0]
    assert stored(tmp_path, OVERRIDES, "verdict") == [("never",)]
    with pytest.raises(InputError, match="not overwritten"):
        review_file.write(work(tmp_path / "other"), path, "first")


def test_an_example_shows_each_side_between_its_own_words(tmp_path):
    [example] = desk(tmp_path, pairs=[held("one", causes=["footer"])]).show(REVIEW)["question"]["examples"]
    assert [example["blocks"][0][side][0][0] for side in "ab"] == ["before a ", "before b "]


def test_an_excerpt_ends_in_an_ellipsis_only_if_it_is_cut(tmp_path):
    first = desk(tmp_path, sample=[sampled("short"), sampled("long" * 50)])
    for _ in range(2):
        reply(first, SAMPLE, "yes")
    long, short = (entry["subject"] for entry in first.show(ANSWERS)["answers"])
    assert (long, short) == (f"“{'long' * 15}…” and “{'long' * 15}…”", "“short” and “short again”")


def test_two_people_who_disagree_both_keep_their_answers_and_are_told_which_holds(tmp_path):
    first, second = (desk(tmp_path, name, pairs=[held("one")]) for name in ("first", "second"))
    asked = second.show(REVIEW)["question"]["key"]
    reply(first, REVIEW, "no")
    assert "No effect: first answered no" in second.answer(REVIEW, asked, "yes")["message"]
    assert "next rebuild" in first.withdraw(ANSWERS, asked, "review")["answers"][0]["effect"]


@pytest.mark.parametrize("place", [SAMPLE, REVIEW])
def test_nothing_that_could_sway_an_answer_is_sent(tmp_path, place):
    pairs = [held("one", score=0.937, reason="score 0.937 is under the threshold")]
    screen = desk(tmp_path, sample=pairs, pairs=pairs).show(place)
    sent = json.dumps(screen).replace(screen["question"]["key"], "")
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
