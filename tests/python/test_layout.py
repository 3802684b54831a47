"""Everything depends in one direction, and each model has the grain that it declares."""

import ast
import json
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

from neardup.runner.overlay import Overlay
from neardup_udfs.common.workspace import Workspace
from pipeline import CHECKOUT

STAGES = ["staging", "corpus", "candidates", "evidence", "rules", "calibration", "grouping", "audit", "publish"]
UDFS = CHECKOUT / "udfs" / "neardup_udfs"
# A null in these keys stands for the whole corpus, or for a score under every band.
MAY_BE_NULL = {
    ("thresholds", "family"),
    ("band_disagreements", "band_lower"),
    ("rule_impact", "band_lower"),
}


@pytest.fixture(scope="module")
def models(demo):
    manifest = json.loads((demo.root / "cache/target/manifest.json").read_text(encoding="utf-8"))
    return {key: node for key, node in manifest["nodes"].items() if node["resource_type"] == "model"}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            module = getattr(node, "module", None)
            yield from (f"{module}.{alias.name}" if module else alias.name for alias in node.names)


def test_everything_depends_in_one_direction(models):
    stages = {key: STAGES.index(Path(node["path"]).parts[0]) for key, node in models.items()}
    edges = [(key, parent) for key, node in models.items() for parent in node["depends_on"]["nodes"]]
    assert [(key, parent) for key, parent in edges if stages.get(parent, 0) > stages[key]] == []

    parts = {}
    for path in UDFS.rglob("*.py"):
        part = path.relative_to(UDFS).parts[0].removesuffix(".py")
        names = [name.split(".") for name in imports(path)]
        assert [name for name in names if name[0] == "neardup"] == [], path
        parts.setdefault(part, set()).update(name[1] for name in names if name[0] == "neardup_udfs" and name[1:])
    TopologicalSorter({part: used - {part} for part, used in parts.items()}).prepare()


def test_every_model_has_the_grain_that_it_declares(models, demo):
    broken = []
    for node in models.values():
        name, grain = node["name"], node["config"]["meta"]["grain"]
        # A null grain is that of the input, whose own key the model cannot know.
        if grain is None or node["config"]["materialized"] == "ephemeral":
            continue
        key = ", ".join(["true", *(f'"{column}"' for column in grain)])
        nulls = " or ".join(["false", *(f'"{each}" is null' for each in grain if (name, each) not in MAY_BE_NULL)])
        if demo.value(f'select count(*) - count(distinct row({key})) + count(*) filter ({nulls}) from "{name}"'):
            broken.append(name)
    assert broken == []


def test_a_model_has_no_rows_without_those_that_it_says_they_come_from(models, demo):
    declared = {node["name"]: node["config"]["meta"].get("rows_from") for node in models.values()}
    counts = {}
    for name, sources in filter(lambda item: item[1], declared.items()):
        with Overlay(Workspace(demo.root)) as overlay:
            nothing = {
                each: overlay.connection.sql(f"from {overlay.before(each)} limit 0").to_arrow_table()
                for each in sources
            }
            for source, rows in nothing.items():
                overlay.replace(source, rows)
            [(counts[name],)] = overlay.connection.sql(f"select count(*) from {overlay.after(name)}").fetchall()
    assert set(counts.values()) == {0}, counts
