"""Finds the dbt project that the command line runs, and adds the user's rules to a copy of it."""

import hashlib
import shutil
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from neardup_udfs.common.errors import InputError
from neardup_udfs.common.workspace import Workspace

_PARTS = ("dbt_project.yml", "profiles.yml", "macros", "models", "seeds", "tests/data")
_RULE_SUFFIXES = (".sql", ".yml", ".yaml", ".md")


def home() -> Path:
    """The dbt project: inside the wheel, or else the checkout."""
    packaged = Path(__file__).parent / "dbt_project"
    return packaged if packaged.is_dir() else Path(__file__).parents[2]


@cache
def defaults() -> dict[str, Any]:
    """Every setting's default."""
    content = yaml.safe_load((home() / "dbt_project.yml").read_text(encoding="utf-8"))
    return dict(content["vars"]["neardup_defaults"])


def files(project: Path) -> list[Path]:
    """The files that make up a project, relative to it."""
    found = [path for part in _PARTS for path in [project / part, *(project / part).rglob("*")]]
    return sorted(path.relative_to(project) for path in found if path.is_file() and path.suffix != ".pyc")


def fingerprint(project: Path) -> str:
    """Changes with any file of a project."""
    digest = hashlib.sha256()
    for path in files(project):
        digest.update(str(path).encode() + (project / path).read_bytes())
    return digest.hexdigest()


def rule_files(folder: Path | None, kind: str = "rules") -> list[Path]:
    """The SQL models in a folder of `rules`, `excuses` or `signals`, with their YAML and Markdown."""
    if folder is None:
        return []
    found = sorted(path for path in folder.glob("*") if path.suffix in _RULE_SUFFIXES and not path.name.startswith("."))
    if not any(path.suffix == ".sql" for path in found):
        raise InputError(
            f"{folder} holds no .sql file. --{kind} takes a folder with one SQL model for each {kind[:-1]}."
        )
    taken = {path.stem for path in files(home()) if path.parts[0] in ("models", "seeds")} - set(
        defaults().get(kind, [])
    )
    for path in found:
        if path.suffix == ".sql" and (not path.stem.isidentifier() or path.stem in taken):
            raise InputError(
                f"{path} needs another name: letters, digits and underscores, and not one of neardup's models."
            )
    return found


def copy(target: Path) -> None:
    """Write a fresh copy of the project."""
    shutil.rmtree(target, ignore_errors=True)
    for path in files(home()):
        (target / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(home() / path, target / path)


def with_rules(workspace: Workspace, rules: list[Path]) -> Path:
    """A project that has the user's rules and excuses too. One named like a built-in one replaces it."""
    if not rules:
        return home()
    target = workspace.cache / "project"
    copy(target)
    for path in rules:
        folder = "rules/excuses" if path.stem in defaults()["excuses"] else "rules"
        shutil.copyfile(path, target / "models" / folder / path.name)
    return target
