"""Rows are judged by all that they say, field by field, and the right copy stays."""

import csv
import json
import re
import shutil
import textwrap
from collections import Counter
from pathlib import Path

import openpyxl
import pytest
from openpyxl.styles import Font

from neardup import Checker
from neardup.explain.diffs import blocks
from neardup_udfs.common import fields
from neardup_udfs.search.records import serial_fields
from neardup_udfs.search.spellings import relation
from pipeline import CommandLine
from sheets import write
from writing import prose

CASES = Path(__file__).with_name("cases")
EXPECTED = json.loads((CASES / "rows/expected.json").read_text())
KEPT_BY_ID = "select canonical_id from dropped where level = 'document' and dropped_id = ?"

RELATIONS = {
    "equal": [
        *[("Gómez-Caro, A.", "gomez caro a"), ("106-11", "106–111"), ("99.0", "99"), ("R & D", "R and D")],
        ("https://doi.org/10.1000/ABC", "10.1000/abc"),
    ],
    "abbreviated": [("J Surg Res", "Journal of Surgical Research"), ("Imazio, M.", "Imazio, Massimo")],
    "qualified": [("Obesity", "Obesity (Silver Spring)"), ("Circ Res", "Circulation Research. Conference: Basic")],
    "different": [
        *[("5", "-5"), ("1.5", "15"), ("C", "C++"), ("5 mW", "5 MW"), ("8 Mb", "8 MB"), ("Co", "CO"), ("+", "-")],
        *[
            ("Part I.", "Part III."),
            ("Model S", "Model Slim"),
            ("x = y", "x != y"),
            ("a*b", "a/b"),
            ("?", "!"),
            ("A", "A-"),
        ],
        *[("open", "not open"), ("logged in", "logged on"), ("blue", "dark blue"), ("cats chase", "chase cats")],
    ],
}


@pytest.mark.parametrize("expected", RELATIONS)
def test_two_values_are_related_by_their_spelling(expected):
    pairs = RELATIONS[expected]
    assert {pair: (relation(*pair), relation(*pair[::-1])) for pair in pairs} == dict.fromkeys(pairs, (expected,) * 2)


