"""Builds the project on some new documents and their neighbours."""

from collections.abc import Callable, Sequence
from functools import cache

import pyarrow as pa

from neardup.checking.corpus import Corpus, Ids, Record, where
from neardup.checking.database import Database
from neardup.checking.naming import Arrival
from neardup_udfs.building.compiled import reachable
from neardup_udfs.building.snapshot import INPUT, KEEPERS, Snapshot


class SmallBuild:
    """Models run when they are first asked for, on the documents that the searches have found by then."""

    def __init__(self, snapshot: Snapshot, database: Database, corpus: Corpus) -> None:
        self._nodes, self._roles, self._database, self._corpus = snapshot.nodes, snapshot.roles, database, corpus
        # A model gives the same rows whenever all that it reads is empty or frozen.
        self._run_on_nothing = cache(lambda name: database.run(name, {}))
        stored = [name for name, role in self._roles.items() if role.by]
        self._alone = [name for name in stored if not any(self._roles[each].pairs for each in self._upstream(name))]
        self._later_searches = [name for name in stored if self._roles[name].finds and name not in self._alone]
        self.made: dict[str, pa.Table] = {}
        """What each model has made of the new documents, without the published rows."""
        self.documents: dict[str, Record] = {}
        self.ids: dict[str, Ids] = {}
        """The texts and chunks of each new document, in the order in which they came."""
        self.own, self.near = Ids(), Ids()
        self._tables: dict[str, pa.Table] = {}

    @property
    def has_company(self) -> bool:
        """Whether there is any pair to judge."""
        return len(self.documents) + len(self.near.documents) > 1

    def start(self, arrivals: Sequence[Arrival]) -> None:
        """Take other documents, and run the models that describe each alone."""
        self.ids = {arrival.doc_id: Ids({arrival.doc_id}) for arrival in arrivals}
        self.own, self.near, self._tables = Ids(set(self.ids)), Ids(), {}
        rows = pa.concat_tables(arrival.rows for arrival in arrivals).combine_chunks()
        self.made = {INPUT: rows, KEEPERS: self._corpus.in_turn(list(self.ids))}
        described = self.table("documents").select(["doc_id", "text_hash", "scope"]).to_pylist()
        self.documents = {row["doc_id"]: row for row in described}
        for row in described + self.table("chunk_places").select(["doc_id", "text_hash", "chunk_id"]).to_pylist():
            for ids in (self.own, self.ids[row["doc_id"]]):
                ids.texts.add(row["text_hash"])
                ids.chunks.update([row["chunk_id"]] if "chunk_id" in row else ())
        for name in self._alone:
            self.table(name)

    def search(self) -> bool:
        """Find the neighbours. False if a document needs one that a later document edits, and so takes away."""
        self._tables = {}
        self._keep(lambda name: name in self._alone)
        found = {doc_id: set(ids.texts) for doc_id, ids in self.ids.items()}
        near: dict[str, Ids] = {}
        # A search that reads pairs comes after those that give it some.
        for searches in [self._alone, *([name] for name in self._later_searches)]:
            counts = {doc_id: len(texts) for doc_id, texts in found.items()}
            for name in filter(lambda name: self._roles[name].finds, searches):
                self.table(name)
                by = self._roles[name].by or ""
                led_to = self._corpus.search(name, where(self.made[name], by, self.own.of(by)))
                for doc_id, ids in self.ids.items():
                    found[doc_id].update(*(led_to.get(each, ()) for each in ids.of(by)))
            for doc_id, texts in found.items():
                if doc_id not in near or len(texts) > counts[doc_id]:
                    near[doc_id] = self._corpus.around(texts, self.documents[doc_id])
            later = set(self.ids)
            for doc_id, ids in near.items():
                later.remove(doc_id)
                if not later.isdisjoint(ids.documents):
                    return False
            self._take_in(list(near.values()))
        if self.near.documents:
            self._tables = {}
            self._keep(lambda name: not self._roles[name].again)
        return True

    def _take_in(self, found: list[Ids]) -> None:
        """Make some documents the neighbours. Only the rows of the new documents stay as they were made."""
        documents = set[str]().union(*(ids.documents for ids in found)) - self.own.documents
        near = Ids(documents, set[str]().union(*(ids.texts for ids in found)))
        if near != self.near:
            self.near, self._tables = near, {}
            self._keep(lambda name: bool(self._roles[name].by or self._roles[name].pairs))

    def table(self, name: str) -> pa.Table:
        """A model's rows, with the published ones of the neighbours."""
        if name not in self._tables:
            role = self._roles[name]
            if name not in self.made:
                self.made[name] = self._run(name)
            self._tables[name] = made = self.made[name]
            if role.by and self.near.documents:
                published = self._corpus.rows(name, self.near)
                if not role.pairs:
                    published = where(published, role.by, made[role.by].to_pylist(), invert=True)
                self._tables[name] = pa.concat_tables([made.cast(published.schema), published])
        return self._tables[name]

    def _run(self, name: str) -> pa.Table:
        sources = self._nodes[name].meta.get("rows_from")
        if sources and not any(self._roles[each].frozen or len(self.table(each)) for each in sources):
            return self._run_on_nothing(name)
        live = [each for each in self._nodes[name].parents if not (self._roles[each].frozen or self._roles[each].empty)]
        parents = {each: self.table(each) for each in live}
        if not any(map(len, parents.values())):
            return self._run_on_nothing(name)
        sides = self._roles[name].pairs
        return self._database.run(name, parents, self.own.of(sides[0]) if sides else ())

    def _keep(self, test: Callable[[str], bool]) -> None:
        self.made = {name: rows for name, rows in self.made.items() if test(name)}

    def _upstream(self, name: str) -> list[str]:
        return reachable([name], lambda each: self._nodes[each].parents)
