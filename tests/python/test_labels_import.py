from unittest.mock import ANY

import pytest

from neardup_udfs.common.errors import InputError
from neardup_udfs.labels import import_labels, import_overrides, pair_key
from sittings import answers_in, logged

HEADER = "a_text,b_text,is_duplicate\n"


@pytest.fixture
def state(tmp_path):
    return answers_in(tmp_path / "state")


@pytest.fixture
def file(tmp_path):
    def write(content, name="labels.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(content.encode(encoding))
        return tmp_path / name

    return write


def stored(state, field=None, kind="label"):
    records = logged(state.folder, kind)
    return [record[field] for record in records] if field else records


def test_a_bare_label_gets_every_field(file, state):
    notices = import_labels([file(HEADER + "one,two,yes\nthree,four,\n")], state)
    assert stored(state) == [
        {
            "sequence": 1,
            "kind": "label",
            "pair_key": pair_key("one", "two"),
            "a_doc_id": None,
            "b_doc_id": None,
            "a_text": "one",
            "b_text": "two",
            "labeller": "unnamed",
            "verdict": "duplicate",
            "weight": None,
            "stratum": None,
            "population": None,
            "origin": "labels.csv",
            "answered_at": ANY,
            "definition": "same_facts",
            "undoes": None,
            "round": 1,
            "is_adjudication": None,
        }
    ]
    assert any("passed over 1 of 2" in notice for notice in notices)
    assert any("No sampling weight" in notice for notice in notices)


@pytest.mark.parametrize(
    ("verdict", "spellings"),
    [
        ("duplicate", ["yes", " Y ", "1", "1.0", '"1,0"', "TRUE", "WAHR", "VRAI", "Duplicate"]),
        ("distinct", ["no", "N", "0", "0.0", "FALSE", "FALSCH", "FAUX", "distinct"]),
        ("unsure", ["?", "Unsure", "not sure"]),
    ],
)
def test_verdicts_as_people_type_them(file, state, verdict, spellings):
    import_labels([file(HEADER + "".join(f"a{n},b,{word}\n" for n, word in enumerate(spellings)))], state)
    assert stored(state, "verdict") == [verdict] * len(spellings)


def test_a_file_saved_by_a_german_spreadsheet(file, state):
    content = (
        "A_Doc_Id;A_Text;B_Text;Weight;Population;Is_Duplicate\r\n"
        '007;"Größe\r\nändern";zwei;12,5;1.450;WAHR\r\n'
        "008;drei;vier;1,125;1450;FALSCH\r\n"
    )
    import_labels([file(content, encoding="utf-16")], state)
    assert stored(state, "weight") == [12.5, 1.125]
    assert stored(state, "population") == [1450, 1450]
    assert stored(state, "a_doc_id") == ["007", "008"]
    assert stored(state, "pair_key")[0] == pair_key("Größe\nändern", "zwei")


@pytest.mark.parametrize(
    ("cells", "population", "weights"),
    [
        (["1,234.5", "1 234,5", "1.234,5", "5.8E+04", "0,125"], "", [1234.5, 1234.5, 1234.5, 58000, 0.125]),
        (["1,125", "2.5"], "", [1125, 2.5]),
        (["1.125"], "", [1.125]),
        (["1,125"], "9", [1.125]),
    ],
)
def test_weights_in_other_notations(file, state, cells, population, weights):
    rows = "".join(f'a{n},b,yes,"{cell}",{population}\n' for n, cell in enumerate(cells))
    import_labels([file("a_text,b_text,is_duplicate,weight,population\n" + rows)], state)
    assert stored(state, "weight") == weights


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("c,d,perhaps so,1,", "is_duplicate is 'perhaps so'"),
        ("c,d,2,1,", "is_duplicate is '2'"),
        ("c,d,yes,heavy,", "weight is 'heavy'"),
        ("c,d,yes,0,", "weight is '0'"),
        ("c,d,yes,-1,", "weight is '-1'"),
        ("c,d,yes,nan,", "weight is 'nan'"),
        ("c,d,yes,1e999,", "weight is '1e999'"),
        ('c,d,yes,"1,125",', "could be 1.125 or 1125"),
        ("c,d,yes,1,2.5", "population is '2.5'"),
        (",d,yes,1,", "a_text is empty"),
        ("#NAME?,d,yes,1,", "formula"),
        ("b,a,no,1,", "same two texts in .*row 2"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_stored(file, state, row, message):
    good = file(HEADER + "x,y,yes\n", "good.csv")
    bad = file(f"a_text,b_text,is_duplicate,weight,population\na,b,yes,1,\n{row}\n")
    with pytest.raises(InputError, match=f"labels.csv, row 3: .*{message}"):
        import_labels([good, bad], state)
    assert stored(state) == []


def test_a_missing_column_is_named(file, state):
    with pytest.raises(InputError, match=r"labels\.csv.*is_duplicate"):
        import_labels([file("a_text,b_text,answer\na,b,yes\n")], state)


def test_a_contradiction_between_files_is_refused_but_a_disagreement_is_not(file, state):
    first, second = file(HEADER + "a,b,yes\n", "first.csv"), file(HEADER + "c,d,no\nb,a,no\n", "second.csv")
    with pytest.raises(InputError, match=r"second\.csv, row 3.*first\.csv"):
        import_labels([first, second], state)
    import_labels([first], state)
    with pytest.raises(InputError, match=r"second\.csv, row 3.*first\.csv"):
        import_labels([second], state)
    import_labels([file("a_text,b_text,is_duplicate,labeller\nb,a,no,second\n")], state)
    assert stored(state, "verdict") == ["duplicate", "distinct"]


def test_importing_again_appends_only_corrections(file, state):
    header = "a_text,b_text,is_duplicate,weight\n"
    import_labels([file(header + "a,b,yes,3.3333333333333335\nb,a,yes,\nc,d,no,2\n")], state)
    assert import_labels([file(header + "a,b,TRUE,3.333333\nc,d,no,2\n")], state) == []
    notices = import_labels([file(header + "a,b,yes,\nc,d,yes,\n")], state)
    assert "row 3: corrected the verdict of 'unnamed' from distinct to duplicate" in notices[0]
    assert stored(state, "verdict") == ["duplicate", "distinct", "duplicate"]
    assert stored(state, "weight")[1:] == [2, 2]


def test_a_name_in_another_case_is_the_same_labeller(file, state):
    header = "a_text,b_text,is_duplicate,labeller\n"
    import_labels([file(header + "a,b,yes,first\nc,d,no, First\n")], state)
    import_labels([file(header + "e,f,yes,FIRST\n", "more.csv")], state)
    assert stored(state, "labeller") == ["first"] * 3


def test_unsure_gives_way_to_an_answer_from_another_file(file, state):
    unsure, sure = file(HEADER + "a,b,?\n", "first.csv"), file(HEADER + "a,b,no\n", "second.csv")
    for paths in ([unsure], [sure], [unsure], [unsure, sure]):
        import_labels(paths, state)
    assert stored(state, "verdict") == ["unsure", "distinct"]


def test_overrides_stay_out_of_the_labels(file, state):
    path = file("a_text,b_text,verdict\na,b,Always\nc,d,never\ne,f,Y\ng,h,FALSE\n")
    import_overrides([path], state)
    assert import_overrides([path], state) == []
    assert stored(state, "verdict", "override") == ["always", "never", "always", "never"]
    assert "weight" not in stored(state, kind="override")[0]
    assert stored(state) == []


def test_json_lines_with_typed_values(file, state):
    import_labels([file('{"a_text": "a", "b_text": "b", "is_duplicate": false, "weight": 2.5}\n', "in.jsonl")], state)
    assert (stored(state, "verdict"), stored(state, "weight")) == (["distinct"], [2.5])
