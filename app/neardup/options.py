"""Turns the options of `neardup run` into settings."""

import argparse
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from neardup import project
from neardup_udfs.building.preparation import CURRENT
from neardup_udfs.common import settings
from neardup_udfs.common.errors import InputError


def _parse_set(assignment: str, rules: list[Path]) -> tuple[str, Any]:
    name, equals, text = assignment.partition("=")
    if not equals:
        raise InputError(f"--set takes NAME=VALUE, such as linkage=split, and got {assignment!r}.")
    name = name.strip().removeprefix("neardup_")
    if name in ("workspace", "relation"):
        raise InputError(f"{name} is for `dbt build`. On the command line, use -w and INPUT.")
    kind = settings.KINDS.get(name)
    value: Any = None if text in ("", "null") and not (name == "prefix" and not text) else text
    if kind is None or (kind.sql_type.endswith("[]") and text.startswith("[")):
        with suppress(yaml.YAMLError):
            value = yaml.safe_load(text)
    if kind is None and any(f"neardup_{name}" in rule.read_text("utf-8", "replace") for rule in rules):
        return name, value if isinstance(value, bool | int | float | list) else text
    return name, settings.read(name, value)


def _as_file(name: str) -> str:
    """A bare name would be taken for a seed."""
    return f"./{name}" if name.isidentifier() else name


def chosen_settings(options: argparse.Namespace, rules: list[Path]) -> dict[str, Any]:
    """The settings that the options set."""
    chosen = dict(_parse_set(assignment, rules) for assignment in options.set)
    flags = {
        "input": options.inputs,
        "reference": options.reference,
        "id_column": options.id_column,
        "text_column": options.text_column,
        "keep": options.keep,
        "definition": options.definition,
        "model": options.model,
        "quick": options.quick,
        "threshold": options.threshold,
        "labels": [_as_file(name) for name in options.labels],
        "skip_rules": options.skip_rule,
        "skip_excuses": options.skip_excuse,
    }
    for kind in ("rules", "excuses", "signals"):
        own = [path.stem for path in rules if path.suffix == ".sql" and path.parent == getattr(options, kind)]
        flags[f"extra_{kind}"] = [name for name in own if name not in project.defaults().get(kind, [])]
    for name, value in flags.items():
        if value not in (None, False, []):
            typed = settings.read(name, value)
            chosen[name] = chosen.get(name, []) + typed if isinstance(typed, list) else typed
    if options.threshold is not None:
        chosen = {"threshold_model": CURRENT, "threshold_chunker": CURRENT} | chosen
    return chosen
