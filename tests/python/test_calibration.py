"""From no labels to a threshold, as a user gets there."""

import json
import shutil

from compiled import Models
from pipeline import CHECKOUT
from sheets import read, write

DEMO = CHECKOUT / "examples/demo"
CORPUS = [json.loads(line) for line in (DEMO / "corpus.jsonl").read_text().splitlines()]
TOPICS = {row["doc_id"]: row["topic_key"] for row in CORPUS}


def answered(rows):
    return [
        row | {"labeller": "test", "is_duplicate": "Y" if TOPICS[row["a_doc_id"]] == TOPICS[row["b_doc_id"]] else "no"}
        for row in rows
    ]


def texts(rows):
    return {frozenset([row["a_text"], row["b_text"]]) for row in rows}


def test_the_demo_calibrates_itself_and_loses_nothing(demo):
    [card] = demo.rows("from calibration_card")
    assert (card["origin"], card["kappa"] >= 0.7) == ("labels", True)
    assert all("model-labelled" in name for name in card["labellers"])
    assert {TOPICS[doc_id] for doc_id in demo.kept()} == set(TOPICS.values())
    assert demo.value("select count(*) from merge_log where level = 'document' and rung = 'semantic'") >= 20
    # A running line may say anything, so one question holds the printouts. test_guides.py answers it.
    header = 'only one side has "Kelvara Systems - Staff Handbook"'
    unexcused = "select distinct exact_cause from judged_differences where a_chunk like 'pdf-export/%#whole'"
    assert demo.column(f"{unexcused} and b_chunk like 'wiki/%' and excuse is null") == [header]
    assert demo.value("select pairs from held_causes where cause = ?", header) == len(demo.kept("pdf-export/")) == 5
    assert set(demo.column("select band_lower from bands")) <= set(demo.column("select band_lower from pair_strata"))
    [effect] = demo.rows("from rule_effects where rule = 'small_edit'")
    assert effect["false_merge_rate_without"] > effect["false_merge_rate_with"]


def band_pairs(built, condition):
    """The texts of the pairs that a threshold decides."""
    return built.rows(
        "select a.text as a_text, b.text as b_text from pair_strata inner join chunks as a on a_chunk = a.chunk_id "
        f"inner join chunks as b on b_chunk = b.chunk_id where stratum_kind = 'band' and {condition} order by all"
    )


def test_a_first_sample_is_said_to_take_what_it_takes(demo):
    """The demo's pairs, as they stand before anyone has labelled them."""
    models = Models(demo)
    models.copy("pair_strata", "passages", "search_floor", "search_recall", "score_card")
    models.build("score_bands", "thresholds", "band_stats", "cutoff_tradeoffs")
    sample = models.build("label_sample")
    [card] = models.build("calibration_card")
    bearing = sum(row["stratum_name"].startswith("band") for row in sample)
    assert 29 <= bearing < card["labels_needed"] == len(sample)
    assert f"no labels yet. The next sample has {len(sample)} pairs, of which {bearing} bear" in card["explanation"]
    assert "could give one" in card["explanation"]

    models.connection.execute("update bands set sample_size = 3")
    models.build("label_sample")
    assert "this sample and at least one more" in models.build("calibration_card")[0]["explanation"]