def test_only_a_field_that_counts_many_rows_is_serial():
    rows = [{"row": str(number), "code": str(number * 97), "year": str(number // 2)} for number in range(100)]
    assert (serial_fields(rows), serial_fields(rows[:20])) == ({"row"}, set())


def test_records_are_shown_field_by_field():
    a, b = fields.join([("name", "Old Inn"), ("city", "Ely")]), fields.join([("name", "New Inn"), ("phone", "12")])
    shown = [[[piece for piece in block[side] if piece[0]] for side in "ab"] for block in blocks(a, b)]
    name, rest = ("name", "field"), (" Inn", "same")
    assert shown == [
        [[name, ("Old", "changed"), rest], [name, ("New", "changed"), rest]],
        [[("city", "field"), ("Ely", "changed")], [("city", "field")]],
        [[("phone", "field")], [("phone", "field"), ("12", "changed")]],
    ]


def manual(version, changed):
    """One page, whose versions differ in their wrapping."""
    return {"doc_id": version, "text": textwrap.fill(prose(version[-4:], 60), 60 + 10 * changed), "scope": "own"}


TABLES = {"no-text.jsonl": 4, "placeholder.jsonl": 4, "unquoted.tsv": 4}
OWN = [
    *(manual(f"v{version}/a.md", changed) for version, changed in (("1.9", 1), ("2.9", 2), ("2.10", 3))),
    *(manual(f"v{version}/b.md", 1) for version in ("1.9", "2.10")),
    {"doc_id": "bare", "text": prose("filled"), "scope": "own", "url": "https://example.org/1", "cluster": "a"},
    {"doc_id": "filled", "text": prose("filled"), "scope": "own", "journal": "J Nutr", "cluster": "b"},
    {"doc_id": "spelt", "text": prose("filled"), "scope": "own", "journal": "Journal of Nutrition"},
    {"doc_id": "a refund", "text": prose("order"), "scope": "own", "state": "paid (refunded)"},
    {"doc_id": "a sale", "text": prose("order"), "scope": "own", "state": "paid"},
]


class TestGuessedText:
    """Each file of `cases` that needs no options has a scope of its own in one corpus."""

    @pytest.fixture(scope="class")
    @classmethod
    def line(cls, tmp_path_factory):
        line = CommandLine(tmp_path_factory.mktemp("guessed"))
        corpus = line.folder / "corpus"
        shutil.copytree(CASES / "tables/partitioned", corpus)
        rows = [CASES / "rows" / name for name, case in EXPECTED.items() if not case["arguments"]]
        for path in [*rows, *(CASES / "tables" / name for name in TABLES)]:
            target = corpus / f"scope={path.name}" / path.name
            target.parent.mkdir()
            (shutil.copytree if path.is_dir() else shutil.copy)(path, target)
            if path.suffix in (".csv", ".tsv", ".jsonl"):
                target.write_text(re.sub(r"\br(\d)\b", rf"{path.stem}-\1", path.read_text()))
        nested = (CASES / "tables/nested.jsonl").read_text()
        (corpus / "nested.jsonl").write_text(nested.replace('"scope": "', '"scope": "nested '))
        line.write(OWN, "corpus/own.jsonl")
        book = openpyxl.Workbook()
        for row in [("scope", "text"), *[("struck", prose("struck"))] * 3]:
            book.active.append(row)
        book.active["B2"].font = Font(strike=True)
        book.save(corpus / "struck.xlsx")
        return line

    @staticmethod
    def run(line, *options):
        built = line("run", line.folder / "corpus", "--quick", *options)
        assert built.status == 0, built.err
        return built, Counter(built.column("select scope from documents semi join kept_documents using (doc_id)"))

    @pytest.fixture(scope="class")
    @classmethod
    def first(cls, line):
        return cls.run(line)

    def test_every_case_keeps_what_it_should(self, first):
        expected = {name: case["kept"] for name, case in EXPECTED.items() if not case["arguments"]} | TABLES
        in_two_scopes = (expected.pop("merged-scope.xlsx") + 2) // 2
        expected |= {"acorn": in_two_scopes, "bramble": in_two_scopes, "nested acorn": 1, "nested bramble": 1, "own": 5}
        assert first[1] == expected | {"struck": 2}
        assert re.search(r"Compared .*'question'.* Not compared: .*'cluster'", first[0].out)

    def test_the_chunks_of_held_rows_stay(self, first):
        assert first[0].value("select count(distinct question) from kept_chunks") == 3

    def test_the_newest_text_of_a_page_stays_and_identical_copies_keep_their_keeper(self, first):
        reasons = "select dropped_id, canonical_id, keeper_reason from merge_explanations where level = 'document'"
        found = {row["dropped_id"]: (row["canonical_id"], row["keeper_reason"]) for row in first[0].rows(reasons)}
        assert found["v1.9/a.md"] == found["v2.9/a.md"] == ("v2.10/a.md", "it is the newer version")
        assert found["v2.10/b.md"][0] == "v1.9/b.md"
        assert found["bare"] == found["filled"] == ("spelt", "it is the fuller record")

    def test_check_holds_a_row_for_its_column(self, first):
        with (CASES / "rows/answers.csv").open() as file:
            row = list(csv.DictReader(file))[1] | {"scope": "answers.csv"}
        row["text"] = row.pop("body")
        with Checker(first[0].root) as checker:
            same, other = checker.check(row), checker.check(row | {"question": "Who locks up?"})
        assert (same.verdict, other.verdict) == ("duplicate", "review")
        assert 'the column "question" differs' in other.reason

    def test_one_answer_settles_a_column_and_keep_outranks_the_standing_keeper(self, line, first):
        assert line("review", "--to", line.folder / "held.csv").status == 0
        with (line.folder / "held.csv").open(encoding="utf-8-sig") as file:
            [asked] = [row for row in csv.DictReader(file) if row["level"] == "cause" and "question" in row["cause"]]
        assert "Where can I find out" in asked["a_shown"]
        assert line("review", "--from", write(line.folder / "given.csv", [asked | {"is_duplicate": "yes"}])).status == 0
        built, kept = self.run(line, "--keep", "oldest")
        assert kept == {**first[1], "answers.csv": 1}
        assert built.value(KEPT_BY_ID, "v2.10/a.md") == "v1.9/a.md"


def test_named_columns_are_fields_and_differences_name_them(neardup):
    files = [CASES / "rows" / name for name in ("two-columns.jsonl", "tickets.csv")]
    dated = [
        {
            "doc_id": f"edit {day}",
            "prompt": prose("asked"),
            "response": prose("told", 200),
            "created_at": f"2025-01-0{day}",
        }
        for day in (1, 2)
    ]
    edited = dated[0] | {"doc_id": "other", "response": dated[0]["response"] + " It costs 12 pounds."}
    arguments = [*EXPECTED["two-columns.jsonl"]["arguments"], "--text-column", "Description", "--keep", "newest"]
    built = neardup("run", *files, neardup.write([*dated, edited]), "--quick", *arguments)
    assert built.status == 0, built.err
    [kept] = built.rows("select count(prompt) - 2 as pairs, count(Description) as tickets from kept_documents")
    assert list(kept.values()) == [EXPECTED[path.name]["kept"] for path in files]
    assert built.value(KEPT_BY_ID, "edit 1") == "edit 2"
    sides = "select field from differences where contains(a_text || b_text, '12 pounds') group by all"
    assert built.column(sides) == ["response"]
    explained = neardup("explain", "edit 2", "other").out
    assert "in the field response" in " ".join(explained.split())
    assert "\n  prompt: " in explained


FIELDS = ("title", "author", "year", "journal", "pages", "size")
# Each is the changes to a paper of its own, for each of its rows, and then how many rows stay.
PAPERS = {
    "spelling": ([{}, {"author": "Marsh, T. and Okafor, B.", "journal": "J Tidal Res", "pages": "106-11"}], 1),
    "missing": ([{"journal": None, "note": "read"}, {}], 1),
    "remark": ([{}, {"journal": "Journal of Tidal Research (London)"}], 1),
    "year": ([{}, {"year": "2016"}], 2),
    "pages": ([{}, {"pages": "112-118"}], 2),
    "erratum": ([{}, {"title": "Erratum: {}"}], 2),
    "little": ([{}, {"author": None, "journal": None, "pages": None}], 2),
    "variant": ([{"size": "M"}, {"size": "M (Tall)"}], 2),
    "addition": ([{"size": "fits most heads"}, {"size": "fits most small heads"}], 2),
    "either": ([{}, {"size": "small"}, {"size": "large"}], 3),
}


class TestSameThing:
    @classmethod
    def paper(cls, name, changes):
        title, number = prose(name, 9), list(PAPERS).index(name)
        row = {"title": "{}", "author": "Marsh, Tess and Okafor, Ben", "year": "2015", "pages": "106-111"}
        row |= {"journal": "Journal of Tidal Research"} | changes
        pages, author = (
            row["pages"] and re.sub(r"\b1(?=\d\d)", str(number + 1), row["pages"]),
            row["author"] and f"{row['author']} and {name}",
        )
        return row | {"title": row["title"].format(title), "pages": pages, "author": author}

    @pytest.fixture(scope="class")
    @classmethod
    def built(cls, tmp_path_factory):
        rows = [
            {"doc_id": f"{name}/{number}", **cls.paper(name, changes)}
            for name, (all_changes, _) in PAPERS.items()
            for number, changes in enumerate(all_changes)
        ]
        options = [f"--text-column={name}" for name in FIELDS]
        return CommandLine(tmp_path_factory.mktemp("papers")).run(rows, "--quick", "--definition=same_thing", *options)

    def test_records_merge_if_enough_fields_agree_and_none_conflicts(self, built):
        assert {name: len(built.kept(name)) for name in PAPERS} == {name: case[1] for name, case in PAPERS.items()}

    def test_the_fullest_record_says_where_each_value_is_from(self, built):
        [row] = built.rows("select * from fullest_records where starts_with(doc_id, 'missing')")
        assert (row["doc_id"], row["note"], row["size"]) == ("missing/1", "read", None)
        sources = json.loads(row["sources"])
        assert (sources["note"], sources["journal"], sources["size"]) == ("missing/0", "missing/1", None)
        assert built.value("select count(*) from fullest_records") == len(built.kept())

    def test_the_prior_puts_a_likely_copy_before_a_stranger(self, built):
        near = built.value("select prior from pair_signals where a_doc_id = 'year/0' and b_doc_id = 'year/1'")
        assert near > built.value("select max(prior) from pair_signals where a_doc_id[:3] != b_doc_id[:3]")

    def test_check_compares_fields(self, built):
        paper = self.paper("year", {"author": "MARSH, T. & OKAFOR, B."})
        with Checker(built.root) as checker:
            same, other = checker.check(paper), checker.check(paper | {"year": "1999"})
        assert (same.verdict, same.keeper_id) == ("duplicate", "year/0")
        assert other.verdict != "duplicate"
