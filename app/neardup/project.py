"""Finds the dbt project that the command line runs, and adds the user's rules to it."""

import glob
import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from neardup_udfs.common.errors import InputError

_FILES = ("dbt_project.yml", "profiles.yml")
_FOLDERS = ("macros", "models", "seeds", "tests/data")
_RULE_SUFFIXES = (".sql", ".yml", ".yaml", ".md")


@cache
def home() -> Path:
    """The dbt project: inside the wheel, or else the checkout."""
    packaged = Path(__file__).parent / "dbt_project"
    return packaged if packaged.is_dir() else Path(__file__).parents[2]


@cache
def defaults() -> dict[str, Any]:
    """Every setting's default."""
    content = yaml.load((home() / "dbt_project.yml").read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    return dict(content["vars"]["neardup_defaults"])


def pattern(name: str) -> str:
    """A file of the project, as DuckDB's readers need it."""
    return glob.escape(str(home() / name))


def contents(rules: Sequence[Path] = ()) -> dict[str, bytes]:
    """Each file of the project, with the user's own models. One named like a built-in one replaces it."""
    root, replaced = str(home()), {path.name for path in rules if path.suffix == ".sql"}
    found = list(_FILES)
    for part in _FOLDERS:
        for folder, _, names in os.walk(home() / part):
            place = folder[len(root) + 1 :].replace(os.sep, "/")
            own = [name for name in names if not name.endswith(".pyc") and (part != "models" or name not in replaced)]
            found += [f"{place}/{name}" for name in own]
    files = {name: Path(root, name).read_bytes() for name in sorted(found)}
    return files | {f"models/yours/{path.name}": path.read_bytes() for path in rules}


def rule_files(folder: Path | None, kind: str = "rules") -> list[Path]:
    """The SQL models in a folder of `rules`, `excuses` or `signals`, with their YAML and Markdown."""
    if folder is None:
        return []
    found = sorted(path for path in folder.glob("*") if path.suffix in _RULE_SUFFIXES and not path.name.startswith("."))
    if not any(path.suffix == ".sql" for path in found):
        raise InputError(
            f"{folder} holds no .sql file. --{kind} takes a folder with one SQL model for each {kind[:-1]}."
        )
    taken = {Path(name).stem for name in contents() if name.startswith(("models/", "seeds/"))}
    taken -= set(defaults().get(kind, []))
    for path in found:
        if path.suffix == ".sql" and (not path.stem.isidentifier() or path.stem in taken):
            raise InputError(
                f"{path} needs another name: letters, digits and underscores, and not one of neardup's models."
            )
    return found
