"""What a published build leaves for `neardup check`: the models that decide, and the tables that they start from.

A model says how `check` treats it in `meta.check`, as docs/check.md describes. One that says nothing is run.
"""

import json
import secrets
import shutil
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from boltons.fileutils import atomic_save
from duckdb import DuckDBPyConnection

from neardup_udfs import __version__
from neardup_udfs.building.compiled import Node, Nodes, as_first_build, reachable, rows_of, types_of
from neardup_udfs.common.errors import InputError
from neardup_udfs.common.quoting import literal, quoted
from neardup_udfs.common.workspace import PARQUET, Workspace
from neardup_udfs.inputs.manifest import ROWS

ANSWERING = ("verdicts", "oversized_texts", "document_groups")
"""The models that an answer is read from."""
INPUT, KEEPERS = "input_rows", "stored_keepers"
"""The two models that are never run: `check` gives them the new document, and what the build kept."""
DOCUMENTS = "documents"
"""The snapshot leaves out the text of one that is a single row, since the input has it."""
_MANIFEST = "models.json"
_VECTORS = ("embedding", "_nd_embedding")
_ATTEMPTS, _PAUSE_SECONDS = 5, 0.1


@dataclass(frozen=True)
class Role:
    """A model's `meta.check`."""

    frozen: bool = False
    """The whole table stays as it was published."""
    empty: bool = False
    by: str | None = None
    """The column that says whose each published row is: a document's or a text's. The model is run for the new one."""
    without: tuple[str, ...] = ()
    """Columns that the published rows can do without."""
    finds: tuple[str, str] | None = None
    """A list column of the new rows, and the column in which its values are looked up to find neighbours."""
    again: bool = False
    """Once the neighbours are found, the search is run for them too, since the new document changes their rows."""
    pairs: tuple[str, str] | None = None
    """Only the rows that have the new document in one of these columns are wanted."""

    @classmethod
    def of(cls, name: str, node: Node) -> "Role":
        """Read a declaration."""
        declared = node.meta.get("check") or {}
        try:
            fields: dict[str, Any] = {declared: True} if isinstance(declared, str) else dict(declared)
            if "finds" in fields:
                [fields["finds"]] = fields["finds"].items()
            return cls(**fields)
        except (TypeError, ValueError, AttributeError):
            raise InputError(f"The meta.check of {name} is not valid. docs/check.md lists what it can be.") from None


@dataclass(frozen=True)
class Snapshot:
    """One build. Nodes come after their parents, and one that is not run has none."""

    nodes: dict[str, Node]
    roles: dict[str, Role]
    columns: dict[str, dict[str, str]]
    """The columns and SQL types of each node whose rows are stored, or do not come from SQL."""
    tables: dict[str, pa.Table]


def _needed(project: Nodes) -> dict[str, Node]:
    """The nodes that an answer rests on. Those of neardup's that do not depend on the input are frozen."""
    roles: dict[str, Role] = {}

    def parents(name: str) -> list[str]:
        role = roles[name] = roles.get(name) or Role.of(name, project[name])
        return [] if role.frozen or role.empty or name in (INPUT, KEEPERS) else project[name].parents

    follows_input = {INPUT, KEEPERS}
    for name in reachable(ANSWERING, parents):
        if roles[name].empty or follows_input.intersection(parents(name)):
            follows_input.add(name)
        elif name not in follows_input and ("." not in name or name.split(".")[1] == "neardup"):
            roles[name] = Role(frozen=True)

    needed = {}
    for name in reachable(["settings", *ANSWERING], parents):
        node, role = project[name], roles[name]
        if not role.frozen and (node.code is None or (node.is_python and "." in name)):
            raise InputError(
                f"A rule depends on {node.table[-1]}, which `neardup check` cannot make for a new document. If its "
                "rows serve as they are, give it `config: {meta: {check: frozen}}` and run neardup again."
            )
        code = None if role.frozen or role.empty or name in (INPUT, KEEPERS) else as_first_build(node.code or "")
        meta = node.meta | ({"check": "frozen"} if role.frozen else {})
        needed[name] = Node(node.table, code, node.is_python, parents(name), meta, node.is_ephemeral)
    return needed


