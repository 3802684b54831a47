"""`neardup run` and `neardup report`: build the dbt project on a workspace, and say how it went."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection
from filelock import FileLock, Timeout

from neardup import last_command, project, summary
from neardup.report import write_report
from neardup.report.lineage import write_lineage
from neardup.tables import Tables, last_build, open_tables
from neardup_udfs.building import preparation
from neardup_udfs.common import settings
from neardup_udfs.common.errors import InputError, OutOfTimeError, UnfinishedError
from neardup_udfs.common.workspace import DATABASE_NAME, Workspace, busy, make_ready, set_aside
from neardup_udfs.state import publishing

_DESCRIBED = "described.json"
_KNOWN_ERROR = re.compile(r"\b(InputError|OutOfTimeError): (.*)")
_DAMAGE = re.compile(
    r"corrupt database|checksum .* does not match|could not read enough bytes|Serialization Error", re.I
)


@contextmanager
def exclusive(workspace: Workspace) -> Iterator[None]:
    """Hold a workspace against other runs."""
    database = workspace.root / DATABASE_NAME
    make_ready(database)
    try:
        lock = FileLock(workspace.root / ".lock").acquire(timeout=0)
    except Timeout:
        raise busy(workspace.root) from None
    with lock:
        yield


def errors_of(outcome: Any) -> dict[str, str]:
    """The message of each node that could not be built."""
    if isinstance(outcome.exception, KeyboardInterrupt):
        raise KeyboardInterrupt
    if outcome.exception:
        return {"dbt": str(outcome.exception)}
    return {result.node.name: str(result.message) for result in outcome.result if result.status == "error"}


def raise_for(errors: dict[str, str], workspace: Workspace, user_rules: list[Path]) -> None:
    """Turn dbt's errors into one that names the cause."""
    for message in errors.values():
        if known := _KNOWN_ERROR.search(message):
            raise (InputError if known[1] == "InputError" else OutOfTimeError)(known[2])
    for name, message in errors.items():
        cause = "\n".join(line for line in message.splitlines() if line.strip())[-1500:]
        if "No space left" in message:
            raise UnfinishedError(f"The disk that holds {workspace.root} is full. Free some space and run again.")
        if "max_temp_directory_size" in message:
            raise UnfinishedError(
                f"The model {name} needs more scratch space than spill_limit allows. "
                "If the disk has room, raise it, as in --set spill_limit=100GB."
            )
        if "Out of Memory" in message:
            raise UnfinishedError(f"The model {name} ran out of memory. Raise it with --set memory_limit=8GB.")
        for rule in user_rules:
            if name in (rule.stem, "objections", "judged_differences", "signal_values"):
                where = str(rule) if name == rule.stem else f"A file in {rule.parent}"
                raise InputError(
                    f"{where} must be SQL that returns a_chunk, b_chunk, action and reason for a rule, "
                    "a_chunk, b_chunk and difference_number for an excuse, "
                    f"or a_doc_id, b_doc_id and value for a signal.\n{cause}"
                )
        raise UnfinishedError(f"The step {name} failed. dbt's log is in {workspace.cache / 'logs'}.\n{cause}")


def run(workspace: Workspace, chosen: dict[str, Any], user_rules: list[Path]) -> int:
    """Build with the chosen settings, write the report, print a summary and give the exit status."""
    known = {name: value for name, value in chosen.items() if name in settings.KINDS}
    values = settings.validate(project.defaults() | known | {"workspace": str(workspace.root)})
    with exclusive(workspace):
        preparation.stage_input(values)

        # dbt takes a second to import, which bad input should not have to wait for.
        from neardup.dbt_session import DbtSession

        session = DbtSession(workspace, project.with_rules(workspace, user_rules), chosen)
        build = ("build", "--exclude-resource-type", "unit_test")
        errors = errors_of(session.invoke(*build))
        if any(map(_DAMAGE.search, errors.values())):
            print("The database is damaged. Building it again from the state and the caches.", file=sys.stderr)
            set_aside(workspace.root / DATABASE_NAME)
            errors = errors_of(session.invoke(*build))
        raise_for(errors, workspace, user_rules)

        described = session.described()
        (workspace.cache / _DESCRIBED).write_text(described, encoding="utf-8")
        with open_tables(workspace) as tables:
            write_lineage(tables, workspace, described)
            if tables.failures:
                print(summary.failure(tables, workspace), file=sys.stderr)
                return 1
            print(summary.success(tables, workspace), flush=True)
        publishing.acknowledge(workspace)
    return 0


def report_through(connection: DuckDBPyConnection, failures: list[dict[str, Any]], workspace: Workspace) -> None:
    """The entry point by which any dbt build ends with its report."""
    write_report(Tables(connection, failures), workspace)


def report(workspace: Workspace) -> None:
    """Write the report and the lineage docs of the last build."""
    with open_tables(workspace) as tables:
        path = write_report(tables, workspace)
        is_published = last_build(workspace).get("is_published")
        said = summary.success(tables, workspace) if is_published else summary.shown(path)
    # The project of the last `neardup run` has the user's own rules too.
    if last_command.read(workspace) and (workspace.cache / _DESCRIBED).exists():
        described = (workspace.cache / _DESCRIBED).read_text(encoding="utf-8")
    else:
        from neardup.dbt_session import DbtSession

        described = DbtSession(workspace, project.home(), {}).described()
    with open_tables(workspace) as tables:
        write_lineage(tables, workspace, described)
    print(said)
