"""What other machines and other people's files bring."""

import json
import os
import subprocess
import sys

import pytest

from neardup_udfs.errors import InputError
from neardup_udfs.expectations import read_suite


def test_explain_works_on_a_console_that_is_not_utf8(demo):
    dropped = demo.value("select dropped_id from merge_explanations where rung != 'exact' order by all limit 1")
    command = [sys.executable, "-m", "neardup", "explain", dropped, "-w", demo.root]
    shown = {
        encoding: subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": encoding}, capture_output=True)
        for encoding in ("utf-8", "ascii")
    }
    assert shown["ascii"].returncode == 0, shown["ascii"].stderr
    assert not shown["utf-8"].stdout.isascii()
    assert shown["ascii"].stdout == shown["utf-8"].stdout.decode().encode("ascii", "backslashreplace")


def test_a_suites_parameters_are_filled_in_or_refused(tmp_path):
    entry = {"type": "expect_table_row_count_to_be_between", "kwargs": {"min_value": {"$PARAMETER": "least"}}}
    (path := tmp_path / "suite.json").write_text(
        json.dumps({"expectations": [entry], "suite_parameters": {"least": 5}})
    )
    assert json.loads(read_suite(str(path))[0]["arguments"]) == {"min_value": 5}
    path.write_text(json.dumps({"expectations": [entry]}))
    with pytest.raises(InputError, match=r"parameter 'least'.*suite_parameters"):
        read_suite(str(path))
