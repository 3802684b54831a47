"""A Great Expectations suite as its users save it."""

import json

import pytest

from neardup_udfs.building.expectations import read_suite
from neardup_udfs.common.errors import InputError


def test_a_suites_parameters_are_filled_in_or_refused(tmp_path):
    entry = {"type": "expect_table_row_count_to_be_between", "kwargs": {"min_value": {"$PARAMETER": "least"}}}
    (path := tmp_path / "suite.json").write_text(
        json.dumps({"expectations": [entry], "suite_parameters": {"least": 5}})
    )
    assert json.loads(read_suite(str(path))[0]["arguments"]) == {"min_value": 5}
    path.write_text(json.dumps({"expectations": [entry]}))
    with pytest.raises(InputError, match=r"parameter 'least'.*suite_parameters"):
        read_suite(str(path))