def _published_rows(name: str, role: Role, project: Nodes) -> str:
    """The query for what the snapshot holds of a table."""
    table = {each: rows_of(project, each) for each in ("item_fates", "ranked_documents", "parts", name)}
    if name == KEEPERS:
        # In this order, and with that null, a short document's hash takes room once.
        return f"""
            select
                fates.level, fates.item_id, fates.doc_id, fates.text_hash, fates.kept_since, fates.canonical_id,
                nullif(ranked.text_hash, fates.text_hash) as document_hash,
                ranked.scope_key, ranked.is_reference, ranked.keeper_rank
            from {table["item_fates"]} as fates inner join {table["ranked_documents"]} as ranked using (doc_id)
            order by ranked.keeper_rank"""
    kept_if = dict.fromkeys(role.without, "false")
    if name == DOCUMENTS:
        kept_if["text"] = f"doc_id in (select doc_id from {table['parts']} where part_count > 1)"
    items = [f"if({test}, {quoted(column)}, null) as {quoted(column)}" for column, test in kept_if.items()]
    return f"select * {f'replace ({chr(44).join(items)})' if items else ''} from {table[name]}"


def _share(source: Path, target: Path) -> None:
    """A second name for a file that is only ever replaced, or a copy where the disk has no links."""
    try:
        target.hardlink_to(source)
    except OSError:
        shutil.copyfile(source, target)


def write(workspace: Workspace, project: Nodes, cursor: DuckDBPyConnection) -> None:
    """Replace the snapshot. Its manifest is written last, so a reader sees one build or the other."""
    folder, stamp = workspace.snapshot, secrets.token_hex(4)
    folder.mkdir(parents=True, exist_ok=True)
    manifest: dict[str, Any] = {"version": __version__, "nodes": {}, "columns": {}, "files": {}, "refusal": None}
    try:
        needed = _needed(project)
    except InputError as error:
        needed, manifest["refusal"] = {}, str(error)
    for number, (name, node) in enumerate(needed.items()):
        role = Role.of(name, node)
        manifest["nodes"][name] = node.fields
        if node.code is None or node.is_python or role.by:
            manifest["columns"][name] = types_of(cursor.sql(f"from {rows_of(project, name)}"))
        if role.frozen or role.by:
            file = manifest["files"][name] = f"{name if name.isidentifier() else number}.{stamp}.parquet"
            if name == INPUT:
                _share(workspace.staged_input / ROWS, folder / file)
            else:
                cursor.execute(f"copy ({_published_rows(name, role, project)}) to {literal(folder / file)} ({PARQUET})")
    with atomic_save(str(folder / _MANIFEST), overwrite_part=True) as file:
        file.write(json.dumps(manifest).encode())
    for path in folder.glob("*.parquet"):
        if stamp not in path.name:
            path.unlink()


def damaged(workspace: Workspace, part: str) -> InputError:
    """The error for a cache that `check` needs and cannot make."""
    return InputError(f"{part} in {workspace.cache} is missing or damaged. Run `neardup run` or `dbt build` again.")


def load(workspace: Workspace) -> Snapshot:
    """Read the snapshot, again if a build replaces it meanwhile."""
    workspace.check_format()
    if not workspace.snapshot.is_dir():
        raise InputError(
            f"{workspace.root} has no published run to check against. "
            "Run `neardup run` on the corpus first, or name its workspace with -w."
        )
    for _ in range(_ATTEMPTS):
        try:
            manifest = json.loads((workspace.snapshot / _MANIFEST).read_bytes())
            if manifest.get("version") != __version__:
                raise InputError(f"Another release of neardup built {workspace.root}. Run `neardup run` again.")
            nodes = {name: Node(**fields) for name, fields in manifest["nodes"].items()}
            tables = {name: _read_table(name, workspace.snapshot / file) for name, file in manifest["files"].items()}
        except (OSError, ValueError, LookupError, TypeError, AttributeError, pa.ArrowException):
            time.sleep(_PAUSE_SECONDS)
            continue
        if manifest["refusal"]:
            raise InputError(manifest["refusal"])
        return Snapshot(nodes, {name: Role.of(name, node) for name, node in nodes.items()}, manifest["columns"], tables)
    raise damaged(workspace, "The snapshot of the last run")


def _read_table(name: str, path: Path) -> pa.Table:
    """The input's vectors are in the index, so they are not read."""
    with path.open("rb") as file:
        stored = pq.ParquetFile(file)
        vectors = [each for each in stored.schema_arrow if name == INPUT and each.name.lower() in _VECTORS]
        table = stored.read([each.name for each in stored.schema_arrow if each not in vectors])
    for field in vectors:
        table = table.append_column(field, pa.nulls(len(table), field.type))
    return table
