"""The last build in memory, with one model added or replaced, and those that follow from it built again."""

import json
from collections.abc import Iterable, Mapping
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

import duckdb
import jinja2
import yaml

from neardup import project
from neardup.trying.templates import Renderer
from neardup_udfs import functions
from neardup_udfs.building import compiled, runtime
from neardup_udfs.building.compiled import Node, literal, quoted, reachable
from neardup_udfs.common.errors import InputError
from neardup_udfs.common.workspace import Workspace

# The columns by which each kind of model is known, and the model that gathers those in force.
_KINDS = {
    "rule": ({"a_chunk", "b_chunk", "action", "reason"}, "objections"),
    "excuse": ({"a_chunk", "b_chunk", "difference_number"}, "judged_differences"),
}
_BUILT = "last build"


class Trial:
    """Each node starts as a view of its table in the database, which is only read."""

    def __init__(self, workspace: Workspace, database: Path, nodes: dict[str, Node]) -> None:
        self._nodes = nodes
        self.connection = duckdb.connect(config={"temp_directory": ""})
        self.connection.execute(f"attach {literal(database)} as {quoted(_BUILT)} (read_only)")
        functions.register(self.connection)
        compiled.make_schemas(self.connection, nodes.values())
        listed = "select table_schema, table_name, table_type from information_schema.tables where table_catalog = ?"
        self._stored = {row[:2]: row[2] for row in self.connection.execute(listed, [_BUILT]).fetchall()}
        self._is_table: dict[str, bool] = {}

        [self._settings] = self.connection.sql(f"from {self.before('settings')}").to_arrow_table().to_pylist()
        here = {"workspace": str(workspace.root), "read_only": True, "time_budget": None, "ray_address": None}
        self._changed_settings: dict[str, Any] = {"config": json.dumps(json.loads(self._settings["config"]) | here)}
        self._settings |= self._changed_settings

    def before(self, name: str) -> str:
        """A model's table as the last build left it."""
        return quoted(_BUILT, *self._nodes[name].table[1:])

    def after(self, name: str) -> str:
        """A model's table in the trial."""
        self._show([name])
        return self._nodes[name].relation

    def add(self, path: Path, variables: Mapping[str, Any], wanted: Iterable[str]) -> tuple[str, str]:
        """Put a model in force, and build the `wanted` ones again. Gives its kind and its name among the nodes."""
        gatherers = [gatherer for _, gatherer in _KINDS.values()]
        in_force = {key.split(".")[-1]: key for each in gatherers for key in self._nodes[each].parents}
        is_in_force = any(path.stem in self._in_force(kind) for kind in _KINDS)
        key = in_force[path.stem] if is_in_force else path.stem
        built_in = [name for kind in _KINDS for name in project.defaults()[f"{kind}s"]]
        if not path.stem.isidentifier() or (key in self._nodes and not is_in_force and key not in built_in):
            raise InputError(f"{path} needs another name: letters, digits and underscores, and not one of neardup's.")
        node = self._nodes.setdefault(key, Node([*self._nodes["settings"].table[:2], path.stem]))
        node.meta = node.meta | _declared_meta(path)
        try:
            self._renderer(variables).render(path.read_text(encoding="utf-8-sig"), node)
            if key in node.parents:
                raise InputError("it reads itself")
            self._build(key)
        except (jinja2.TemplateError, duckdb.Error, InputError, OSError, UnicodeError, TypeError) as error:
            raise InputError(f"{path} cannot be run: {error}") from None

        columns = {name.lower() for name in self.connection.sql(f"from {node.relation}").columns}
        kind = next((kind for kind, (needed, _) in _KINDS.items() if needed <= columns), None)
        if kind is None or (is_in_force and path.stem not in self._in_force(kind)):
            raise InputError(
                f"{path} must return a_chunk and b_chunk, with action and reason if it is a rule, "
                "or with difference_number if it is an excuse."
            )
        self._gather(kind, path.stem, variables, is_new=not is_in_force)
        try:
            TopologicalSorter({name: each.parents for name, each in self._nodes.items()}).prepare()
        except CycleError as error:
            later = next(name for name in error.args[1] if name in node.parents)
            raise InputError(f"{path} reads {later}, which comes after the {kind}s and depends on them.") from None
        changed = {key}
        for name in reachable(wanted, lambda each: self._nodes[each].parents):
            if changed.intersection(self._nodes[name].parents):
                changed.add(name)
                try:
                    self._build(name)
                except duckdb.Error as error:
                    cause = str(error).rpartition("InputError: ")[2]
                    raise InputError(f"With {path}, the model {name} fails: {cause}") from None
        return kind, key

    def close(self) -> None:
        """Let go of the database, and stop any embedding threads."""
        self.connection.close()
        runtime.close(self._settings["config"])

    def _in_force(self, kind: str) -> set[str]:
        listed, extra, skipped = (set(self._settings[f"{prefix}{kind}s"]) for prefix in ("", "extra_", "skip_"))
        return (listed | extra) - skipped

    def _renderer(self, variables: Mapping[str, Any]) -> Renderer:
        settings = {f"neardup_{name}": value for name, value in self._settings.items()}
        return Renderer(self._nodes, {"neardup_defaults": project.defaults(), **settings, **variables})

    def _gather(self, kind: str, name: str, variables: Mapping[str, Any], *, is_new: bool) -> None:
        """List the model in the settings, as --rules or --excuses would, and render the model that reads the list."""
        settings = self._settings
        if is_new:
            extra = [] if name in settings[f"{kind}s"] else [name]
            self._changed_settings |= {
                f"extra_{kind}s": [*(each for each in settings[f"extra_{kind}s"] if each != name), *extra],
                f"skip_{kind}s": [each for each in settings[f"skip_{kind}s"] if each != name],
            }
            if kind == "rule":
                self._changed_settings["active_rules"] = [*settings["active_rules"], name]
                if set(settings["active_rules"]) <= set(settings["wording_vetoes"]):
                    self._changed_settings["wording_vetoes"] = [*settings["wording_vetoes"], name]
            settings |= self._changed_settings
            self._show_settings()
        gatherer = _KINDS[kind][1]
        [template] = (project.home() / "models").rglob(f"{gatherer}.sql")
        self._renderer(variables).render(template.read_text(encoding="utf-8"), self._nodes[gatherer])

    def _show_settings(self) -> None:
        changed = self._changed_settings
        items = ", ".join(f"?::{'varchar' if name == 'config' else 'varchar[]'} as {name}" for name in changed)
        self.connection.execute(
            f"create or replace table {self._nodes['settings'].relation} as "
            f"select * replace ({items}) from {self.before('settings')}",
            list(changed.values()),
        )
        self._is_table["settings"] = True

    def _show(self, names: Iterable[str]) -> None:
        """Make the views of some nodes. A view in the database reads other nodes by their names."""
        for name in names:
            node = self._nodes[name]
            stored = self._stored.get((node.table[1], node.table[2]))
            if name == "settings" and name not in self._is_table:
                self._show_settings()
            elif name not in self._is_table and stored:
                self._is_table[name] = False
                self._show(node.parents if stored == "VIEW" else ())
                self.connection.execute(f"create view {node.relation} as from {self.before(name)}")

    def _build(self, name: str) -> None:
        """A model may read its own earlier rows, as a cache."""
        node = self._nodes[name]
        self._show([*node.parents, name])
        draft = quoted(*node.table[:2], "draft of a model")
        if node.is_python:
            self.connection.register("python_rows", node.run_python(self.connection))
        self.connection.execute(f"create table {draft} as\n{'from python_rows' if node.is_python else node.code}")
        self.connection.execute(f"drop view if exists {node.relation}")
        self.connection.execute(f"alter table {draft} rename to {quoted(node.table[2])}")
        self._is_table[name] = True


def _declared_meta(path: Path) -> dict[str, Any]:
    """A model's meta in the YAML files beside it."""
    meta: dict[str, Any] = {}
    for file in sorted([*path.parent.glob("*.yml"), *path.parent.glob("*.yaml")]):
        try:
            text = file.read_text(encoding="utf-8-sig")
            for model in yaml.safe_load(text).get("models", []) if path.stem in text else []:
                if isinstance(model, dict) and model.get("name") == path.stem:
                    meta |= model.get("meta", {}) | model.get("config", {}).get("meta", {})
        except (yaml.YAMLError, UnicodeError, AttributeError, TypeError) as error:
            raise InputError(f"{file} names {path.stem}, and is not a valid list of dbt models: {error}") from None
    return meta
