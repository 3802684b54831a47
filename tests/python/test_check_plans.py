"""Compiled models keep their meaning when they are chained into one statement."""

import pyarrow as pa
import pytest

from neardup import InputError
from neardup.checking.plans import Plan, constant
from neardup.checking.snapshot import Model

PAIRS = '"db"."main"."pairs"'


def plan(sql, **constants):
    models = {"pairs": Model(PAIRS, None), "rule": Model('"db"."main"."rule"', sql)}
    models |= {name: Model(f'"db"."main"."{name}"', None) for name in (*constants, "python_model")}
    inputs = {"pairs": pa.schema({"n": pa.int64()})}
    return Plan(models, inputs=inputs, constants=constants, adapted={}, outputs=["rule"])


def numbers(made, *values):
    return made.run({"pairs": pa.table({"n": pa.array(values, pa.int64())})})["rule"]["n"].to_pylist()


@pytest.mark.parametrize(
    "sql",
    [
        f"select pairs.n from {PAIRS}",
        f"select pairs.n from {PAIRS} where {PAIRS}.n > 0 -- a comment",
        f"select p.n from {PAIRS} p",
        f'select p.n from {PAIRS} AS "p"',
        f"select pairs.n from {PAIRS} semi join {PAIRS} other using (n)",
        f"select pairs.n from {PAIRS}\nLEFT JOIN range(1) on false",
        f"with pairs as (select 0 as n) select n from {PAIRS}",
        f'-- depends_on: "db"."main"."python_model"\nselect n from {PAIRS}',
    ],
)
def test_each_run_sees_its_own_rows(sql):
    made = plan(sql)
    assert [numbers(made, 1), numbers(made), numbers(made, 2)] == [[1], [], [2]]


def test_a_constant_keeps_its_values_and_types():
    row = {"text": "it's {model}", "names": ["a, b", "'c'", "NULL"], "share": 0.1, "absent": None}
    table = pa.Table.from_pylist([row]).cast(pa.Table.from_pylist([row | {"absent": 1}]).schema)
    assert plan('from "db"."main"."settings"', settings=constant(table)).run({})["rule"].to_pylist() == [row]


@pytest.mark.parametrize("name", ["a_seed", "python_model", "rule"])
def test_a_table_out_of_reach_is_named(name):
    with pytest.raises(InputError, match=name):
        plan(f'select * from "db"."main"."{name}"')


def test_a_failing_rule_spoils_only_that_run():
    made = plan(f"select if(n = 0, error('InputError: No zeros.'), n) as n from {PAIRS}")
    with pytest.raises(InputError, match="No zeros"):
        numbers(made, 0)
    assert numbers(made, 1) == [1]
