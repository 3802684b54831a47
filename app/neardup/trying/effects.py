"""Compares a trial's tables with the last build's, and words the difference."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from neardup import project
from neardup.runner.overlay import ModelError, Overlay
from neardup.tables import open_tables, overtaken_run
from neardup.trying.trial import put_in_force
from neardup_udfs.common.errors import InputError
from neardup_udfs.common.workspace import Workspace

_EXAMPLES = 10
_COMPARED = ("item_fates", "verdicts", "objections", "pair_evidence", "label_scores")

# A chunk that only follows its document is not a merge of its own.
_MERGES = """
select
    if(later.fate = 'kept', 'stopped', 'allowed') as change,
    earlier.level,
    item_id,
    coalesce(later.canonical_id, earlier.canonical_id) as keeper_id,
    coalesce(
        later.reason, if(decided.decision != 'merge', decided.reason, null), 'its keeper or its group changes'
    ) as reason
from {old_item_fates} as earlier
inner join {item_fates} as later using (level, item_id)
left join {verdicts} as decided
    on decided.level = earlier.level
    and decided.a_id = least(item_id, earlier.canonical_id)
    and decided.b_id = greatest(item_id, earlier.canonical_id)
where list_sort([earlier.fate, later.fate]) = ['dropped', 'kept']
order by change desc, earlier.level desc, item_id
"""
_UNKNOWN = """
select count(*) as unknown_rows
from {tried} as tried
anti join {pair_evidence} as known
    on least(tried.a_chunk, tried.b_chunk) = known.a_chunk and greatest(tried.a_chunk, tried.b_chunk) = known.b_chunk
"""
_LABELS = """
with pairs as (
    select
        pair_key,
        bool_or((a_chunk, b_chunk) in (select (a_chunk, b_chunk) from {old_objections})) as was_held,
        bool_or((a_chunk, b_chunk) in (select (a_chunk, b_chunk) from {objections})) as is_held,
        bool_or((a_chunk, b_chunk) in (
            select (least(a_chunk, b_chunk), greatest(a_chunk, b_chunk)) from {tried}
        )) as is_named
    from {pair_evidence}
    where pair_key in (select pair_key from {label_scores})
    group by pair_key
)
select
    label,
    count(pair_key) as labelled,
    count(*) filter (is_named) as applies_to,
    count(*) filter (is_held and not was_held) as newly_held,
    count(*) filter (was_held and not is_held) as newly_released
from (values ('duplicate'), ('distinct')) as labels (label)
left join (select pairs.*, consensus from pairs inner join {label_scores} using (pair_key)) on consensus = label
group by label
order by label desc
"""


def try_model(workspace: Workspace, path: Path, assignments: list[str], *, as_json: bool) -> str:
    """What a rule or an excuse would change, as text or JSON."""
    if path.suffix != ".sql" or not path.is_file():
        raise InputError(f"{path} is not a .sql file. Give one rule or one excuse.")
    with open_tables(workspace) as tables:
        is_published = tables.has("runs") and overtaken_run(tables) is None

    with Overlay(workspace) as trial:
        names = {f"old_{name}": trial.before(name) for name in ("item_fates", "objections")}
        kind, key = put_in_force(trial, path, _variables(assignments))
        try:
            names |= {name: trial.after(name) for name in _COMPARED} | {"tried": trial.after(key)}
        except ModelError as error:
            raise InputError(f"With {path}, {error}") from None

        def rows(sql: str) -> list[dict[str, Any]]:
            return list(trial.connection.sql(sql.format_map(names)).to_arrow_table().to_pylist())

        [counts] = rows("select count(*) as rows, count(distinct (a_chunk, b_chunk)) as pairs from {tried}")
        [unknown] = rows(_UNKNOWN)
        labels = {row.pop("label"): row for row in rows(_LABELS)}
        effects = {"name": path.stem, "kind": kind, **counts, "merges": rows(_MERGES), "labels": labels}
        effects |= {**unknown, "is_published": is_published}
    return json.dumps(effects, ensure_ascii=False) if as_json else _worded(effects)


def _variables(assignments: list[str]) -> dict[str, Any]:
    """As in `neardup run`, `--set by_team=true` sets the var `neardup_by_team`."""
    variables = {}
    for assignment in assignments:
        name, equals, text = assignment.partition("=")
        if not equals or name.removeprefix("neardup_") in project.defaults():
            raise InputError(f"--set takes NAME=VALUE for a var of the model's own, and got {assignment!r}.")
        value: Any = text
        with suppress(yaml.YAMLError):
            value = typed if isinstance(typed := yaml.safe_load(text), bool | int | float | list) else text
        variables[name] = variables[f"neardup_{name}"] = value
    return variables


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _worded(effects: Mapping[str, Any]) -> str:
    pairs = _counted(effects["pairs"], "pair")
    does = f"objects to {pairs}"
    if effects["kind"] == "excuse":
        does = f"covers {_counted(effects['rows'], 'difference')} in {pairs}"
    lines = [f"{effects['kind'].capitalize():<11}{effects['name']} {does}"]
    if effects["unknown_rows"]:
        unknown = _counted(effects["unknown_rows"], "row")
        lines.append(f"Note       in {unknown}, a_chunk and b_chunk name no pair of pair_evidence, and have no effect")
    if not effects["is_published"]:
        lines.append("Note       the last build published nothing, so this compares with what it proposed")
    for change, label in (("stopped", "Stops"), ("allowed", "Allows")):
        merges = [merge for merge in effects["merges"] if merge["change"] == change]
        documents = sum(merge["level"] == "document" for merge in merges)
        lines.append(
            f"{label:<11}{_counted(documents, 'merge')} of documents and {len(merges) - documents:,} of chunks"
        )
        for merge in merges[:_EXAMPLES]:
            lines.append(" ".join(f"{merge['item_id']} into {merge['keeper_id']}: {merge['reason']}".split()))
            lines[-1] = "  " + "".join(filter(str.isprintable, lines[-1]))
        if len(merges) > _EXAMPLES:
            lines.append(f"  and {len(merges) - _EXAMPLES:,} more, which --json lists")

    def split(column: str) -> str:
        duplicates, distinct = (effects["labels"][label][column] for label in ("duplicate", "distinct"))
        return f"{_counted(duplicates, 'duplicate')} and {distinct:,} distinct"

    if any(row["labelled"] for row in effects["labels"].values()):
        lines.append(f"Labels     of {split('labelled')}, it applies to {split('applies_to')}")
        lines += [f"  newly held: {split('newly_held')}", f"  newly released: {split('newly_released')}"]
    else:
        lines.append("Labels     none to score it on")
    return "\n".join(
        [*lines, f"Nothing was published. To use it, give its folder to `neardup run` as --{effects['kind']}s."]
    )
