"""The plan: the project as dbt compiled it. One serves every workspace and input, so the user's cache keeps it."""

import hashlib
import json
import os
import re
import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any
from uuid import uuid4

from filelock import FileLock

from neardup import project
from neardup_udfs.building.compiled import Graph
from neardup_udfs.common.user_cache import user_cache
from neardup_udfs.common.workspace import Workspace

# Only these settings shape neardup's own SQL. Models read the others from the table `settings`.
_LISTS = ("rules", "extra_rules", "excuses", "extra_excuses", "extra_signals", "compare_models")
# These shape it where they name a seed or a model. Any file gives the same SQL.
_TABLES = ("relation", "labels", "overrides", "bands", "labelling_rule", "queries")
# A rule that uses one of these may compile differently each time.
_VOLATILE = re.compile(r"\b(env_var|run_started_at|invocation_id|modules\.datetime)\b")
_PLANS_KEPT = 40
PLAN, PAGE = "plan.json", "docs.html"


@dataclass(frozen=True)
class Plan:
    """A folder of the cache, and what its `plan.json` holds."""

    folder: Path
    graph: Graph
    """The models, seeds and sources. Those whose types are declared have `columns`."""
    tests: Graph
    options: Mapping[str, Any]
    """The profile's settings for DuckDB."""


def digest(*parts: Any) -> str:
    """A name for some values."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:20]


def _shape(values: Mapping[str, Any], own_text: str, input_columns: Sequence[str]) -> dict[str, Any]:
    """What the macro `setting` can answer while dbt compiles a plan."""
    shape = {name: values[name] for name in _LISTS}
    for name in _TABLES:
        if isinstance(values[name], list):
            # The default seeds are empty, so it does no harm to read them too.
            shape[name] = sorted({*project.defaults()[name], *filter(str.isidentifier, values[name])})
        else:
            shape[name] = values[name] and (values[name] if values[name].isidentifier() else "./file")
    shape |= {name: values[name] for name in re.findall(r"setting\w*\(\s*.(\w+)", own_text) if name in values}
    return shape | ({"input_columns": list(input_columns)} if "input_column_names" in own_text else {})


def _plans(workspace: Workspace) -> Path:
    with suppress(OSError):
        (shared := user_cache() / "plans").mkdir(parents=True, exist_ok=True)
        if os.access(shared, os.W_OK):
            return shared
    (workspace.cache / "plans").mkdir(parents=True, exist_ok=True)
    return workspace.cache / "plans"


def load(folder: Path) -> Plan | None:
    """The plan in a folder, unless it is missing or damaged."""
    with suppress(OSError, ValueError, TypeError):
        if (folder / PAGE).is_file():
            return Plan(folder, **json.loads((folder / PLAN).read_bytes()))
    return None


def plan(
    workspace: Workspace, chosen: Mapping[str, Any], rules: Sequence[Path] = (), input_columns: Sequence[str] = ()
) -> Plan:
    """The plan for some settings and the user's own models. dbt is imported only if the cache lacks it."""
    files = project.contents(rules)
    own_text = "\n".join(path.read_text("utf-8", "replace") for path in rules)
    shape = _shape(project.defaults() | dict(chosen), own_text, input_columns)
    variables = {f"neardup_{name}": value for name, value in chosen.items() if f"neardup_{name}" in own_text}
    tools = [version("dbt-core"), version("dbt-duckdb"), (Path(__file__).parent / "compiling.py").read_text("utf-8")]
    context = digest(variables, tools, uuid4().hex if _VOLATILE.search(own_text) else "")
    sums = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}

    plans = _plans(workspace)
    # Plans of one family are alike, so the latest is where the next one starts.
    family = digest(str(project.home()), variables)
    folder = plans / f"{family}-{digest(sums, shape, context)}"
    if found := load(folder):
        with suppress(OSError):
            os.utime(folder)
        return found

    with FileLock(plans / f"{family}.lock"):
        if not (found := load(folder)):
            from neardup.runner.compiling import compile_plan

            by_age = sorted(filter(Path.is_dir, plans.iterdir()), key=lambda path: -path.stat().st_mtime)
            earlier = next(filter(None, (load(each) for each in by_age if each.name.startswith(family))), None)
            found = compile_plan(folder, files, shape, variables, context, earlier)
            for old in by_age[_PLANS_KEPT:]:
                if old != folder:
                    shutil.rmtree(old, ignore_errors=True)
    return found
