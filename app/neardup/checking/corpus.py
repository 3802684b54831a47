"""The published corpus and the documents that have been checked since: which of them are near a new one."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from neardup.checking.indexed_table import IndexedTable
from neardup_udfs.building.snapshot import DOCUMENTS, INPUT, KEEPERS, Snapshot

Record = dict[str, Any]


@dataclass
class Ids:
    """Some documents, and some texts by their hashes."""

    documents: set[str] = field(default_factory=set)
    texts: set[str] = field(default_factory=set)
    chunks: set[str] = field(default_factory=set)

    def of(self, column: str) -> set[str]:
        """The kind that a column holds, as its name says."""
        if column.endswith("doc_id"):
            return self.documents
        return self.texts if column.endswith("hash") else self.chunks


@dataclass(frozen=True)
class Fate:
    """What the next build would do with a checked document."""

    keeper_id: str | None
    """The document that stays in its place, if it is dropped."""
    dropped_chunks: Collection[str] = ()
    """Its chunks that a kept chunk would stand in for."""
    members: Sequence[str] = ()
    """The documents that it would be the keeper of."""


def where(table: pa.Table, column: str, values: Collection[str], *, invert: bool = False) -> pa.Table:
    """The rows that have one of the values in a column, or those that have none."""
    is_in = pc.is_in(table[column], pa.array(list(values), table[column].type))
    return table.filter(pc.invert(is_in) if invert else is_in)


def _filled(rows: pa.Table, key: str, holders: pa.Table, column: str = "text", their_key: str = "") -> pa.Table:
    """Rows whose text, where it is null, is a column of the holder that has their key."""
    texts = holders[column].take(pc.index_in(rows[key], holders[their_key or key].combine_chunks()))
    return rows.set_column(rows.column_names.index("text"), "text", pc.coalesce(rows["text"], texts))


class Corpus:
    """The rows of each model that declares `by`. Those of `stored_keepers` say where each document and chunk stands."""

    def __init__(self, snapshot: Snapshot, settings: Mapping[str, Any]) -> None:
        self._roles, self._settings = snapshot.roles, settings
        self.tables = {name: IndexedTable(table) for name, table in snapshot.tables.items() if self._roles[name].by}
        self._last_rank, self._last_run = (
            pc.max(snapshot.tables[KEEPERS][column]).as_py() or 0 for column in ("keeper_rank", "kept_since")
        )

    def standings(self, column: str, values: Collection[str], level: str | None = None) -> list[Record]:
        """Where some documents and chunks stand."""
        return [row for row in self.tables[KEEPERS].find(column, values).to_pylist() if level in (None, row["level"])]

    def rows(self, name: str, ids: Ids) -> pa.Table:
        """What a model holds of some documents or texts."""
        role = self._roles[name]
        found = self.tables[name].find(role.by or "", ids.of(role.by or ""))
        for side in role.pairs or ():
            found = where(found, side, ids.of(side))
        if name == INPUT and found["_nd_text"].null_count:  # The staged rows have such a text in its own column.
            texts = pc.coalesce(found["_nd_text"], found[self._settings["text_column_used"]])
            found = found.set_column(found.column_names.index("_nd_text"), "_nd_text", texts)
        elif name == DOCUMENTS:
            found = _filled(found, "doc_id", self.rows(INPUT, ids), "_nd_text", "_nd_doc_id")
        elif name == "texts":
            pieces = self.rows("chunk_places", ids).filter(pc.field("piece").is_valid())
            found = _filled(_filled(found, "text_hash", pieces, "piece"), "text_hash", self.rows(DOCUMENTS, ids))
            found = found.filter(found["text"].is_valid())
        return found

    def search(self, name: str, own: pa.Table) -> dict[str, set[str]]:
        """The texts that each of a model's new rows leads to. It is a limited number: those that share the most."""
        role, found = self._roles[name], defaultdict[str, set[str]](set)
        (asked, among), by = role.finds or ("", ""), role.by or ""
        # Models that list the same keys are one index, as the signatures of documents and of chunks are.
        alike = [each for each in self.tables if asked == among and self._roles[each].finds == role.finds] or [name]
        for owner, listed in zip(own[by].to_pylist(), own[asked].to_pylist(), strict=True):
            keys = {each[among] if isinstance(each, dict) else each for each in listed or ()}
            rows = [row for each in alike for row in self.tables[each].find(among, keys, [among, by]).to_pylist()]
            ranked = [
                (len(keys.intersection(row[among])) if isinstance(row[among], list) else 1, row[by]) for row in rows
            ]
            found[owner].update(
                text for _, text in sorted(ranked, reverse=True)[: self._settings["max_neighbours"] + 1]
            )
        return found

    def around(self, texts: Collection[str], document: Record) -> Ids:
        """The documents that hold some texts, with their whole groups. An earlier version of this one is left out."""

        def preferred(rows: list[Record], key: str) -> list[Record]:
            """A few for each key: the keepers, and the best copy of each other text, the document's own scope first."""
            rows.sort(key=lambda row: (row["scope_key"] != scope, not row["kept_since"], row["keeper_rank"]))
            chosen, counts, seen = [], Counter[str](), set()
            for row in rows:
                copy = row[key], row["document_hash"] or row["text_hash"]
                is_wanted = (row["kept_since"] or copy not in seen) and row["doc_id"] != document["doc_id"]
                if is_wanted and counts[row[key]] < self._settings["max_group_size"]:
                    chosen.append(row)
                    counts[row[key]] += 1
                    seen.add(copy)
            return chosen

        scope = self._scope_key(document)
        holders = preferred(self.standings("text_hash", texts), "text_hash")
        if not holders:
            return Ids()
        places = self.standings("item_id", {row["doc_id"] for row in holders}, "document")
        keepers = {row["canonical_id"] or row["doc_id"] for row in places} - {document["doc_id"]}
        places += preferred(self.standings("canonical_id", keepers, "document"), "canonical_id")
        places += self.standings("item_id", keepers, "document")
        return Ids({row["doc_id"] for row in places}, {row["text_hash"] for row in holders + places})

    def in_turn(self, doc_ids: Sequence[str]) -> pa.Table:
        """Where some new documents stand before they are judged. Each that has no place yet outranks those after it."""
        known = self.rows(KEEPERS, Ids(set(doc_ids)))
        taken = set(known["doc_id"].to_pylist())
        waiting = [
            {"level": "document", "item_id": doc_id, "doc_id": doc_id, "text_hash": "", "kept_since": run}
            for run, doc_id in enumerate(doc_ids[:-1], self._last_run + 1)
            if doc_id not in taken
        ]
        return pa.concat_tables([known, pa.Table.from_pylist(waiting, known.schema)])

    def _standings_of(self, made: Mapping[str, pa.Table], fates: Mapping[str, Fate]) -> list[Record]:
        """Where checked documents and their chunks stand, and the documents that they have become the keepers of."""
        documents = {
            row["doc_id"]: row for row in made["documents"].select(["doc_id", "text_hash", "scope"]).to_pylist()
        }
        earlier = {row["doc_id"]: row for row in self.standings("item_id", fates, "document") if row["kept_since"]}
        standings: dict[str, list[Record]] = defaultdict(list)
        for doc_id, fate in fates.items():
            self._last_rank += 1
            self._last_run += 1
            document = documents[doc_id]
            row = document | {"level": "document", "item_id": doc_id, "canonical_id": fate.keeper_id}
            row |= {"document_hash": document["text_hash"], "scope_key": self._scope_key(document)}
            row |= {"is_reference": False, "keeper_rank": self._last_rank, "kept_since": self._last_run}
            if fate.keeper_id:
                row["kept_since"] = None
            elif doc_id in earlier and earlier[doc_id]["text_hash"] == document["text_hash"]:
                row |= {column: earlier[doc_id][column] for column in ("kept_since", "keeper_rank")}
            standings[doc_id].append(row)
        for chunk in made["chunk_places"].select(["doc_id", "chunk_id", "text_hash"]).to_pylist():
            rows, is_dropped = standings[chunk["doc_id"]], chunk["chunk_id"] in fates[chunk["doc_id"]].dropped_chunks
            rows.append(rows[0] | chunk | {"level": "chunk", "item_id": chunk["chunk_id"], "canonical_id": None})
            rows[-1] |= {"kept_since": None} if is_dropped else {}

        members = {member for fate in fates.values() for member in fate.members} - fates.keys()
        for row in self.standings("doc_id", members):
            standings[row["doc_id"]].append(row)
        self.tables[KEEPERS].remove("doc_id", members)
        for doc_id, fate in fates.items():
            for row in (row for member in fate.members for row in standings[member]):
                row |= {"kept_since": None, "canonical_id": doc_id if row["level"] == "document" else None}
        return [row for rows in standings.values() for row in rows]

    def add(self, made: Mapping[str, pa.Table], own: Ids, fates: Mapping[str, Fate]) -> None:
        """Make checked documents part of the corpus, each in place of one with its id. Later ones rank after them."""
        made = {**made, KEEPERS: pa.Table.from_pylist(self._standings_of(made, fates), self.tables[KEEPERS].schema)}
        for name, table in self.tables.items():
            role = self._roles[name]
            by = role.by or ""
            rows = made.get(name, table.schema.empty_table())
            for column in role.pairs or [by]:
                if name in made or own.of(column) is own.documents:
                    table.remove(column, own.of(column))
            if not role.pairs:
                rows = where(rows, by, table.find(by, rows[by].to_pylist(), [by])[by].to_pylist(), invert=True)
            for column in role.without:
                rows = rows.set_column(rows.column_names.index(column), column, pa.nulls(len(rows), rows[column].type))
            table.add(rows)

    def _scope_key(self, document: Record) -> str:
        return (document["scope"] or "") if "other_scope" in self._settings["active_rules"] else ""
