"""Has dbt compile a plan. It parses and compiles only what differs from an earlier one, against an empty database."""

import json
import os
import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml
from boltons.fileutils import atomic_save
from dbt.cli.main import dbtRunner

from neardup.runner.planning import PAGE, PLAN, Plan, digest
from neardup_udfs.common.errors import InputError

_PARSE = "partial_parse.msgpack"
_TESTS = "tests/data/_data_tests.yml"
_ASKS_THE_DATABASE = re.compile(r"\b(run_query|statement|load_relation|adapter\.(get|list)_\w+)\s*\(")
# An empty database under a workspace's name. With a path that varied, dbt would parse everything each time.
_OUTPUT = {"type": "duckdb", "database": "neardup", "attach": [{"path": ":memory:", "alias": "neardup"}], "threads": 1}
_CALL = re.compile(r"(\w+)\s*\(")
_READS_THE_WHOLE = re.compile(r"\benv_var\(|\bgraph\.")


def _as_text(value: Any) -> Any:
    """dbt renders a text var as Jinja, so braces in it are wrapped in a Jinja string."""
    if isinstance(value, str) and "{" in value:
        return "{{ " + json.dumps(value, ensure_ascii=False) + " }}"
    return value


@contextmanager
def _environment(shape: Mapping[str, Any]) -> Iterator[None]:
    """Hide dbt's own variables, which are meant for other projects.

    A changed var has dbt parse everything again, and a changed environment variable only the files that read it.
    """
    before = dict(os.environ)
    for name in [name for name in before if name.startswith("DBT_") and "USAGE_STATS" not in name]:
        del os.environ[name]
    os.environ["NEARDUP_PLAN"] = json.dumps(shape)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)


def _invoke(folder: Path, variables: Mapping[str, Any], *arguments: str, manifest: Any = None) -> Any:
    given = {name: _as_text(value) for name, value in variables.items()} | {"neardup_is_planning": True}
    options = ["--project-dir", str(folder), "--profiles-dir", str(folder), "--log-path", str(folder / "logs")]
    options += ["--vars", json.dumps(given, ensure_ascii=False), "--log-level", "none", "--log-level-file", "none"]
    outcome = dbtRunner(manifest=manifest).invoke([*arguments, *options, "--no-populate-cache", "--no-version-check"])
    if isinstance(outcome.exception, KeyboardInterrupt):
        raise KeyboardInterrupt
    if not outcome.success:
        raise InputError(f"dbt cannot read the project: {' '.join(str(outcome.exception).split())}")
    return outcome.result


def _keys(manifest: Any, shape: Mapping[str, Any], context: Any) -> dict[str, str]:
    """For each node that has SQL to run, a key of all that its compiled code can depend on."""
    macros = {each.name: each.macro_sql for each in manifest.macros.values() if each.package_name == "neardup"}
    calls = cache(lambda text: sorted(macros.keys() & set(_CALL.findall(text))))
    nodes = {key: node for key, node in manifest.nodes.items() if node.resource_type in ("model", "test")}
    whole = digest(shape, {key: node.config.meta for key, node in nodes.items()})

    @cache
    def key_of(key: str) -> str:
        node = nodes[key]
        texts = [node.raw_code, *(macros[name] for name in _called(node.raw_code))]
        parents = [
            key_of(each) if each in nodes and nodes[each].config.materialized == "ephemeral" else relation(each)
            for each in node.depends_on.nodes
        ]
        reads_the_whole = any(map(_READS_THE_WHOLE.search, texts))
        return digest(context, key, texts, node.config.to_dict(), parents, reads_the_whole and whole)

    def _called(text: str) -> list[str]:
        found: set[str] = set()
        waiting = list(calls(text))
        while waiting:
            if (name := waiting.pop()) not in found:
                found.add(name)
                waiting += calls(macros[name])
        return sorted(found)

    def relation(key: str) -> str:
        return str((manifest.nodes.get(key) or manifest.sources[key]).relation_name)

    return {key: key_of(key) for key, node in nodes.items() if node.config.materialized != "ephemeral"}


