"""The search for whole documents, the fit, and a score learned from a sample."""

import csv
import math
import random
import string
from itertools import combinations

import numpy as np
import pytest

from neardup import Checker
from neardup_udfs.algorithms import fitting
from neardup_udfs.search import VectorIndex, overlap
from neardup_udfs.search.profiles import Profile
from neardup_udfs.search.wholes import WholeIndex
from pipeline import CommandLine
from writing import prose, words

SIGNAL = """
select a_doc_id, b_doc_id, sign(abs(a_side.pages - b_side.pages)) as value
from {{ ref('neardup', 'pair_signals') }}
inner join {{ ref('neardup', 'documents') }} as a_side on a_doc_id = a_side.doc_id
inner join {{ ref('neardup', 'documents') }} as b_side on b_doc_id = b_side.doc_id
"""


def scanned(text, seed=0):
    """The text with one letter in ten misread."""
    chance = random.Random(f"{seed} {text}")
    misread = (chance.choice(string.ascii_lowercase) if chance.random() < 0.1 else each for each in text)
    return "".join(new if old.isalpha() else old for old, new in zip(text, misread, strict=True))


def story(number):
    """Compound words, so that stories differ in their vocabulary as real ones do."""
    pairs = zip(words(f"first {number}", 80), prose(f"story {number}", 80).lower().split(), strict=True)
    return " ".join(first + second for first, second in pairs)


CORPUS = [
    {"doc_id": f"{number}/{kind}", "text": text, "pages": number}
    for number in range(90)
    for kind, text in [("a", story(number)), ("b", scanned(story(number)))][: 1 if number >= 80 else 2]
]


def is_true(a_id, b_id):
    return a_id.split("/")[0] == b_id.split("/")[0]


def whole(name, text, **columns):
    empty = dict.fromkeys(("title", "source", "scope_key", "vector", "paired_with"))
    return empty | {"text_hash": name, "text": text} | columns


def index_of(wholes, folder):
    return WholeIndex(wholes, VectorIndex(folder, threads=1))


def test_noisy_copies_and_excerpts_are_found_without_a_model(tmp_path):
    long = " ".join(prose(number, 200) for number in range(30))
    index = index_of([whole("long", long), *(whole(str(number), story(number)) for number in range(50))], tmp_path)
    queries = [whole("new", scanned(story(number))) for number in range(50)]
    found = [max(listed, key=lambda each: each.grams).text_hash for listed in index.neighbours(queries)]
    assert found == list(map(str, range(50)))
    assert "long" in [each.text_hash for each in index.neighbours([whole("new", long[9000:9300])])[0]]


def test_a_crowd_in_another_scope_hides_nothing_and_lists_stay_short(tmp_path):
    crowd = [whole(f"x{number}", f"{story(0)} {number}", scope_key="theirs") for number in range(40)]
    own = [whole("a", story(0), scope_key="ours"), whole("b", scanned(story(0)), scope_key="ours")]
    lists = index_of(own + crowd, tmp_path).neighbours(own + crowd)
    assert [each.text_hash for each in lists[0]] == ["b"]
    assert max(map(len, lists)) < 30


@pytest.mark.parametrize("texts", [["", " "], ["🙂", "?!"], ["猫が好きです。", "猫が好きだ。"], ["cat"]])
def test_odd_texts_are_searched_and_compared(tmp_path, texts):
    wholes = [whole(text, text) for text in texts]
    index = index_of(wholes, tmp_path)
    assert len(index.neighbours([*wholes, whole("new", "dog")])) == len(texts) + 1
    assert all(0 <= value < math.inf for value in index.compare(wholes[0], wholes[-1])[:-1])
    assert all(0 <= field.covered <= 1 for field in index.compare_fields(wholes[0], wholes[-1])[1])


def test_a_code_meets_its_other_spelling_and_conflicts_with_another_model(tmp_path):
    listing, same, other = (whole(name, f"Acme {name} selector") for name in ("SB-V40S", "sbv40s", "SB-V55A"))
    index = index_of([listing, same, other], tmp_path)
    assert (index.compare(listing, same).shared_code, index.compare(listing, same).conflicting_code) == (6, 0)
    assert (index.compare(listing, other).shared_code, index.compare(listing, other).conflicting_code) == (0, 6)


FORM, *EDITS = prose("form", 100), *(prose(f"edit {number}", 10) for number in range(3))


@pytest.mark.parametrize(
    ("endings", "is_template"),
    [
        (["Pay 101 pounds.", "Pay 102 pounds.", "Pay 103 pounds."], True),
        (EDITS, True),
        (["Sent to Amara in Leeds.", "Sent to Tomas in Derby."], True),
        (["Pay 101 pounds in April.", "Pay 102 pounds in May."], False),
        ([f"Edition {size}. {' '.join(EDITS[:size])}" for size in (1, 2, 3)], False),
        (["", EDITS[0], EDITS[1]], False),
    ],
    ids=["figures", "free text", "names", "a correction", "editions that grow", "two edits of one original"],
)
def test_a_few_uses_of_a_template_are_told_from_versions(tmp_path, endings, is_template):
    wholes = [whole(ending, f"{FORM} {ending}") for ending in endings]
    index = index_of(wholes, tmp_path)
    assert {index.compare(a, b).fills_a_template for a, b in combinations(wholes, 2)} == {is_template}


def test_coverage_has_a_direction():
    part, rest = "Herons wade through shallow marshes.", "Volcanoes cool into basalt columns."
    assert overlap.coverage(Profile.of(part, None), Profile.of(f"{rest} {part}", None)) == (1, 0.5)


