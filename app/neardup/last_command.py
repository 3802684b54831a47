"""Remembers the `neardup run` that made a workspace's last build, so that the review page can repeat it."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from boltons.fileutils import atomic_save

from neardup.tables import last_build
from neardup_udfs.common.workspace import Workspace


class Command(NamedTuple):
    arguments: list[str]
    folder: str


def record(workspace: Workspace, arguments: Sequence[str]) -> None:
    """It goes in the build's own record, so that any later build forgets it."""
    build = last_build(workspace) | {"command": Command(list(arguments), str(Path.cwd()))}
    with atomic_save(str(workspace.last_build), overwrite_part=True) as file:
        file.write(json.dumps(build).encode())


def read(workspace: Workspace) -> Command | None:
    stored = last_build(workspace).get("command")
    return Command(*stored) if stored and stored[0][0] == "run" and Path(stored[1]).is_dir() else None
