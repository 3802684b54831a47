"""Puts a rule or an excuse in force in an overlay of the last build."""

from collections.abc import Mapping
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

import jinja2
import yaml

from neardup import project
from neardup.runner.overlay import Overlay
from neardup.trying.templates import Renderer
from neardup_udfs.building.compiled import Node
from neardup_udfs.common.errors import InputError

# The columns by which each kind of model is known, and the models that gather those in force.
_KINDS = {
    "rule": ({"a_chunk", "b_chunk", "action", "reason"}, ("objections", "first_objections")),
    "excuse": ({"a_chunk", "b_chunk", "difference_number"}, ("judged_differences",)),
}


def put_in_force(overlay: Overlay, path: Path, variables: Mapping[str, Any]) -> tuple[str, str]:
    """Add a model, or replace the one of its name. Gives its kind and its name among the nodes."""
    nodes = overlay.nodes
    gatherer_of = {key: name for _, gatherers in _KINDS.values() for name in gatherers for key in nodes[name].parents}
    gathered = {key.split(".")[-1]: key for key in gatherer_of}
    listed_as = [kind for kind in _KINDS if path.stem in _listed(overlay, kind)]
    key = gathered.get(path.stem, path.stem) if listed_as else path.stem
    built_in = [name for kind in _KINDS for name in project.defaults()[f"{kind}s"]]
    if not path.stem.isidentifier() or (key in nodes and not listed_as and key not in built_in):
        raise InputError(f"{path} needs another name: letters, digits and underscores, and not one of neardup's.")
    earlier = nodes.get(key) or Node([*nodes["settings"].table[:2], path.stem])
    node = Node(earlier.table, meta=earlier.meta | _declared_meta(path))
    try:
        _renderer(overlay, variables).render(path.read_text(encoding="utf-8-sig"), node)
        if key in node.parents:
            raise InputError("it reads itself")
        _refuse_a_cycle(overlay, key, node, "it")
        overlay.replace(key, node)
        columns = {name.lower() for name in overlay.connection.sql(f"from {overlay.after(key)}").columns}
    except (jinja2.TemplateError, InputError, OSError, UnicodeError, TypeError) as error:
        raise InputError(f"{path} cannot be run: {error}") from None

    kind = next((kind for kind, (needed, _) in _KINDS.items() if needed <= columns), None)
    if kind is None or listed_as not in ([], [kind]):
        raise InputError(
            f"{path} must return a_chunk and b_chunk, with action and reason if it is a rule, "
            "or with difference_number if it is an excuse."
        )
    _list(overlay, kind, path.stem)
    name = gatherer_of.get(key, _KINDS[kind][1][0])
    [template] = (project.home() / "models").rglob(f"{name}.sql")
    gatherer = replace(nodes[name])
    _renderer(overlay, variables).render(template.read_text(encoding="utf-8"), gatherer)
    _refuse_a_cycle(overlay, name, gatherer, str(path), among=node.parents, kinds=f"the {kind}s")
    overlay.replace(name, gatherer)
    return kind, key


def _refuse_a_cycle(
    overlay: Overlay, key: str, node: Node, who: str, among: list[str] | None = None, kinds: str = "the rules"
) -> None:
    try:
        TopologicalSorter({name: each.parents for name, each in (overlay.nodes | {key: node}).items()}).prepare()
    except CycleError as error:
        later = next(name for name in error.args[1] if name in (among or node.parents))
        raise InputError(f"{who} reads {later}, which comes after {kinds} and depends on them.") from None


def _listed(overlay: Overlay, kind: str) -> list[str]:
    return [*overlay.settings[f"{kind}s"], *overlay.settings[f"extra_{kind}s"]]


def _renderer(overlay: Overlay, variables: Mapping[str, Any]) -> Renderer:
    settings = {f"neardup_{name}": value for name, value in overlay.settings.items()}
    return Renderer(overlay.nodes, {"neardup_defaults": project.defaults(), **settings, **variables})


def _list(overlay: Overlay, kind: str, name: str) -> None:
    """List a model in the settings, as --rules or --excuses would."""
    settings = overlay.settings
    changes = {f"skip_{kind}s": [each for each in settings[f"skip_{kind}s"] if each != name]}
    if name not in _listed(overlay, kind):
        changes[f"extra_{kind}s"] = [*settings[f"extra_{kind}s"], name]
    if kind == "rule" and name not in settings["active_rules"]:
        changes["active_rules"] = [*settings["active_rules"], name]
        if set(settings["active_rules"]) <= set(settings["wording_vetoes"]):
            changes["wording_vetoes"] = [*settings["wording_vetoes"], name]
    overlay.change_settings(changes)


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
