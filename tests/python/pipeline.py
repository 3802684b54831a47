"""Runs neardup and dbt for tests, and reads what they built."""

import io
import json
import os
import subprocess
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import duckdb

from neardup.cli import main

CHECKOUT = Path(__file__).parents[2]
DBT = Path(sys.executable).with_name("dbt")


def _paths(workspace):
    cache = workspace / "cache"
    return ["--target-path", str(cache / "target"), "--log-path", str(cache / "logs"), "--no-use-colors"]


def dbt(project, workspace, *arguments):
    """Run the dbt executable in a project, keeping all that it writes in the workspace."""
    environment = os.environ | {"NEARDUP_WORKSPACE": str(workspace)}
    command = [DBT, *arguments, *_paths(workspace)]
    return subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True)


def dbt_here(project, workspace, *arguments):
    """The same in this process and with neardup's shortcuts, which is quicker."""
    from dbt.cli.main import dbtRunner

    from neardup_udfs.building import dbt_internals, runtime

    # The shortcuts would take one target's parse for another's.
    words = [*arguments, *([] if arguments[0] == "deps" else [*_paths(workspace), "--no-partial-parse"])]
    with (
        chdir(project),
        patch.dict(os.environ, NEARDUP_WORKSPACE=str(workspace)),
        dbt_internals.shortcuts(),
        redirect_stdout(io.StringIO()) as out,
    ):
        try:
            outcome = dbtRunner().invoke(words)
        finally:
            runtime.close()
            dbt_internals.close_database()
    return subprocess.CompletedProcess(words, int(not outcome.success), out.getvalue(), str(outcome.exception or ""))


@dataclass
class Built:
    """A workspace, and how the command that last ran on it ended."""

    root: Path
    status: int = 0
    out: str = ""
    err: str = ""

    def rows(self, sql, *parameters):
        """A query's rows, as dicts."""
        with duckdb.connect(self.root / "neardup.duckdb", read_only=True) as connection:
            return connection.sql(sql, params=parameters or None).to_arrow_table().to_pylist()

    def column(self, sql, *parameters):
        """A query's first column."""
        return [next(iter(row.values())) for row in self.rows(sql, *parameters)]

    def value(self, sql, *parameters):
        """A query's one value."""
        [only] = self.column(sql, *parameters)
        return only

    def kept(self, prefix=""):
        """The kept documents whose ids start with a prefix."""
        return set(self.column("select doc_id from kept_documents where starts_with(doc_id, ?)", prefix))


class CommandLine:
    """Calls the command line in this process, which saves each run the import of dbt."""

    def __init__(self, folder, *, verifies=False):
        """The verifier takes minutes, so runs skip it unless it is what a test is about."""
        self.folder, self.verifies = folder, verifies
        self.root = folder / "workspace"

    def __call__(self, *arguments):
        """Run any command on this workspace, unless the arguments name another."""
        words = [str(argument) for argument in arguments]
        if words[0] != "init" and "-w" not in words:
            words += ["-w", str(self.root)]
        if words[0] == "run" and not self.verifies:
            words += ["--skip-rule", "unsupported_sentence"]
        with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
            try:
                status = main(words)
            except SystemExit as stop:
                status = stop.code
        return Built(self.root, status, out.getvalue(), err.getvalue())

    def write(self, rows, name="corpus.jsonl"):
        """Write rows as JSON Lines."""
        path = self.folder / name
        path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
        return path

    def run(self, rows, *options, status=0):
        """`neardup run` on rows, which must end with the given status."""
        built = self("run", self.write(rows), *options)
        assert built.status == status, built.out + built.err
        return built
