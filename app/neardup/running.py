"""`neardup run` and `neardup report`: build a workspace, and say how it went."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import duckdb
import pyarrow.parquet as pq
from filelock import FileLock, Timeout

from neardup import project, summary
from neardup.report import write_report
from neardup.report.lineage import write_lineage
from neardup.runner import planning
from neardup.runner.replaying import Replay
from neardup.tables import Tables, last_build, open_tables
from neardup_udfs import __version__
from neardup_udfs.building import finishing, preparation
from neardup_udfs.common import settings
from neardup_udfs.common.errors import InputError, OutOfTimeError, UnfinishedError, is_full_disk
from neardup_udfs.common.workspace import DATABASE_NAME, Workspace, busy, connect_to_build, make_ready, set_aside
from neardup_udfs.inputs.columns import PREFIX
from neardup_udfs.state import publishing

_KNOWN_ERROR = re.compile(r"\b(InputError|OutOfTimeError): (.*)")
_DAMAGE = re.compile(
    r"corrupt database|checksum .* does not match|could not read enough bytes|Serialization Error", re.I
)


@contextmanager
def exclusive(workspace: Workspace) -> Iterator[None]:
    """Hold a workspace against other runs, once a forecast of the review page has let go of it."""
    database = workspace.root / DATABASE_NAME
    if not database.exists():
        make_ready(database)
    try:
        lock = FileLock(workspace.root / ".lock").acquire(timeout=0)
    except Timeout:
        raise busy(workspace.root) from None
    with lock, FileLock(workspace.database_lock):
        make_ready(database)
        yield


def _raise_if_known(message: str, workspace: Workspace) -> None:
    if known := _KNOWN_ERROR.search(message):
        raise (InputError if known[1] == "InputError" else OutOfTimeError)(known[2])
    if is_full_disk(message):
        raise UnfinishedError(
            f"The disk that holds {workspace.root} is full, or allows no larger file. The last published run is "
            "whole. Free some space and run again."
        )


def raise_for(replay: Replay, plan: planning.Plan, workspace: Workspace, user_rules: list[Path]) -> None:
    """If a step could not be done, raise an error that names the cause."""
    for failure in (failure for failure in replay.failures if failure["status"] == "error"):
        name, message = failure["name"], failure["message"]
        _raise_if_known(message, workspace)
        if "max_temp_directory_size" in message:
            raise UnfinishedError(
                f"The model {name} needs more scratch space than spill_limit allows. "
                "If the disk has room, raise it, as in --set spill_limit=100GB."
            )
        if "Out of Memory" in message:
            raise UnfinishedError(
                f"The model {name} ran out of memory. Raise memory_limit, as in --set memory_limit=8GB."
            )
        cause = "\n".join(line for line in message.splitlines() if line.strip())[-1500:]
        entry = {**plan.graph, **plan.tests}[failure["id"]]
        read = {key.rpartition(".")[2] for key in [*entry["parents"], *entry["inlined"]]}
        read |= {key.rpartition(".")[2] for each in entry["inlined"] for key in plan.graph[each]["parents"]}
        models = [rule for rule in user_rules if rule.suffix == ".sql"]
        if suspects := [rule for rule in models if rule.stem == name] or [rule for rule in models if rule.stem in read]:
            where = str(suspects[0]) if len(suspects) == 1 else f"A file in {suspects[0].parent}"
            raise InputError(
                f"{where} must be SQL that returns a_chunk, b_chunk, action and reason for a rule, "
                "a_chunk, b_chunk and difference_number for an excuse, "
                f"or a_doc_id, b_doc_id and value for a signal.\n{cause}"
            )
        raise UnfinishedError(f"The step {name} failed.\n{cause}")


def _build(workspace: Workspace, plan: planning.Plan, request: dict[str, Any], user_rules: list[Path]) -> int:
    """Raises `duckdb.Error` if the database is damaged, or cannot be written."""
    with connect_to_build(workspace.root / DATABASE_NAME) as connection:
        replay = Replay(plan, workspace, connection)
        try:
            build = replay.build_all(request)
        finally:
            finishing.release()
        if damage := [each["message"] for each in replay.failures if _DAMAGE.search(each["message"])]:
            raise duckdb.Error(damage[0])
        # What stopped a step may stop this too, and the step's message says more.
        has_error = any(each["status"] == "error" for each in replay.failures)
        with suppress(*((duckdb.Error, OSError) if has_error else ())):
            replay.note_what_was_built()
            built = {key: replay.as_built(key) for key in plan.graph}
            finishing.finish(workspace, built, build, connection)
            finishing.report(workspace, build, connection)
        raise_for(replay, plan, workspace, user_rules)

        tables = Tables(connection, replay.failures)
        write_lineage(tables, workspace, plan)
        if tables.failures:
            print(summary.failure(tables, workspace), file=sys.stderr)
            return 1
        print(summary.success(tables, workspace), flush=True)
    publishing.acknowledge(workspace)
    return 0


def run(workspace: Workspace, chosen: dict[str, Any], user_rules: list[Path]) -> int:
    """Build with the chosen settings, write the report, print a summary and give the exit status."""
    given = {name: value for name, value in chosen.items() if name in settings.KINDS}
    values = project.defaults() | given | {"workspace": str(workspace.root)}
    request = {"version": __version__, "target": "", "given": given, "settings": values}
    checked = settings.validate(values)
    try:
        with exclusive(workspace):
            # Bad input should not have to wait for dbt.
            preparation.check_named_files(checked)
            preparation.stage_input(checked)
            names = pq.read_schema(workspace.staged_input / "rows.parquet").names if user_rules else []
            plan = planning.plan(workspace, chosen, user_rules, [each for each in names if not each.startswith(PREFIX)])
            try:
                return _build(workspace, plan, request, user_rules)
            except duckdb.Error as error:
                if not _DAMAGE.search(str(error)):
                    raise
            print("The database is damaged. Building it again from the state and the caches.", file=sys.stderr)
            set_aside(workspace.root / DATABASE_NAME)
            return _build(workspace, plan, request, user_rules)
    except (duckdb.Error, OSError) as error:
        _raise_if_known(str(error), workspace)
        raise


def report_through(connection: duckdb.DuckDBPyConnection, failures: list[dict[str, Any]], workspace: Workspace) -> None:
    """The entry point by which any build ends with its report."""
    write_report(Tables(connection, failures), workspace)


def report(workspace: Workspace) -> None:
    """Write the report and the lineage docs of the last build."""
    with open_tables(workspace) as tables:
        path = write_report(tables, workspace)
        is_published = last_build(workspace).get("is_published")
        said = summary.success(tables, workspace) if is_published else summary.shown(path)
    # The plan of the last `neardup run` has the user's own rules too.
    last_plan = last_build(workspace).get("plan")
    plan = (last_plan and planning.load(Path(last_plan))) or planning.plan(workspace, {})
    with open_tables(workspace) as tables:
        write_lineage(tables, workspace, plan)
    print(said)
