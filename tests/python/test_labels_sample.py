import csv

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from neardup_udfs.common.errors import InputError
from neardup_udfs.labels import import_labels, pair_key, write_sample
from neardup_udfs.labels.formula_guard import guard, unguard
from sittings import answers_in, logged

ROW = {"a_doc_id": "007", "b_doc_id": "=A1", "a_text": "=1+1", "b_text": "- a list\n- of two"}
ROW |= {"weight": 1.125, "stratum": "s3fa9c1", "population": 9}

awkward = st.text("'=+-@ \t\r\n\",;a1", max_size=6)
texts = st.builds(str.__add__, awkward, st.text(st.characters(exclude_categories=["Cs", "Cc"]), max_size=20))
rows = st.fixed_dictionaries(
    {
        "a_doc_id": st.sampled_from(["007", "1e5", "NA", "-1", "'quoted'", "@home", None]),
        "b_doc_id": st.just("b"),
        "a_text": texts.filter(str.strip),
        "b_text": texts.filter(str.strip),
        "weight": st.floats(1, 1e7) | st.sampled_from([1.125, 58.0]),
        "stratum": st.just("s3fa9c1"),
        "population": st.integers(1, 10**9),
    }
)


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def fill_in(path, answer="yes", delimiter=",", keeps_guard=True):
    header, *table = read(path)
    table = [[cell if keeps_guard else cell.removeprefix("'") for cell in row[:-2]] for row in table]
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([header, *([*row, "first", answer] for row in table)])


def test_the_file_has_a_bom_no_score_and_no_formula(tmp_path):
    path = tmp_path / "new" / "sample.csv"
    write_sample([ROW | {"score": 0.93}], path, answers_in(tmp_path))
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    assert read(path) == [
        [*ROW, "labeller", "is_duplicate"],
        ["007", "'=A1", "'=1+1", "'- a list\n- of two", "1.125", "s3fa9c1", "9", "", ""],
    ]


@seed(0)
@settings(max_examples=200, deadline=None, database=None)
@given(awkward)
def test_the_guard_is_undone_whether_or_not_it_was_kept(text):
    assert not guard(text).lstrip().startswith(tuple("=+-@"))
    assert unguard(guard(text)) == unguard(guard(text).removeprefix("'")) == text


@seed(0)
@settings(max_examples=40, deadline=None, database=None)
@given(
    sample=st.lists(rows, min_size=1, max_size=4, unique_by=lambda row: pair_key(row["a_text"], row["b_text"])),
    delimiter=st.sampled_from(",;\t"),
    keeps_guard=st.booleans(),
)
def test_a_sample_reaches_the_store_unchanged(tmp_path_factory, sample, delimiter, keeps_guard):
    folder = tmp_path_factory.mktemp("round_trip")
    write_sample(sample, folder / "sample.csv", answers_in(folder))
    fill_in(folder / "sample.csv", "Y", delimiter, keeps_guard)
    import_labels([folder / "sample.csv"], answers_in(folder))
    records = logged(folder, "label")
    assert [{name: record[name] for name in ROW} for record in records] == sample


def test_answers_are_not_overwritten_until_they_are_stored(tmp_path):
    path = tmp_path / "sample.csv"
    write_sample([], path, answers_in(tmp_path))
    write_sample([ROW], path, answers_in(tmp_path))
    write_sample([ROW], path, answers_in(tmp_path))
    for answer in ("yes", "no"):
        fill_in(path, answer)
        with pytest.raises(InputError, match=r"row 2.*neardup run --labels"):
            write_sample([ROW], path, answers_in(tmp_path))
        assert read(path)[1][-1] == answer
        import_labels([path], answers_in(tmp_path))
    write_sample([ROW], path, answers_in(tmp_path))
    assert read(path)[1][-1] == ""


@pytest.mark.parametrize("content", ["doc_id,text\n1,a corpus\n", "a_text,b_text,is_duplicate\na,b,yse\n"])
def test_a_file_that_cannot_be_imported_is_not_overwritten(tmp_path, content):
    (tmp_path / "mine.csv").write_text(content)
    with pytest.raises(InputError, match="Choose another file"):
        write_sample([ROW], tmp_path / "mine.csv", answers_in(tmp_path))
    assert (tmp_path / "mine.csv").read_text() == content


def test_csv_is_not_written_under_the_name_of_another_format(tmp_path):
    with pytest.raises(InputError, match=r"ends in \.csv"):
        write_sample([ROW], tmp_path / "sample.xlsx", answers_in(tmp_path))
