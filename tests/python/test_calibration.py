"""From no labels to a threshold, as a user gets there."""

import csv
import json
import shutil

import pytest

from pipeline import CHECKOUT, CommandLine
from writing import LEAVE, LEAVE_REWRITTEN, documents, prose

DEMO = CHECKOUT / "examples/demo"
CORPUS = [json.loads(line) for line in (DEMO / "corpus.jsonl").read_text().splitlines()]
TOPICS = {row["doc_id"]: row["topic_key"] for row in CORPUS}


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return path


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
    assert demo.kept("pdf-export/") == set()
    assert set(demo.column("select band_lower from bands")) <= set(demo.column("select band_lower from pair_strata"))
    [effect] = demo.rows("from rule_effects where rule = 'small_edit'")
    assert effect["false_merge_rate_without"] > effect["false_merge_rate_with"]


class TestRounds:
    @pytest.fixture(scope="class")
    @classmethod
    def line(cls, demo, tmp_path_factory):
        line = CommandLine(tmp_path_factory.mktemp("rounds"))
        shutil.copytree(demo.root / "cache/vectors", line.root / "cache/vectors")
        return line

    @staticmethod
    def sample(line, name):
        assert line("sample", "--to", line.folder / name).status == 0
        return read(line.folder / name)

    def test_two_rounds_give_a_threshold(self, line):
        bands = line.folder / "bands.csv"
        bands.write_text("band_lower,sample_size\n0.75,3\n0.90,10\n")
        options = ["--set", f"bands={bands}"]
        built = line.run(CORPUS, *options)
        assert "no labels yet" in built.out
        first = self.sample(line, "first.csv")
        assert {(row["labeller"], row["is_duplicate"]) for row in first} == {("", "")}

        built = line.run(CORPUS, *options, "--labels", write(line.folder / "first.csv", answered(first)))
        assert "About 19 more labels in its bands could settle it" in built.out
        assert "one labeller" in built.out
        assert f"Stored {len(first)} new labels" in built.out
        assert built.rows("from merge_log where rung = 'semantic'") == []

        second = self.sample(line, "second.csv")
        assert texts(first).isdisjoint(texts(second))
        built = line.run(CORPUS, *options, "--labels", write(line.folder / "second.csv", answered(second)))
        assert built.value("select merge_threshold from thresholds where family is null") == 0.9
        assert built.value("select count(*) from stored_labels") == len(first) + len(second)
        assert built.value("select count(*) from merge_log where rung = 'semantic'") >= 20

    def test_compare_scores_the_labels_again(self, line):
        compared = line("compare", "all-MiniLM-L6-v2")
        [row] = compared.rows("from model_comparison")
        assert row["random_pair_mean"] < 0.5 < row["merge_threshold"] < row["duplicate_median"]
        assert f"{row['duplicate_median']:.3f}" in compared.out

    def test_overrides_follow_the_text_and_leave_the_rates_alone(self, line):
        before = line("report")
        rates = before.rows("from stratum_stats order by all")
        pair = "select a.text as a_text, b.text as b_text from {} inner join chunks as a on a_chunk = a.chunk_id "
        pair += "inner join chunks as b on b_chunk = b.chunk_id where {} order by all limit 1"
        [merged] = before.rows(pair.format("pair_decisions", "decision = 'merge' and rung = 'semantic'"))
        [waiting] = before.rows(
            pair.format(
                "pair_decisions",
                "decision in ('review', 'distinct') and decided_by = 'threshold' or reason like 'negation%'",
            )
        )
        overrides = write(
            line.folder / "overrides.csv", [merged | {"verdict": "never"}, waiting | {"verdict": "always"}]
        )

        renamed = [row | {"doc_id": f"moved/{row['doc_id']}"} for row in CORPUS]
        built = line.run(renamed, "--set", f"bands={line.folder / 'bands.csv'}", "--set", f"overrides={overrides}")
        assert texts(built.rows(pair.format("pair_decisions", "reason like 'marked never%'"))) == texts([merged])
        assert texts(built.rows(pair.format("pair_decisions", "reason like 'approved%'"))) == texts([waiting])
        assert built.rows("from stratum_stats order by all") == rates

    def test_labels_outlive_the_chunker_and_judge_a_pinned_threshold(self, line):
        failed = line.run(CORPUS, "--threshold", "0.75", "--set", "chunk_tokens=200", status=1)
        assert "threshold_meets_the_tolerance" in failed.err
        assert failed.rows("from label_scores where not is_from_corpus") == []


def test_labels_of_another_corpus_set_no_threshold(neardup, demo):
    shutil.copytree(demo.root / "cache/vectors", neardup.root / "cache/vectors")
    loose = write(neardup.folder / "loose.csv", [{"a_text": "A cat.", "b_text": "A dog.", "is_duplicate": "no"}])
    corpus = documents("doc", [LEAVE, LEAVE_REWRITTEN])
    built = neardup.run(corpus, "--labels", DEMO / "labels-1.csv", "--labels", loose)
    assert "not in this corpus" in built.out
    assert "with no weights: 1" in built.out
    assert built.rows("from label_scores where score is null") == []
    assert (built.value("select merge_threshold from thresholds"), len(built.kept())) == (None, 2)


def test_labels_release_a_kind_of_edit(neardup):
    originals = [prose(number) for number in range(80)]
    corpus = documents("doc", originals + [f"{text} Sent from my phone" for text in originals[:70]])
    corpus += documents("swap", [text.replace(text.split()[12], "otherwise", 1) for text in originals[70:]])
    assert len(neardup.run(corpus, "--quick").kept()) == 160
    neardup("sample", "--to", neardup.folder / "sample.csv")
    rows = read(neardup.folder / "sample.csv")
    verdicts = [row | {"is_duplicate": "phone" in row["a_text"] + row["b_text"]} for row in rows]
    built = neardup.run(corpus, "--quick", "--labels", write(neardup.folder / "sample.csv", verdicts))
    assert (len(rows), len(built.kept("doc/")), len(built.kept("swap/"))) == (40, 80, 10)


def test_a_bad_labels_file_names_its_row(neardup):
    labels = write(neardup.folder / "labels.csv", [{"a_text": "a", "b_text": "b", "is_duplicate": "perhaps not"}])
    assert "row 2" in neardup.run(CORPUS, "--quick", "--labels", labels, status=2).err
