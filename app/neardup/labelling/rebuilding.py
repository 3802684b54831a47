"""Repeats the last `neardup run` for the page, and notices any new build."""

import subprocess
import sys
import threading
from typing import Any

from neardup import last_command
from neardup.labelling.forecasting import built_at
from neardup.labelling.work import LabellingWork, read_work
from neardup.tables import last_build, open_tables
from neardup_udfs.common.errors import InputError
from neardup_udfs.common.workspace import Workspace

_LINES_SHOWN = 12


class Rebuilder:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._lock = threading.Lock()
        self._read_at, self._is_published = 0, True
        self._is_running = self._has_failed = False
        self._output: list[str] = []

    def read(self) -> LabellingWork:
        with open_tables(self._workspace) as tables:
            self._read_at, self._is_published = (
                built_at(self._workspace),
                last_build(self._workspace).get("is_published", True),
            )
            return read_work(tables, self._workspace)

    def newer_work(self) -> LabellingWork | None:
        """The results of a build that has ended since they were last read."""
        with self._lock:
            if self._is_running or built_at(self._workspace) == self._read_at:
                return None
            try:
                return self.read()
            except InputError:  # Another build has the database.
                return None

    def start(self) -> None:
        command = last_command.read(self._workspace)
        if command is None:
            raise InputError(
                "The last build did not come from `neardup run`. Repeat it yourself, and reload this page."
            )
        with self._lock:
            if self._is_running:
                return
            process = subprocess.Popen(
                [sys.executable, "-m", "neardup", *command.arguments, "-w", str(self._workspace.root)],
                cwd=command.folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                errors="replace",
            )
            self._is_running, self._has_failed, self._output = True, False, []
        threading.Thread(target=self._follow, args=(process,), daemon=True).start()

    def dismiss(self) -> None:
        """Forget how the last rebuild ended."""
        with self._lock:
            if not self._is_running:
                self._has_failed, self._output = False, []

    def status(self) -> dict[str, Any]:
        return {
            "is_running": self._is_running,
            "has_failed": self._has_failed,
            "is_published": self._is_published,
            "is_unread": built_at(self._workspace) != self._read_at,
            "output": "".join(self._output[-1 if self._is_running else -_LINES_SHOWN :]),
        }

    def _follow(self, process: subprocess.Popen[str]) -> None:
        with process:
            for line in process.stdout or []:
                self._output.append(line)
        self._output = [line for line in self._output if not line.startswith(("Step ", "Next: "))]
        self._has_failed, self._is_running = process.returncode != 0, False
