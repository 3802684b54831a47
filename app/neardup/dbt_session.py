"""Invokes dbt in this process, quietly, on a workspace."""

import hashlib
import json
import os
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any
from uuid import uuid4

import yaml
from boltons.fileutils import atomic_save
from dbt.cli.main import dbtRunner, dbtRunnerResult

from neardup import project
from neardup_udfs.building import dbt_internals, runtime
from neardup_udfs.common.errors import InputError
from neardup_udfs.common.user_cache import user_cache
from neardup_udfs.common.workspace import Workspace

# Only these can add to what a model depends on. A project parsed without the others serves any value of them.
_RULE_SETTINGS = ("rules", "extra_rules", "excuses", "extra_excuses", "extra_signals")
_SEED_SETTINGS = ("labels", "overrides", "bands", "labelling_rule", "queries")
_PARSES_KEPT = 20
_QUIET_SECONDS = 20


def _as_text(value: Any) -> Any:
    """dbt renders a text var as Jinja, so braces in it are wrapped in a Jinja string."""
    if isinstance(value, str) and "{" in value:
        return "{{ " + json.dumps(value, ensure_ascii=False) + " }}"
    return value


def _as_variables(settings: dict[str, Any]) -> str:
    return json.dumps({f"neardup_{name}": _as_text(value) for name, value in settings.items()}, ensure_ascii=False)


def _digest(key: Any) -> str:
    return hashlib.sha256(json.dumps(key).encode()).hexdigest()[:20]


def _adds_dependencies(name: str, value: Any) -> bool:
    names = value if isinstance(value, list) else [value]
    return name in _RULE_SETTINGS or (name in _SEED_SETTINGS and any(each and each.isidentifier() for each in names))


class _StepProgress:
    """Names the step that is starting, now and then, so that a long build is never silent for long."""

    def __init__(self) -> None:
        self.said_at = time.monotonic()

    def __call__(self, event: Any) -> None:
        if event.info.name == "LogStartLine" and time.monotonic() - self.said_at > _QUIET_SECONDS:
            self.said_at = time.monotonic()
            print(f"Step {event.data.index} of {event.data.total}: {event.data.node_info.node_name}", file=sys.stderr)


class DbtSession:
    """dbt with one project, one workspace and one set of settings."""

    def __init__(self, workspace: Workspace, folder: Path, settings: dict[str, Any]) -> None:
        self.workspace, self.folder = workspace, folder
        self.target = workspace.cache / "target"
        self.settings = settings
        # The user's own rules may depend on any setting.
        has_rules = folder != project.home()
        self.shape = {name: value for name, value in settings.items() if has_rules or _adds_dependencies(name, value)}
        key = [str(folder), project.fingerprint(folder), self.shape, version("dbt-core"), version("dbt-duckdb")]
        self.parsed = user_cache() / "parsed" / _digest(str(project.home())) / _digest(key)

    @contextmanager
    def _environment(self) -> Iterator[None]:
        """Point the profile at the workspace, and hide dbt's own variables, which are meant for other projects."""
        before = dict(os.environ)
        for name in [name for name in before if name.startswith("DBT_") and "USAGE_STATS" not in name]:
            del os.environ[name]
        os.environ["NEARDUP_WORKSPACE"] = str(self.workspace.root)
        try:
            yield
        finally:
            os.environ.clear()
            os.environ.update(before)
            runtime.close()
            dbt_internals.close_database()

    def _invoke(self, arguments: list[str], manifest: Any) -> dbtRunnerResult:
        # The command line runs on the workspace that it is given, whichever dbt target owns it.
        variables = _as_variables((self.shape if manifest is None else self.settings) | {"target": ""})
        options = ["--project-dir", str(self.folder), "--profiles-dir", str(self.folder), "--vars", variables]
        options += ["--target-path", str(self.target), "--log-path", str(self.workspace.cache / "logs")]
        options += ["--log-level", "none", "--log-level-file", "info", "--no-use-colors", "--no-version-check"]
        with self._environment(), dbt_internals.shortcuts():
            return dbtRunner(manifest=manifest, callbacks=[_StepProgress()]).invoke([*arguments, *options])

    def _remember(self, name: str, content: bytes) -> None:
        """Keep a file in the user's cache, if that can be written."""
        with suppress(OSError):
            self.parsed.mkdir(parents=True, exist_ok=True)
            with atomic_save(str(self.parsed / name), part_file=f"{name}.{uuid4().hex}") as file:
                file.write(content)
            for old in sorted(self.parsed.parent.iterdir(), key=lambda path: path.stat().st_mtime)[:-_PARSES_KEPT]:
                shutil.rmtree(old, ignore_errors=True)

    def _manifest(self) -> Any:
        """The parsed project. Parsing takes seconds, so the result is shared between runs and workspaces."""
        with suppress(Exception):  # A missing or damaged file is parsed again.
            return dbt_internals.unpack((self.parsed / "manifest").read_bytes())
        start = ["--no-partial-parse"]
        with suppress(OSError, ValueError):  # Only what differs from the latest parse is parsed again.
            latest = max(self.parsed.parent.glob("*/manifest"), key=lambda path: path.stat().st_mtime)
            start = ["--partial-parse", "--partial-parse-file-path", str(latest)]
        outcome = self._invoke(["parse", *start, "--no-write-json"], None)
        if not outcome.success:
            raise InputError(f"dbt cannot read the project: {' '.join(str(outcome.exception).split())}")
        # A partial parse forgets the descriptions of data tests, which say what to do when one fails.
        for test in yaml.safe_load((self.folder / "tests/data/_data_tests.yml").read_bytes())["data_tests"]:
            outcome.result.nodes[f"test.neardup.{test['name']}"].description = test["description"]
        self._remember("manifest", dbt_internals.pack(outcome.result))
        return outcome.result

    def invoke(self, *arguments: str) -> dbtRunnerResult:
        """Run a dbt command."""
        return self._invoke([*arguments, "--no-write-json"], self._manifest())

    def described(self) -> str:
        """The parsed project as JSON, for the lineage docs."""
        with suppress(OSError):
            return (self.parsed / "manifest.json").read_text(encoding="utf-8")
        # As a package, neardup leaves a project's front page alone. Here it is the project.
        described = dbt_internals.with_front_page(self._manifest(), "doc.neardup.__neardup__")
        self._remember("manifest.json", described.encode())
        return described
