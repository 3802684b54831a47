"""Runs neardup and dbt for tests, and reads what they built."""

import glob
import io
import json
import multiprocessing
import os
import subprocess
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path

import duckdb
import pyarrow.parquet as pq

from neardup.cli import main
from neardup_udfs import inputs, tune_memory
from neardup_udfs.building import statements
from neardup_udfs.common.quoting import literal

CHECKOUT = Path(__file__).parents[2]
_STAGED = duckdb.connect(config={"threads": 1})
# Each dbt command, and each sync to be killed, gets a process of its own, forked from one that has done their imports.
# Python has one such server, and so one list.
FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(
    [
        *("dbt.cli.main", "dbt.adapters.duckdb", "neardup_udfs.plugin", "neardup.cli"),
        *("neardup.syncing.pgvector", "neardup.syncing.qdrant", "pyarrow.acero"),
    ]
)


def _invoke(project, environment, words):
    from dbt.cli.main import dbtRunner

    tune_memory()
    os.chdir(project)
    os.environ.update(environment)
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        outcome = dbtRunner().invoke(words)
    return int(not outcome.success), out.getvalue(), err.getvalue() + str(outcome.exception or "")


def dbt(project, workspace, *arguments, **settings):
    """Run a dbt command in a project, keeping all that it writes in the workspace.

    Settings of one value reach dbt in environment variables, so that it need not parse everything again for another.
    """
    cache, words = workspace / "cache", list(map(str, arguments))
    environment = os.environ | {"NEARDUP_WORKSPACE": str(workspace)}
    environment |= {f"TEST_{name}": str(value) for name, value in settings.items()}
    if words[0] != "deps":
        words += ["--target-path", str(cache / "target"), "--log-path", str(cache / "logs"), "--no-use-colors"]
        words += ["--log-level-file", "none"]
    if settings:
        variables = {
            f"neardup_{name}": value if isinstance(value, list) else f"{{{{ env_var('TEST_{name}') }}}}"
            for name, value in settings.items()
        }
        words += ["--vars", json.dumps(variables)]
    with ProcessPoolExecutor(1, FORKS) as process:
        return subprocess.CompletedProcess(words, *process.submit(_invoke, project, environment, words).result())


def staged_rows(folder):
    """The rows of a staged input, as the source `input` gives them."""
    path = folder / "rows.parquet"
    rows = pq.read_table(path)
    query = statements.input_rows(literal(glob.escape(str(path))), inputs.load_staged(folder).text_column)
    texts = _STAGED.sql(query).select("_nd_text").to_arrow_table()["_nd_text"]
    return rows.set_column(rows.column_names.index("_nd_text"), "_nd_text", texts)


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

    def report_data(self):
        """What report.html holds for its scripts."""
        page = (self.root / "report.html").read_text(encoding="utf-8")
        return json.loads(page.partition('<script id="data" type="application/json">')[2].partition("</script>")[0])

    def kept(self, prefix=""):
        """The kept documents whose ids start with a prefix."""
        return set(self.column("select doc_id from kept_documents where starts_with(doc_id, ?)", prefix))


class CommandLine:
    """Calls the command line in this process, which saves each run its imports."""

    def __init__(self, folder, *, verifies=False):
        """The verifier takes minutes, so runs skip it unless it is what a test is about."""
        self.folder, self.verifies = folder, verifies
        self.root = folder / "workspace"

    def __call__(self, *arguments):
        """Run any command on this workspace, unless the arguments name another."""
        words = [str(argument) for argument in arguments]
        if words[0] != "init" and "-w" not in words:
            words += ["-w", str(self.root)]
        # The other cores have tests of their own, and on a few rows more threads only cost time.
        if words[0] == "run" and not any(word.startswith("threads=") for word in words):
            words += ["--set", "threads=1"]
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
