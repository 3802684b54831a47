"""`neardup compare`."""

from typing import Any

from neardup.runner import planning
from neardup.runner.replaying import Replay
from neardup.running import exclusive, raise_for
from neardup.tables import open_tables
from neardup_udfs.building import finishing
from neardup_udfs.common.errors import InputError
from neardup_udfs.common.workspace import DATABASE_NAME, Workspace, connect_to_build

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
    with open_tables(workspace) as tables:
        tables.require("label_scores")
        if not tables.rows("select 1 from labelled_pairs, settings where is_whole != labels_passages limit 1"):
            raise InputError("There are no labels to score. Label a sample, and run again with --labels FILE.")
    with exclusive(workspace):
        plan = planning.plan(workspace, {"compare_models": models})
        with connect_to_build(workspace.root / DATABASE_NAME) as connection:
            replay = Replay(plan, workspace, connection)
            try:
                replay.build("model.neardup.model_comparison")
            finally:
                finishing.release()
        raise_for(replay, plan, workspace, [])
        with open_tables(workspace) as tables:
            rows = tables.rows("select * from model_comparison order by list_position(?, model)", models)
    print(_as_table(rows))
    print(
        f"\nThe mean cosine of random pairs and the median of duplicates. Of your {rows[0]['labels']:,} labelled "
        "pairs, those that bear on the threshold give the rates.\n"
        "A run with --model also counts the pairs that only that model finds."
    )
