"""The dbt project documents itself: descriptions, contracts, exposures and a unit test for each rule."""

import json
import re

import pytest
import yaml

from pipeline import CHECKOUT

CONTRACTED = {
    "chunks",
    "candidate_pairs",
    "residual_scores",
    "excluded_pairs",
    "band_stats",
    "cutoff_tradeoffs",
    "pair_decisions",
    "groups",
    "document_groups",
    "review_queue",
    "merge_log",
    "runs",
}
# These pass the input's own columns on, whatever they are.
FOLLOW_THE_INPUT = {
    "input_rows",
    "documents",
    "chunk_inputs",
    "kept_documents",
    "kept_chunks",
    "fullest_records",
}
RULES = yaml.safe_load((CHECKOUT / "dbt_project.yml").read_text(encoding="utf-8"))["vars"]["neardup_defaults"]["rules"]


@pytest.fixture(scope="module")
def manifest(demo):
    return json.loads((demo.root / "cache" / "target" / "manifest.json").read_text(encoding="utf-8"))


def nodes(manifest, *kinds):
    return {node["name"]: node for node in manifest["nodes"].values() if node["resource_type"] in kinds}


def test_every_model_seed_data_test_and_exposure_is_described(manifest):
    described = [*nodes(manifest, "model", "seed", "test").values(), *manifest["exposures"].values()]
    assert [node["name"] for node in described if not node["description"].strip()] == []


def test_every_listed_column_is_described(manifest):
    assert [
        f"{name}.{column['name']}"
        for name, node in nodes(manifest, "model", "seed").items()
        for column in node["columns"].values()
        if not column["description"].strip()
    ] == []


def test_the_listed_columns_are_the_built_ones(manifest, demo):
    built = demo.rows("select table_name, list(column_name) as names from duckdb_columns() group by table_name")
    columns = {table["table_name"]: set(table["names"]) for table in built}
    own = {name for name in columns["input_rows"] if not name.startswith("_nd_")}
    unlisted, unbuilt = [], []
    for name, node in nodes(manifest, "model", "seed").items():
        if node["config"]["materialized"] == "ephemeral":
            continue
        excused = own if name in FOLLOW_THE_INPUT else set()
        unlisted += [f"{name}.{column}" for column in columns[name] - excused - set(node["columns"])]
        unbuilt += [f"{name}.{column}" for column in set(node["columns"]) - columns[name]]
    assert unlisted == []
    assert unbuilt == []


def test_the_interface_tables_have_enforced_contracts(manifest):
    # Of the materializations in use, only dbt's own check a contract.
    enforced = {
        name
        for name, node in nodes(manifest, "model").items()
        if node["contract"]["enforced"] and node["config"]["materialized"] in ("table", "view")
    }
    assert CONTRACTED - enforced == set()


def test_the_report_and_the_exports_are_exposures(manifest):
    assert {"neardup_report", "neardup_exports"} <= {exposure["name"] for exposure in manifest["exposures"].values()}


def test_every_rule_is_explained_and_has_a_unit_test(manifest):
    models = nodes(manifest, "model")
    for rule in RULES:
        for part in ("**Example.**", "**Why.**", "**To change it.**", f"--skip-rule {rule}"):
            assert part in " ".join(models[rule]["description"].split()), rule
    assert set(RULES) <= {test["model"] for test in manifest["unit_tests"].values()}


def test_the_overview_links_to_real_models(manifest):
    overview = manifest["docs"]["doc.neardup.__neardup__"]["block_contents"]
    linked = set(re.findall(r"\(#!/model/([\w.]+)\)", overview))
    assert linked
    assert linked - set(manifest["nodes"]) == set()


def test_no_doc_block_can_clash_with_a_consumers(manifest):
    """dbt looks a block up in the root project first, and any package's `__overview__` can become the front page."""
    names = [block["name"] for block in manifest["docs"].values() if block["package_name"] == "neardup"]
    assert [name for name in names if not name.startswith(("neardup_", "__"))] == []
    # This project has a front page. test_installation.py checks that a consumer does not get it.
    assert {name for name in names if name.startswith("__")} == {"__neardup__", "__overview__"}