def _entry(node: Mapping[str, Any]) -> dict[str, Any]:
    """What the runner needs of a node in manifest.json."""
    config, kind = node["config"], node["resource_type"]
    has_hook = kind == "model" and node["name"] != "staged_input" and (config["pre-hook"] or config["post-hook"])
    if has_hook or _ASKS_THE_DATABASE.search(node.get("raw_code", "")):
        raise InputError(
            f"{node['name']} has a hook, or queries the database from Jinja, which only `dbt build` can do. "
            "Use plain SQL, or move it to a project from `neardup init`."
        )
    is_typed = kind == "source" or config.get("contract", {}).get("enforced")
    columns = {name: column["data_type"] for name, column in node["columns"].items()} if is_typed else {}
    return {
        "name": node["name"],
        "table": [node["database"], node["schema"], node.get("alias") or node["identifier"]],
        "materialized": config.get("materialized"),
        "is_python": node.get("language") == "python",
        "parents": node.get("depends_on", {}).get("nodes", []),
        "meta": (config.get("meta") or {}) | ({"is_yours": True} if "yours" in node["fqn"][:-1] else {}),
        "code": node.get("compiled_code"),
        "inlined": {cte["id"]: cte["sql"] for cte in node.get("extra_ctes", [])},
        "columns": config["column_types"] if kind == "seed" else columns,
        "file": node["original_file_path"],
        "description": node["description"] if kind == "test" else "",
    }


def _page(target: Path, manifest: dict[str, Any]) -> str:
    """dbt's static docs. They take their data from `window.neardup`, which the lineage page's script fills in."""
    page = (target / "static_index.html").read_text(encoding="utf-8")
    for name in ("manifest", "catalog"):
        page = page.replace((target / f"{name}.json").read_text(encoding="utf-8"), f"window.neardup.{name}")
    # As a package, neardup leaves a project's front page alone. Here it is the project.
    for doc in manifest["docs"].values():
        if doc["name"] == "__overview__":
            doc["block_contents"] = manifest["docs"]["doc.neardup.__neardup__"]["block_contents"]
    for node in manifest["nodes"].values():
        node |= {"compiled_code": None, "extra_ctes": []}
    data = json.dumps(manifest).replace("<", "\\u003c")
    return page.replace("<title>", f'<script id="manifest" type="application/json">{data}</script><title>', 1)


def compile_plan(
    folder: Path,
    files: Mapping[str, bytes],
    shape: Mapping[str, Any],
    variables: Mapping[str, Any],
    context: str,
    earlier: Plan | None,
) -> Plan:
    """Compile a project's files, and write the plan to a folder."""
    [output] = yaml.safe_load(files["profiles.yml"])["neardup"]["outputs"].values()
    known = {entry["key"]: entry for entry in ({**earlier.graph, **earlier.tests} if earlier else {}).values()}
    with TemporaryDirectory(prefix="neardup-plan-", ignore_cleanup_errors=True) as scratch, _environment(shape):
        copy, target = Path(scratch), Path(scratch, "target")
        for name, written in files.items():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            (copy / name).write_bytes(written)
        (copy / "profiles.yml").write_text(json.dumps({"neardup": {"target": "local", "outputs": {"local": _OUTPUT}}}))
        target.mkdir()
        if earlier:
            with suppress(OSError):
                shutil.copyfile(earlier.folder / _PARSE, target / _PARSE)

        parsed = _invoke(copy, variables, "parse", "--no-write-json")
        keys = _keys(parsed, shape, [context, files["dbt_project.yml"]])
        changed = [".".join(parsed.nodes[node].fqn) for node, key in keys.items() if key not in known]
        command = ["docs", "generate", "--static", "--empty-catalog", "--indirect-selection", "empty"]
        _invoke(copy, variables, *command, "--select", " ".join(changed) or "gate", manifest=parsed)

        manifest = json.loads((target / "manifest.json").read_bytes())
        # A partial parse forgets the descriptions of data tests, which say what to do when one fails.
        for test in yaml.safe_load(files[_TESTS])["data_tests"]:
            manifest["nodes"][f"test.neardup.{test['name']}"]["description"] = test["description"]
        content: dict[str, Any] = {"graph": {}, "tests": {}, "options": output["settings"]}
        for key, node in (manifest["nodes"] | manifest["sources"]).items():
            entry = _entry(node) | {"key": keys.get(key, "")}
            source = known.get(entry["key"], entry) if key in keys else {"code": None, "inlined": {}}
            entry |= {part: source[part] for part in ("code", "inlined")}
            if node["resource_type"] in ("model", "seed", "source"):
                content["graph"][key] = entry
            elif node["resource_type"] == "test" and node["config"]["severity"].lower() == "error":
                fails = f"select {node['config']['fail_calc']} {node['config']['error_if']}"
                content["tests"][key] = entry | {"fails": fails}

        folder.mkdir(exist_ok=True)
        shutil.copyfile(target / _PARSE, folder / _PARSE)
        for name, text in ((PAGE, _page(target, manifest)), (PLAN, json.dumps(content))):
            with atomic_save(str(folder / name), overwrite_part=True) as file:
                file.write(text.encode())
    return Plan(folder, **content)
