"""What `neardup run` prints in place of dbt's log."""

import shlex
from pathlib import Path

from neardup.advice import Advice
from neardup.explain.terminal import printable
from neardup.label_uses import LABEL_COUNTS
from neardup.tables import Tables
from neardup.wording import counted, shortened
from neardup_udfs.common.workspace import DEFAULT_FOLDER, Workspace

_EXAMPLE_ROWS = 3


def shown(path: Path) -> str:
    """A path as short as the current folder allows."""
    return str(path.relative_to(Path.cwd())) if path.is_relative_to(Path.cwd()) else str(path)


def workspace_option(workspace: Workspace) -> str:
    """What a command needs to name this workspace."""
    return "" if shown(workspace.root) == DEFAULT_FOLDER else f" -w {shlex.quote(shown(workspace.root))}"


def success(tables: Tables, workspace: Workspace) -> str:
    """The summary of a published run."""
    run = tables.row("select * from current_run")
    rungs = tables.rows(
        "select rung, count(*) as count from item_fates where level = 'document' and fate = 'dropped' "
        "group by rung order by rung"
    )
    by_rung = " ({})".format(", ".join("{count:,} {rung}".format(**row) for row in rungs)) if rungs else ""
    references = tables.row("select count(*) as count from documents where is_reference")["count"]
    export = tables.row("select file from exports where starts_with(file, 'kept_documents')")["file"]
    advice, card = Advice(tables, workspace_option(workspace)), tables.row("select * from calibration_card")
    learned = tables.row("select * from score_card")
    uses = "; ".join("{pairs:,} for {used_for}".format(**row) for row in tables.rows(LABEL_COUNTS))
    lines = {
        "Definition": card["definition"],
        "Documents": f"{run['documents'] - references:,} read, {run['documents_dropped']:,} dropped{by_rung}, "
        f"{run['documents'] - references - run['documents_dropped']:,} kept"
        + (f", against {references:,} in the reference" if references else ""),
        "Chunks": f"{run['chunks']:,} in all, {run['chunks_dropped']:,} dropped, "
        f"{run['texts_embedded']:,} texts embedded",
        "Review": advice.waiting(),
        "Unmerged": advice.held(),
        "Labels": uses and f"{counted(card['all_labelled'], 'pair')}: {uses}",
        "Threshold": card["explanation"],
        "Score": learned["explanation"] if learned["pairs"] and card["score_name"] != "learned" else None,
        "Others": advice.other_definitions(),
        "Kept": shown(workspace.root / export),
        "Report": shown(workspace.root / "report.html"),
    }
    if not (workspace.root / "report.html").exists():
        del lines["Report"]
    notes = [f"Note: {row['message']}" for row in tables.rows("select message from notices")]
    table = [f"{label:<10} {value}" for label, value in lines.items() if value]
    return "\n".join(map(printable, [*notes, *table, f"Next: {advice.next_step()}"]))


def failure(tables: Tables, workspace: Workspace) -> str:
    """Which tests failed, with some of their rows, and where to look."""
    lines = []
    for failed in tables.failures:
        lines.append(f"The data test {failed['name']} failed. {' '.join(failed['description'].split())}".rstrip())
        for row in tables.rows(f"select * from ({failed['sql']}\n) limit {_EXAMPLE_ROWS}") if failed["sql"] else []:
            lines.append("  " + ", ".join(f"{name}: {shortened(value)}" for name, value in row.items()))
    lines.append(
        "Nothing was published: the log, the kept tables and the exports are as the last good run left them. "
        f"See {shown(workspace.root / 'report.html')}."
    )
    return "\n".join(map(printable, lines))
