"""`neardup.deduplicate` gives the command line's result, in the type that the data came in."""

import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor

import datasets
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from langchain_core.documents import Document

import neardup as library
from neardup.api import command, containers
from neardup_udfs.inputs import stage
from pipeline import staged_rows
from writing import LEAVE, NOTICE, RUNBOOK

TEXTS = [RUNBOOK, None, NOTICE, LEAVE]
RECORDS = [{"text": text, "n": n} for n, text in enumerate(TEXTS)]
FRAME = pd.DataFrame(
    {
        "key": ["a", "b", "a", "č", "d", "e"],
        "body": [RUNBOOK, NOTICE, RUNBOOK, RUNBOOK.replace(". ", ".\n"), NOTICE.replace("$40", "$90"), LEAVE],
        "kind": pd.Categorical(list("xyxyxy")),
        "odd": [1, "two", 1, {"n": 4}, None, 2**70],
        7: pd.array([1, None, 1, 4, 5, 6], "Int8"),
    },
    index=[9, 3, 3, 1, 0, 5],
)
KINDS = {
    "strings": lambda rows: [TEXTS[row] for row in rows],
    "tuple": lambda rows: tuple(TEXTS[row] for row in rows),
    "dicts": lambda rows: [RECORDS[row] if row != 1 else {} for row in rows],
    "documents": lambda rows: [Document(TEXTS[row] or "", metadata={"n": row}) for row in rows],
    "numpy": lambda rows: np.array([TEXTS[row] for row in rows], object),
    "pandas": lambda rows: pd.DataFrame(RECORDS, index=list("wxyz")).iloc[rows],
    "series": lambda rows: pd.Series(TEXTS, name="any").iloc[rows],
    "polars": lambda rows: pl.DataFrame(RECORDS).filter(pl.col("n").is_in(rows)),
    "arrow": lambda rows: pa.Table.from_pylist([RECORDS[row] for row in rows], pa.Table.from_pylist(RECORDS).schema),
    "column": lambda rows: pa.chunked_array([[TEXTS[row] for row in rows]], pa.string_view()),
    "dataset": lambda rows: datasets.Dataset.from_list(RECORDS[::-1]).select([3 - row for row in rows]),
}


def same(a, b):
    if isinstance(a, datasets.Dataset):
        return a.features == b.features and a.to_list() == b.to_list()
    return a.equals(b) if hasattr(a, "equals") else list(a) == list(b)


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_data_is_read_in_order_and_comes_back_as_itself(kind, tmp_path):
    data = KINDS[kind]([0, 1, 2, 3])
    stage([str(containers.save(data, tmp_path / "data"))], [], tmp_path / "staged")
    assert staged_rows(tmp_path / "staged")["_nd_text"].to_pylist() == [text or "" for text in TEXTS]
    for rows in ([0, 2, 3], []):
        kept = containers.take(data, rows)
        assert type(kept) is type(data) and same(kept, KINDS[kind](rows))


def test_a_keyword_is_an_option_or_else_a_setting():
    keywords = {"quick": True, "model": None, "skip_rule": ["a", "b"], "linkage": "split", "rules": ["c"], "prefix": ""}
    assert command.as_arguments(keywords) == [
        *("--quick", "--skip-rule=a", "--skip-rule=b", "--set=linkage=split", '--set=rules=["c"]', "--set=prefix=")
    ]


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ({"text": ["a"]}, {}, "data is of the type dict"),
        (["a", 7], {}, r"data\[1\] is of the type int"),
        ([{"words": "a"}], {}, "^data has no text column.*text_column"),
        (["a"], {"linkge": "split"}, "Did you mean linkage"),
    ],
)
def test_bad_input_is_an_input_error(data, options, message):
    with pytest.raises(library.InputError, match=message):
        library.deduplicate(data, **options)


def test_a_frame_from_a_thread_gives_the_command_lines_result_and_leaves_no_files(neardup, tmp_path, monkeypatch):
    (empty := tmp_path / "empty").mkdir()
    monkeypatch.chdir(empty)
    monkeypatch.setenv("TMPDIR", str(empty))
    monkeypatch.setattr(tempfile, "tempdir", None)
    environment = dict(os.environ)
    with ThreadPoolExecutor() as pool:
        result = pool.submit(library.deduplicate, FRAME, id_column="key", text_column="body", quick=True).result()
    assert list(empty.iterdir()) == [] and os.environ == environment

    pd.testing.assert_frame_equal(result.kept, FRAME.iloc[[0, 1, 4, 5]])
    assert result.dropped.index.tolist() == [3, 1]
    assert result.dropped[["row", "doc_id", "keeper_row", "keeper_id"]].values.tolist() == [
        [2, "a", 0, "a"],
        [3, "č", 0, "a"],
    ]
    assert all(result.dropped["reason"])
    assert "<iframe" in result.report._repr_html_() and "</html>" in result.report.html
    assert {"a_text", "b_text", "is_duplicate"} <= set(result.sample(tmp_path / "sample.csv").columns)
    assert (tmp_path / "sample.csv").exists()

    # The workspace's name has the characters that end a URL's path.
    neardup.root = tmp_path / "which? C#"
    built = neardup.run(FRAME[["key", "body"]].to_dict("records"), "--id-column", "key", "--quick")
    assert built.kept() == set(result.kept["key"]) == set(result.table("kept_documents")["doc_id"])
    assert result.review["reason"].tolist() == built.column("select reason from held_pairs where is_asked")
    assert result.explain("b", "d") + "\n" == neardup("explain", "b", "d").out
    assert "duplicate of a" in " ".join(result.explain("č").split())
    with pytest.raises(library.InputError, match="no table"):
        result.table("gone")

    on_old_console = [sys.executable, "-m", "neardup", "explain", "č", "-w", neardup.root]
    shown = subprocess.run(on_old_console, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True)
    assert rb"\u010d was dropped" in shown.stdout, shown.stderr


def test_a_failed_data_test_brings_its_report(tmp_path):
    (suite := tmp_path / "suite.json").write_text(
        '{"suite_parameters": {"least": 5}, "expectations": '
        '[{"type": "expect_table_row_count_to_be_between", "kwargs": {"min_value": {"$PARAMETER": "least"}}}]}'
    )
    with pytest.raises(library.DataTestError, match="expectations_hold") as failure:
        library.deduplicate([RUNBOOK, NOTICE], quick=True, expectations=suite)
    assert "suite_1" in failure.value.report.html
