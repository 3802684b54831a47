"""Which of the tables that a dbt invocation publishes from were built from something else than it would build.

The table `builds` has a row for each node that a publication rests on: the key of the code and settings that it was
last built with, and the number of the invocation that built it.
"""

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from neardup_udfs.common.errors import InputError

FIRST, GATE, LAST = (f"model.neardup.{name}" for name in ("staged_input", "gate", "exports"))
ROW = "struct(node varchar, build_key varchar, invocation bigint, is_built boolean, refusal varchar)"
Record = dict[str, Any]
_REMEDY = "To publish, run `dbt build` with no selection: it reuses what is cached."


def _reachable(starts: Iterable[str], edges: Mapping[str, list[str]]) -> set[str]:
    found, waiting = set(), list(starts)
    while waiting:
        if (node := waiting.pop()) not in found:
            found.add(node)
            waiting += edges.get(node, [])
    return found


@dataclass(frozen=True)
class Invocation:
    """Each node's parents and build key, and the nodes that dbt is about to build."""

    parents: dict[str, list[str]]
    keys: dict[str, str]
    selected: set[str]

    @classmethod
    def of(cls, nodes: Mapping[str, Record], selected: Iterable[str], settings: object) -> Self:
        """From dbt's graph. An ephemeral model has no table, so its SQL and parents count as its children's."""
        inlined = {node: each["parents"] for node, each in nodes.items() if each["is_ephemeral"]}
        parents, keys = {}, {}
        for node in nodes.keys() - inlined.keys():
            read = _reachable(nodes[node]["parents"], inlined)
            parents[node] = sorted(read - inlined.keys())
            code = [nodes[each]["checksum"] for each in [node, *sorted(read & inlined.keys())]]
            keys[node] = hashlib.sha256(json.dumps([code, settings]).encode()).hexdigest()[:16]
        return cls(parents, keys, set(selected) & keys.keys())

    def below(self, top: str) -> set[str]:
        """A node and all that rest on it."""
        children: dict[str, list[str]] = {}
        for node, parents in self.parents.items():
            for parent in parents:
                children.setdefault(parent, []).append(node)
        return _reachable([top], children)

    def above(self, nodes: Iterable[str]) -> set[str]:
        """Some nodes and all that they rest on."""
        return _reachable(nodes, self.parents)

    def stale(self, node: str, records: Mapping[str, Record]) -> str | None:
        """Why the table of a node that is not selected differs from what building it would give."""
        record = records.get(node)
        if record is None or not record["is_built"]:
            return "were not built, or their last build did not finish"
        if record["build_key"] != self.keys[node]:
            return "were built with other settings or SQL"
        for parent in self.parents[node]:
            if parent in self.selected or records.get(parent, record)["invocation"] > record["invocation"]:
                return "are older than a table that they read"
        return None


def plan(
    invocation: Invocation,
    earlier: list[Record],
    changed_sources: Callable[[], str | None],
    changed_settings: Sequence[str] = (),
) -> list[Record]:
    """The rows of `builds` as an invocation starts. The gate's row has the reason not to publish, if there is one."""
    records = {record["node"]: record for record in earlier}
    own = {node for node in invocation.below(GATE) if node.startswith("model.neardup.")}
    publishing = own & invocation.selected
    # The user's models that feed the input are not ours to judge, but those that lie between ours are.
    rested_on = (invocation.above(publishing) & invocation.below(FIRST)) - invocation.selected
    names: dict[str, list[str]] = {}
    for node in sorted(rested_on):
        if fault := invocation.stale(node, records):
            names.setdefault(fault, []).append(node.split(".")[-1])
    reasons = [
        f"These models are not selected, and {fault}: {', '.join(listed[:3])}"
        + (f" and {len(listed) - 3} more." if len(listed) > 3 else ".")
        for fault, listed in names.items()
    ]
    if reasons and changed_settings:
        reasons.append(f"These settings have changed: {', '.join(changed_settings)}.")
    reads_history = any(
        node in (GATE, LAST) or any(parent.startswith("source.neardup.") for parent in invocation.parents[node])
        for node in publishing
    )
    if FIRST in rested_on and reads_history and not reasons and (change := changed_sources()):
        reasons.append(change)

    refusal = " ".join(["Nothing was published.", *reasons, _REMEDY]) if reasons else None
    if refusal and GATE not in invocation.selected:
        raise InputError(refusal)
    number = max((record["invocation"] for record in earlier), default=0) + 1
    for node in invocation.selected & invocation.above(own):
        records[node] = {"node": node, "build_key": invocation.keys[node], "invocation": number, "is_built": False}
    return [record | {"refusal": refusal if node == GATE else None} for node, record in records.items()]
