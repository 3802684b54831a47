"""`neardup sample`, `neardup label` and `neardup compare`."""

from pathlib import Path
from typing import Any

from neardup import project
from neardup.running import errors_of, exclusive, raise_for
from neardup.summary import workspace_option
from neardup.tables import Tables, open_tables
from neardup_udfs import labels
from neardup_udfs.errors import InputError
from neardup_udfs.workspace import Workspace

_SAMPLE = "select a_doc_id, b_doc_id, a_text, b_text, weight, stratum, population from label_sample"
_REVIEW = """
    select queue.a_doc_id, queue.b_doc_id, a_side.text as a_text, b_side.text as b_text, queue.reason
    from review_queue as queue
    inner join chunks as a_side on queue.a_chunk = a_side.chunk_id
    inner join chunks as b_side on queue.b_chunk = b_side.chunk_id
    order by queue.place
"""
_COMPARISON = {
    "model": ("model", "{}"),
    "random_pair_mean": ("random pairs", "{:.3f}"),
    "duplicate_median": ("duplicates", "{:.3f}"),
    "merge_threshold": ("threshold", "{:.2f}"),
    "false_merge_rate": ("false merges", "{:.1%}"),
    "false_merge_bound": ("at most", "{:.1%}"),
    "false_miss_rate": ("false misses", "{:.1%}"),
    "texts_per_second": ("texts a second", "{:.0f}"),
}


def _state_and_rule(tables: Tables, workspace: Workspace) -> tuple[Path, str]:
    tables.require("calibration_card")
    row = tables.row("select settings.is_demo, card.labelling_rule from settings, calibration_card as card")
    return workspace.state(is_demo=row["is_demo"]), row["labelling_rule"]


def sample(workspace: Workspace, target: Path) -> None:
    """Write the pairs to label next."""
    with open_tables(workspace) as tables:
        state, rule = _state_and_rule(tables, workspace)
        rows = tables.rows(_SAMPLE)
    # Answers given on the page since the last run are not in the database yet.
    answered = labels.answered_pairs(state)
    rows = [row for row in rows if labels.pair_key(row["a_text"], row["b_text"]) not in answered]
    labels.write_sample(rows, target, state)
    print(f"Wrote {len(rows):,} pairs to {target}.")
    if rows:
        print(f"The rule: {rule}")
        print("Fill in labeller, and is_duplicate with yes, no or unsure.")
        print(f"Next: `neardup run INPUT{workspace_option(workspace)} --labels {target}`.")


def label(workspace: Workspace, labeller: str, mode: str, port: int, *, open_browser: bool) -> None:
    """Serve the labelling page until Ctrl-C."""
    from neardup.labelling import LabellingWork, serve

    with open_tables(workspace) as tables:
        state, rule = _state_and_rule(tables, workspace)
        work = LabellingWork(state, rule, tables.rows(_SAMPLE), tables.rows(_REVIEW))
    serve(work, labeller, mode, port, open_browser)


def _as_table(rows: list[dict[str, Any]]) -> str:
    cells = [[heading for heading, _ in _COMPARISON.values()]]
    cells += [
        ["none" if row[key] is None else form.format(row[key]) for key, (_, form) in _COMPARISON.items()]
        for row in rows
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join([line[0].ljust(widths[0]), *map(str.rjust, line[1:], widths[1:])]) for line in cells)


def compare(workspace: Workspace, models: list[str]) -> None:
    """Score the workspace's labels under each model."""
    from neardup.dbt_session import DbtSession

    with open_tables(workspace) as tables:
        tables.require("label_scores")
        if not tables.rows("select 1 from label_scores limit 1"):
            raise InputError("There are no labels to score. Label a sample, and run again with --labels FILE.")
    with exclusive(workspace):
        session = DbtSession(workspace, project.home(), {"compare_models": models})
        raise_for(errors_of(session.invoke("run", "--select", "model_comparison")), workspace, [])
        with open_tables(workspace) as tables:
            rows = tables.rows("select * from model_comparison order by list_position(?, model)", models)
    print(_as_table(rows))
    print(
        f"\nThe mean cosine of random pairs and the median of duplicates. Rates come from {rows[0]['labels']:,} "
        "labels and their weights.\nA run with --model also counts the pairs that only that model finds."
    )
