"""Builds the project on one new document and its neighbours."""

from collections.abc import Callable
from functools import cache

import pyarrow as pa

from neardup.checking.corpus import Corpus, Ids, Record, where
from neardup.checking.database import Database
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
        """What each model has made of this document, without the published rows."""
        self.document: Record = {}
        self.own, self.near = Ids(), Ids()
        self._tables: dict[str, pa.Table] = {}

    def start(self, doc_id: str, input_rows: pa.Table) -> None:
        """Take another document, and run the models that describe it alone."""
        self.own, self.near, self._tables = Ids({doc_id}), Ids(), {}
        self.made = {INPUT: input_rows, KEEPERS: self._corpus.rows(KEEPERS, self.own)}
        [self.document] = self.table("documents").select(["doc_id", "text_hash", "scope"]).to_pylist()
        chunks = self.table("chunks")
        self.own.texts = {self.document["text_hash"], *chunks["text_hash"].to_pylist()}
        self.own.chunks = set(chunks["chunk_id"].to_pylist())
        for name in self._alone:
            self.table(name)

    def take_in(self, texts: set[str]) -> None:
        """Make the holders of some texts the neighbours. Only the rows of this document stay as they were made."""
        near = self._corpus.around(texts, self.document)
        if near != self.near:
            self.near, self._tables = near, {}
            self._keep(lambda name: bool(self._roles[name].by or self._roles[name].pairs))

    def search(self) -> None:
        """Find the neighbours anew. A search that reads pairs comes after those that give it some."""
        self._tables = {}
        self._keep(lambda name: name in self._alone)
        found = set(self.own.texts)
        for searches in [self._alone, *([name] for name in self._later_searches)]:
            for name in filter(lambda name: self._roles[name].finds, searches):
                self.table(name)
                by = self._roles[name].by or ""
                found |= self._corpus.search(name, where(self.made[name], by, self.own.of(by)))
            self.take_in(found)
        if self.near.documents:
            self._tables = {}
            self._keep(lambda name: not self._roles[name].again)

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