def test_from_too_few_labels_to_a_threshold(neardup, demo):
    shutil.copytree(demo.root / "cache/vectors", neardup.root / "cache/vectors")
    bands = neardup.folder / "bands.csv"
    bands.write_text("band_lower,sample_size\n0.75,3\n0.90,10\n")
    options = ["--set", f"bands={bands}"]

    close = texts(band_pairs(demo, "score >= 0.9"))
    first = answered([row for row in read(DEMO / "labels-1.csv") if texts([row]) <= close][:10])
    foreign = [{"a_text": f"Cat {n}.", "b_text": f"The cat {n}.", "is_duplicate": "yes"} for n in range(30)]
    files = [write(neardup.folder / f"{name}.csv", rows) for name, rows in (("first", first), ("foreign", foreign))]
    built = neardup.run(CORPUS, *options, "--labels", files[0], "--labels", files[1])
    for said in ("one labeller", "Stored 40 new labels", "with no weights: 30"):
        assert said in built.out
    assert "40 pairs: 30 for nothing, since the texts are not in this corpus; 10 for the threshold" in built.out
    assert built.rows("from label_scores where score is null") == []
    assert built.rows("from merge_log where rung = 'semantic'") == []

    sampled = neardup("sample", "--to", neardup.folder / "second.csv")
    second = read(neardup.folder / "second.csv")
    assert {(row["labeller"], row["is_duplicate"]) for row in second} == {("", "")}
    assert texts(first).isdisjoint(texts(second))
    bearing = len(texts(second) & texts(band_pairs(built, "true")))
    assert f"has {len(second)} pairs, of which {bearing} bear on the threshold. Labelling all of it" in built.out
    assert f"Of these, {bearing} bear on the threshold" in sampled.out
    assert built.rows("select labelled, all_labelled, labels_needed from calibration_card") == [
        {"labelled": 10, "all_labelled": 40, "labels_needed": len(second)}
    ]

    # Overrides and labels follow the texts, whatever their ids and the chunker.
    [refused, *_] = band_pairs(built, "score >= 0.9 and pair_key in (select pair_key from label_scores)")
    [approved, *_] = built.rows(
        "select a.text as a_text, b.text as b_text from verdicts inner join chunks as a on a_chunk = a.chunk_id "
        "inner join chunks as b on b_chunk = b.chunk_id where rule = 'negation_differs' order by all"
    )
    overrides = write(
        neardup.folder / "overrides.csv", [refused | {"verdict": "never"}, approved | {"verdict": "always"}]
    )
    second = answered(row for row in second if texts([row]) != texts([approved]))
    renamed = [row | {"doc_id": f"moved/{row['doc_id']}"} for row in CORPUS]
    labels = write(neardup.folder / "second.csv", second)
    options += ["--set", f"overrides={overrides}", "--set", "chunk_tokens=200"]
    built = neardup.run(renamed, *options, "--labels", labels)
    assert built.value("select count(*) from label_scores where not is_from_corpus") == len(foreign)
    assert built.value("select merge_threshold from calibration_card") == 0.9
    assert built.value("select count(*) from answers where kind = 'label'") == 40 + len(second)
    assert built.value("select count(*) from merge_log where rung = 'semantic'") >= 20
    for reason, pair in (("marked never", refused), ("approved", approved)):
        assert texts([pair]) == texts(
            built.rows(
                "select a.text as a_text, b.text as b_text from pair_decisions "
                "inner join chunks as a on a_chunk = a.chunk_id inner join chunks as b on b_chunk = b.chunk_id "
                "where starts_with(reason, ?)",
                reason,
            )
        )
    # The overrides enter no rate.
    banded = texts(band_pairs(built, "true"))
    in_bands = [row for row in first + second if texts([row]) <= banded]
    assert built.rows("select sum(labelled)::int as labelled, sum(duplicates)::int as duplicates from band_stats") == [
        {"labelled": len(in_bands), "duplicates": sum(row["is_duplicate"] == "Y" for row in in_bands)}
    ]

    compared = neardup("compare", "all-MiniLM-L6-v2")
    [row] = compared.rows("from model_comparison")
    assert row["random_pair_mean"] < 0.5 < row["merge_threshold"] < row["duplicate_median"]
    assert f"{row['duplicate_median']:.3f}" in compared.out


def test_labels_judge_a_pinned_threshold(demo):
    models = Models(demo)
    models.copy("thresholds", "score_card", "search_floor", "pair_strata", "label_scores")
    rates = []
    for pinned in (0.75, 0.9):
        models.connection.execute("update settings set threshold = ?", [pinned])
        rates.append(models.build("calibration_card")[0]["pinned_audit"]["false_merge_rate"])
    assert rates[0] > demo.value("select merge_tolerance from settings") > rates[1]


def test_a_bad_labels_file_names_its_row(neardup):
    labels = write(neardup.folder / "labels.csv", [{"a_text": "a", "b_text": "b", "is_duplicate": "perhaps not"}])
    assert "row 2" in neardup.run(CORPUS, "--quick", "--labels", labels, status=2).err