def test_no_label_moves_the_weights_that_score_it():
    chance = np.random.default_rng(1)
    folds, signals = np.arange(80) % 4, chance.normal(size=(80, 3))
    signals[::9, 1], signals[:, 2] = np.nan, 5
    answers = signals[:, 0] > 0
    signals = [dict(zip("abc", row, strict=True)) for row in signals]
    before = fitting.cross_fit(folds, answers, signals, fold_count=4)
    after = fitting.cross_fit(folds, answers ^ (folds == 0), signals, fold_count=4)
    assert {old[0] for old, new in zip(before, after, strict=True) if old != new} == {1, 2, 3}
    assert [weight for _, name, _, weight in before if name == "c"] == [0] * 4
    assert fitting.cross_fit(folds, folds == 0, signals, fold_count=4) == []


class TestLearning:
    @pytest.fixture(scope="class")
    @classmethod
    def line(cls, tmp_path_factory):
        return CommandLine(tmp_path_factory.mktemp("learning"))

    @staticmethod
    def answer(line, name, truth):
        assert line("sample", "--to", line.folder / name).status == 0
        with (line.folder / name).open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.DictReader(file))
        with (line.folder / name).open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(row | {"is_duplicate": truth(row["a_doc_id"], row["b_doc_id"])} for row in rows)
        return rows

    @pytest.fixture(scope="class")
    @classmethod
    def unlabelled(cls, line):
        built = line.run(CORPUS, "--quick", "--definition", "same_story")
        return (
            built.out,
            built.value("select count(*) from pair_strata where stratum_kind = 'unscored'"),
            cls.answer(line, "one.csv", is_true),
        )

    @pytest.fixture(scope="class")
    @classmethod
    def built(cls, line, unlabelled):
        (line.folder / "signals").mkdir()
        (line.folder / "signals/page_gap.sql").write_text(SIGNAL)
        again = [
            row | {"labeller": "second", "is_duplicate": is_true(row["a_doc_id"], row["b_doc_id"])}
            for row in unlabelled[2][:20]
        ]
        labels = ("--labels", line.folder / "one.csv", "--labels", line.write(again, "again.jsonl"))
        return line.run(CORPUS, "--quick", *labels, "--signals", line.folder / "signals")

    def test_the_first_sample_has_both_answers_and_stands_for_every_pair(self, unlabelled):
        out, pairs, rows = unlabelled
        assert "0 dropped" in out
        assert "no labels yet" in out
        assert "Next: label 200 pairs" in out
        assert 40 < sum(is_true(row["a_doc_id"], row["b_doc_id"]) for row in rows) < 160
        assert sum(float(row["weight"]) for row in rows) == pytest.approx(pairs)

    def test_the_remembered_definition_merges_unlabelled_copies_and_nothing_else(self, built):
        merges = built.rows("from merge_log where level = 'document'")
        assert all(is_true(row["dropped_id"], row["canonical_id"]) for row in merges)
        assert len(merges) >= 76
        assert len(merges) > built.value("select duplicates from score_card")
        [card] = built.rows("from calibration_card")
        assert (card["definition"], card["score_name"], card["false_merge_rate"]) == ("same_story", "learned", 0)
        assert card["false_merge_low"] == 0 < card["false_merge_high"] < 0.1
        assert "the same piece" in card["labelling_rule"]

    def test_a_score_is_the_sum_of_what_its_signals_added(self, built):
        sums = built.rows("""
            select any_value(score) as score, sum(contribution)::double as odds, list(signal) as signals
            from signal_contributions inner join document_decisions using (a_doc_id, b_doc_id)
            where basis = 'score'
            group by a_doc_id, b_doc_id
        """)
        assert [row["score"] for row in sums] == pytest.approx(
            [1 / (1 + math.exp(-row["odds"])) for row in sums], abs=1e-5
        )
        assert {"intercept", "gram_cosine", "page_gap"} <= set(sums[0]["signals"])
        assert built.value("select max(weight) from score_weights where signal = 'page_gap'") < 0

    def test_explain_shows_what_each_signal_added(self, built, neardup):
        [row] = built.rows("from merge_explanations where level = 'document' and len(signals) > 0 limit 1")
        odds = sum(each["contribution"] for each in row["signals"])
        assert row["score"] == pytest.approx(1 / (1 + math.exp(-odds)), abs=1e-3)
        largest = "{contribution:+.2f} {signal}".format(**row["signals"][0])
        for ids in ([row["dropped_id"]], [row["canonical_id"], row["dropped_id"]]):
            assert largest in neardup("explain", *ids, "-w", built.root).out

    def test_the_next_sample_offers_no_pair_again(self, built):
        assert built.value("select count(*) from label_sample") > 0
        assert built.rows("from label_sample semi join labelled_pairs using (pair_key)") == []

    def test_a_second_labeller_is_compared_in_the_bands_of_the_score(self, built):
        bands = built.rows("from band_disagreements order by band_lower")
        assert all(row["is_whole"] and row["band_lower"] is not None for row in bands)
        assert [sum(row[name] for row in bands) for name in ("labelled_twice", "disagreements")] == [20, 0]

    def test_check_applies_the_same_score(self, built):
        with Checker(built.root) as checker:
            copy = checker.check({"doc_id": "copy", "text": scanned(story(85)), "pages": 85})
            other = checker.check({"doc_id": "other", "text": story(200), "pages": 200})
            later = checker.check({"doc_id": "later", "text": scanned(story(200)), "pages": 200})
        assert (copy.verdict, copy.keeper_id, other.verdict) == ("duplicate", "85/a", "new")
        assert (later.verdict, later.keeper_id) == ("duplicate", "other")
