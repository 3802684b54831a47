"""Renders a model's Jinja with neardup's macros, since starting dbt would take longer than all the rest of a trial."""

import re
from collections.abc import Callable, Mapping
from functools import cache, partial
from types import SimpleNamespace
from typing import Any

from jinja2 import StrictUndefined
from jinja2.sandbox import SandboxedEnvironment

from neardup import project
from neardup_udfs.building.compiled import Node, Nodes
from neardup_udfs.common.errors import InputError

_MACRO = re.compile(r"\{%-?\s*macro\s+(\w+)")
_OWN_PROJECT = "yours"
_REQUIRED = object()


class _Return(Exception):
    """How a dbt macro gives a value."""


def _return(value: Any) -> None:
    raise _Return(value)


class Renderer:
    """Has dbt's `ref`, `source`, `var`, `config` and `graph`, for the nodes of a build."""

    def __init__(self, nodes: Nodes, variables: Mapping[str, Any]) -> None:
        self._nodes, self._variables = nodes, variables
        self._node = Node([])
        self._environment = SandboxedEnvironment(
            extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"], undefined=StrictUndefined
        )
        self._module = cache(lambda source: self._environment.from_string(source).module)
        sources = [path.read_text(encoding="utf-8") for path in (project.home() / "macros").rglob("*.sql")]
        macros = {name: partial(self._call, source, name) for source in sources for name in _MACRO.findall(source)}
        self._described: dict[str, Any] = {}
        functions: dict[str, Callable[..., Any]] = {
            "ref": self._ref,
            "source": self._source,
            "var": self._var,
            "config": self._config,
            "return": _return,
        }
        self._environment.globals.update({**macros, **functions}, neardup=SimpleNamespace(**macros), execute=True)
        self._environment.globals.update(
            project_name=_OWN_PROJECT, target={"name": ""}, graph={"nodes": self._described}
        )
        # A trial reuses no earlier rows.
        self._environment.globals.update(this=None, flags={"FULL_REFRESH": True})

    def render(self, template: str, node: Node) -> None:
        """Give a node its code, its parents and the meta that the template sets."""
        for key, each in self._nodes.items():
            for package in (_OWN_PROJECT,) if "." in key else ("neardup", _OWN_PROJECT):
                self._described[f"model.{package}.{key.split('.')[-1]}"] = {"config": {"meta": each.meta}}
        self._node, node.parents = node, []
        node.code = self._environment.from_string(template).render()

    def _call(self, source: str, name: str, /, *arguments: Any, **options: Any) -> Any:
        try:
            return getattr(self._module(source), name)(*arguments, **options)
        except _Return as returned:
            return returned.args[0]

    def _ref(self, *names: str) -> str:
        """As in dbt, a name alone means the user's own model before neardup's."""
        found = [key for key in self._nodes if key.split(".")[-1] == names[-1] and not key.startswith("source.")]
        return self._read(sorted(found, key=lambda key: ("." in key) == (names[0] == "neardup")), names[-1])

    def _source(self, source: str, table: str) -> str:
        return self._read([key for key in self._nodes if key.split(".")[2:] == [source, table]], table)

    def _read(self, found: list[str], name: str) -> str:
        if not found:
            raise InputError(f"the last build has no {name}")
        self._node.parents.append(found[0])
        return self._nodes[found[0]].relation

    def _var(self, name: str, default: Any = _REQUIRED) -> Any:
        if (value := self._variables.get(name, default)) is _REQUIRED:
            raise InputError(f"the var {name} has no value. Give it with --set {name}=VALUE")
        return value

    def _config(self, meta: Mapping[str, Any] | None = None, **_: Any) -> str:
        self._node.meta = self._node.meta | dict(meta or {})
        return ""
