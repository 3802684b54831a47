"""What "duplicate" means. A definition is a YAML file: one of those in this folder, or the user's own."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, Literal

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError

from neardup_udfs.common import settings
from neardup_udfs.common.errors import InputError

BUILT_IN = ("same_facts", "nothing_new", "same_story", "same_thing")
# Columns of the `settings` model that come from the definition.
COLUMNS = {
    "definition_name": "varchar",
    "question": "varchar",
    "support": "varchar",
    "wording_vetoes": "varchar[]",
    "also_merges": "varchar[]",
    "keeper_order": "varchar",
    "labels_passages": "boolean",
    "built_in_definitions": "struct(name varchar, summary varchar, also_merges varchar[], min_tokens integer)[]",
}
# A definition says what merges. Input, models and resources are the run's, and so is whatever adds a dbt model.
_SETTABLE = {
    *("skip_rules", "skip_excuses", "skip_signals", "min_tokens", "min_jaccard", "max_score_drop", "stream_distance"),
    *("linkage", "split_floor", "max_group_size", "screen", "merge_tolerance", "merge_ceiling", "review_tolerance"),
    *("min_band_rate", "merge_labelled", "round_labels"),
}


class Definition(BaseModel):
    """See docs/definitions.md."""

    model_config = ConfigDict(extra="forbid")

    summary: str
    question: str | None
    support: Literal["mutual", "keeper", "none"]
    wording_vetoes: Literal["all"] | list[str]
    also_merges: list[Literal["excerpts", "versions", "same_words"]]
    keeper_order: Literal["standing", "fuller"]
    labels_passages: bool
    settings: dict[str, Any]


def _fields(path: Path) -> dict[str, Any]:
    try:
        fields = yaml.safe_load(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError, yaml.YAMLError) as error:
        raise InputError(f"The definition {path} cannot be read: {' '.join(str(error).split())}") from None
    if not isinstance(fields, dict):
        raise InputError(f"The definition {path} must be a YAML mapping, such as `extends: same_story`.")
    return fields


def _own_fields(path: Path) -> dict[str, Any]:
    """A user's definition, on top of the one that it extends."""
    if not path.is_file():
        raise InputError(f"There is no definition {str(path)!r}. Choose {', '.join(BUILT_IN)}, or name a YAML file.")
    if path.stem in BUILT_IN or not (path.stem.isidentifier() and path.stem.isascii()):
        raise InputError(
            f"{path} needs another name, since labels are stored under it: letters, digits and underscores, "
            "and not that of a built-in definition."
        )
    fields = _fields(path)
    if (parent := fields.pop("extends", BUILT_IN[0])) not in BUILT_IN:
        raise InputError(f"The definition {path} extends {parent!r}, but can extend only {', '.join(BUILT_IN)}.")
    base, own_settings = load(parent).model_dump(), fields.get("settings") or {}
    merged = base["settings"] | own_settings if isinstance(own_settings, dict) else own_settings
    return base | fields | {"settings": merged}


def load(name: str) -> Definition:
    """A built-in definition by name, or the user's by path."""
    fields = _fields(Path(__file__).with_name(f"{name}.yml")) if name in BUILT_IN else _own_fields(Path(name))
    try:
        definition = Definition.model_validate(fields)
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(
            f"The definition {name}: {fault['loc'][0]}: {fault['msg']}. See docs/definitions.md."
        ) from None
    if unknown := sorted(definition.settings.keys() - _SETTABLE):
        raise InputError(f"The definition {name} cannot set {unknown[0]}. It can set {', '.join(sorted(_SETTABLE))}.")
    if (definition.support == "keeper" or "excerpts" in definition.also_merges) and definition.keeper_order != "fuller":
        raise InputError(f"The definition {name} lets a text give way to a fuller one. Set keeper_order to fuller.")
    return definition


def apply(values: Mapping[str, Any], given: Collection[str]) -> dict[str, Any]:
    """Checked settings under their definition, with its columns. What the user has `given` outranks the definition."""
    name = values["definition"]
    definition = load(name)
    own = {key: settings.read(key, value) for key, value in definition.settings.items()}
    typed = settings.validate(
        dict(values)
        | {key: value for key, value in own.items() if key not in given}
        | {key: values[key] + value for key, value in own.items() if isinstance(value, list)}
    )
    rules = typed["rules"] + typed["extra_rules"]
    vetoes = rules if definition.wording_vetoes == "all" else definition.wording_vetoes
    if name not in BUILT_IN and (unknown := [rule for rule in vetoes if rule not in rules]):
        raise InputError(f"The definition {name} names no rule in {unknown[0]!r}. The rules are {', '.join(rules)}.")
    built_in = [(each, load(each)) for each in BUILT_IN]
    return (
        typed
        | definition.model_dump(include=set(COLUMNS))
        | {
            "definition": name if name in BUILT_IN else str(Path(name).absolute()),
            "definition_name": Path(name).stem,
            "question": None if "labelling_rule" in given else definition.question,
            "wording_vetoes": vetoes,
            "built_in_definitions": [
                other.model_dump(include={"summary", "also_merges"})
                | {"name": each, "min_tokens": other.settings.get("min_tokens")}
                for each, other in built_in
            ],
        }
    )
