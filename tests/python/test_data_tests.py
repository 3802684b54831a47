"""Each data test passes on the demo, and fails once the demo's tables are broken."""

import shutil

import duckdb
import pytest

from pipeline import CHECKOUT

A_GROUP = "(select min(group_id) from groups)"
BREAKAGES = [
    (
        "no_same_document_pair_merges",
        "insert into pair_decisions by name select min(chunk_id) as a_chunk, max(chunk_id) as b_chunk, "
        "'merge' as decision, '' as reason from chunks group by doc_id having count(*) > 1",
    ),
    ("no_same_document_pair_merges", "update chunk_places set doc_id = 'one'"),
    (
        "no_excluded_pair_shares_a_group",
        "insert into groups select 'broken', unnest([a_chunk, b_chunk]), false from excluded_pairs",
    ),
    ("no_excluded_pair_shares_a_group", "update verdicts set decision = 'exclude'"),
    ("no_group_is_over_the_cap", "insert into groups select 'broken', chunk_id, false from chunks"),
    ("largest_component_is_under_the_maximum", "update components set size = 9000"),
    (
        "largest_component_does_not_jump",
        "insert into stored_runs (run_id, largest_component) values (1, 14); "
        "update current_run set largest_component = 9000",
    ),
    ("one_keeper_in_each_group", f"update groups set is_canonical = true where group_id = {A_GROUP}"),
    ("one_keeper_in_each_group", "update document_groups set is_canonical = false"),
    ("each_dropped_item_matches_a_kept_one", "update pair_decisions set decision = 'review' where rung = 'lexical'"),
    ("each_dropped_item_matches_a_kept_one", "update item_fates set fate = 'dropped' where level = 'document'"),
    (
        "kept_plus_dropped_equals_the_input",
        "delete from item_fates where item_id = (select min(doc_id) from documents)",
    ),
    ("kept_plus_dropped_equals_the_input", "insert into chunk_places from chunk_places limit 1"),
    ("the_reference_loses_nothing", "update documents set is_reference = true"),
    ("labellers_agree", "update labeller_agreement set kappa = 0.69"),
    ("threshold_meets_the_tolerance", "update calibration_card set pinned_audit = (9, 9, 0.03)"),
    ("search_recall_is_over_the_floor", "update calibration_card set search_recall = 0.5, search_misses = 20"),
    ("expectations_hold", "update expectation_results set success = false"),
]


@pytest.fixture(scope="module")
def database(demo, tmp_path_factory):
    with duckdb.connect(shutil.copy(demo.root / "neardup.duckdb", tmp_path_factory.mktemp("broken"))) as connection:
        yield connection


@pytest.fixture
def violations(demo, database):
    def count(name):
        sql = (demo.root / "cache/target/compiled/neardup/tests/data" / f"{name}.sql").read_text()
        return len(database.execute(sql).fetchall())

    database.begin()
    yield count
    database.rollback()


def test_every_data_test_is_broken_here():
    assert {path.stem for path in (CHECKOUT / "tests/data").glob("*.sql")} == {name for name, _ in BREAKAGES}


@pytest.mark.parametrize(("name", "breakage"), BREAKAGES)
def test_a_data_test_fails_on_broken_data(database, violations, name, breakage):
    assert violations(name) == 0
    database.execute(breakage)
    assert violations(name) > 0


def test_ordinary_growth_is_no_jump(database, violations):
    database.execute("insert into stored_runs (run_id, largest_component) values (1, 14)")
    database.execute("update current_run set largest_component = 40")
    assert violations("largest_component_does_not_jump") == 0
