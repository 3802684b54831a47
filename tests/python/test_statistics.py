"""The SQL statistics against known truth and against scikit-learn."""

import numpy as np
import pyarrow as pa
import pytest
from sklearn.metrics import cohen_kappa_score

from compiled import Models

EDGES = np.array([0.75, 0.80, 0.85, 0.90, 0.92, 0.94, 0.96, 0.98])
DRAWS, PAIRS = 100, 8000


@pytest.fixture
def models(demo):
    return Models(demo)


def band_of(scores):
    return np.searchsorted(EDGES, scores, side="right") - 1


@pytest.mark.parametrize("noise", [0, 0.015], ids=["the same model", "a second model"])
def test_intervals_cover_the_truth(models, noise):
    random = np.random.default_rng(7)
    first_scores = 0.75 + 0.25 * random.beta(1, 1.6, PAIRS)
    is_duplicate = random.random(PAIRS) < 1 / (1 + np.exp(-(first_scores - 0.91) * 55))
    drawn_from, band = band_of(first_scores), band_of(np.clip(first_scores + random.normal(0, noise, PAIRS), 0.75, 1))
    families = {"a_family": "all", "b_family": "all", "stratum_kind": "band", "level": "chunk"}

    def table(size, **columns):
        return pa.table({name: [value] * size if np.isscalar(value) else value for name, value in columns.items()})

    keys, scores = np.arange(PAIRS).astype(str), EDGES[band]
    models.fill(
        "pair_strata", table(PAIRS, pair_key=keys, score=scores, is_candidate=True, is_eligible=True, **families)
    )
    covered = []
    for _ in range(DRAWS):
        sample = np.concatenate(
            [random.choice(np.flatnonzero(drawn_from == each), 25, replace=False) for each in range(8)]
        )
        labels = {"is_duplicate": is_duplicate[sample], "weight": np.bincount(drawn_from)[drawn_from[sample]] / 25}
        models.fill(
            "label_scores",
            table(200, pair_key=keys[sample], is_counted=True, design="one", **labels, **families),
        )
        rows = models.build("score_bands", "band_stats", "cutoff_tradeoffs")
        covered.append([])
        for number, row in enumerate(rows):
            above = band >= number
            truths = {"merge": 1 - is_duplicate[above].mean(), "miss": is_duplicate[~above].sum() / is_duplicate.sum()}
            covered[-1] += [
                row[f"false_{rate}_low"] is not None and row[f"false_{rate}_low"] <= truth <= row[f"false_{rate}_high"]
                for rate, truth in truths.items()
            ]
    assert np.mean(covered, axis=0).min() >= 0.9


def test_none_of_25_is_not_zero(models):
    pairs = [{"pair_key": str(number), "level": "chunk", "score": 0.99} for number in range(1000)]
    models.fill(
        "pair_strata", pa.Table.from_pylist([pair | {"is_candidate": True, "is_eligible": True} for pair in pairs])
    )
    label = {"is_counted": True, "is_duplicate": True, "weight": 40.0, "design": "one"}
    models.fill("label_scores", pa.Table.from_pylist([pair | label for pair in pairs[:25]]))
    top = models.build("score_bands", "band_stats", "cutoff_tradeoffs")[-1]
    assert (top["false_merge_rate"], round(top["false_merge_high"], 3)) == (0, 0.137)
    corpus = next(row for row in models.build("thresholds") if row["level"] == "chunk")
    assert (corpus["merge_threshold"], corpus["more_labels"]) == (None, 4)


def votes(round=1, is_adjudication=False, **answers):
    return pa.Table.from_pylist(
        [
            {
                "kind": "label",
                "pair_key": str(pair),
                "labeller": name,
                "verdict": "duplicate" if answer else "distinct",
                "sequence": 1000 * round + pair,
                "round": round,
                "is_adjudication": is_adjudication,
            }
            for name, given in answers.items()
            for pair, answer in enumerate(given)
        ]
    )


def test_kappa_equals_scikit_learns(models):
    random = np.random.default_rng(3)
    truth = random.random(80) < 0.3
    answers = {name: truth ^ (random.random(80) < slips) for name, slips in {"a": 0.05, "b": 0.1, "c": 0.3}.items()}
    models.fill("answers", votes(**answers))
    rows = models.build("labeller_agreement")
    assert len(rows) == 3
    for row in rows:
        assert row["kappa"] == pytest.approx(cohen_kappa_score(answers[row["a_labeller"]], answers[row["b_labeller"]]))


def test_an_undefined_kappa_is_said_to_be(models):
    models.fill("answers", votes(a=[True] * 5, b=[True] * 5))
    [row] = models.build("labeller_agreement")
    assert (row["kappa"], row["raw_agreement"], "undefined" in row["note"]) == (None, 1, True)


def test_a_third_label_settles_a_disagreement(models):
    models.fill("answers", votes(a=[True, True], b=[False, False], c=[True]))
    assert {row["pair_key"]: row["consensus"] for row in models.build("labelled_pairs")} == {
        "0": "duplicate",
        "1": "disputed",
    }


def test_an_adjudication_decides_the_pair_and_leaves_kappa_alone(models):
    given = votes(a=[True, False] * 6, b=[False, False] * 3 + [True, False] * 3)
    models.fill("answers", given)
    before = models.build("labeller_agreement")
    models.fill("answers", pa.concat_tables([given, votes(is_adjudication=True, b=[True])]))
    assert models.build("labeller_agreement") == before
    assert {row["pair_key"]: row["consensus"] for row in models.build("labelled_pairs")}["0"] == "duplicate"


@pytest.mark.parametrize(("later_pairs", "tested"), [(9, (1, "a", "b")), (10, (2, "a", "b"))])
def test_only_the_latest_round_with_enough_shared_pairs_is_tested_and_never_an_adjudicator(models, later_pairs, tested):
    first = votes(a=[True] * 12 + [False] * 12, b=[False] * 24, c=[True] * 14)
    later = votes(round=2, a=([True, False] * 5)[:later_pairs], b=[True, False] * 5)
    models.fill("answers", pa.concat_tables([first, later]))
    rows = models.build("labeller_agreement")
    assert [(row["round"], row["a_labeller"], row["b_labeller"]) for row in rows if row["is_tested"]] == [tested]


def test_the_rounds_of_a_stratum_share_its_population(models):
    rounds = [{"weight": 50.0}] * 2 + [{"weight": 20.0}] * 3
    shared = {"kind": "label", "labeller": "a", "verdict": "duplicate", "stratum": "s1-a", "population": 100}
    rows = [row | shared | {"pair_key": str(number), "sequence": number} for number, row in enumerate(rounds)]
    models.fill("answers", pa.Table.from_pylist(rows))
    assert [row["weight"] for row in models.build("labelled_pairs")] == [20] * 5
