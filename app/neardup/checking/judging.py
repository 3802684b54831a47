"""Has the project's evidence models, rules and grouping judge a new document against a few others."""

from collections import Counter
from collections.abc import Collection, Mapping
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from neardup.checking import plans
from neardup.checking.corpus import Arrival, Corpus, Record
from neardup.checking.lexical import Scores
from neardup.checking.plans import Plan
from neardup.checking.retrieval import Neighbourhood
from neardup.checking.snapshot import Snapshot
from neardup_udfs.errors import InputError

_FROZEN = ("thresholds", "edit_kinds", "overrides")
_SCORES = {"mirror_pairs": "jaccard", "lexical_proposals": "jaccard", "semantic_proposals": "cosine"}
_ROLES = pa.schema({"doc_id": pa.string(), "is_new": pa.bool_(), "is_whole": pa.bool_()})

# Pairs within the corpus were judged by the build, and most of a large neighbour is near nothing new.
_PAIRS = {
    "new_chunks": "select chunk_id, text_hash from {chunks} semi join (from {roles} where is_new) using (doc_id)",
    "candidate_pairs": """
        select * from ({model})
        where a_chunk in (select chunk_id from {new_chunks}) or b_chunk in (select chunk_id from {new_chunks})""",
    "document_candidates": """
        select pairs.* from ({model}) as pairs
        inner join {roles} as roles on roles.is_new and roles.doc_id in (pairs.a_doc_id, pairs.b_doc_id)""",
    "passages": """
        select passages.* from ({model}) as passages
        inner join {roles} as roles using (doc_id)
        where roles.is_whole or (passages.level = 'chunk' and passages.text_hash in (from {near_texts}))""",
    "word_counts": """
        select word, count_documents(word) as document_count
        from (
            select distinct unnest([edit.unknown_spelling, edit.other_spelling]) as word
            from (select unnest(diff.edits) as edit from {word_diffs})
            where edit.unknown_spelling is not null
        )""",
    "text_vectors": "select cast(null as varchar) as text_hash, cast(null as float[]) as vector where false",
    "open_verdicts": "select * from {verdicts} where level = 'chunk' and decision in ('merge', 'review')",
}
_GROUPS = {
    "verdicts": """
        select
            '' as level, '' as a_chunk, '' as b_chunk, '' as a_hash, '' as b_hash, '' as rung, 0.0::double as score,
            0.0::double as jaccard, 0.0::double as threshold, '' as decision, '' as decided_by, '' as reason
        where false""",
    "stored_runs": "select 0 as run_id",
    "oversized_texts": "select * from ({model}) union all by name select * from {known_crowds}",
}


class Judge:
    """The corpus-level tables stay as the build left them."""

    def __init__(self, snapshot: Snapshot, corpus: Corpus, constants: Mapping[str, str]) -> None:
        self._snapshot, self._corpus, self._constants = snapshot, corpus, constants
        self._frozen = {name: snapshot.tables[name] for name in _FROZEN}
        # A kind of edit may be released by labels on all of its pairs, which say nothing of a new one.
        kinds = self._frozen["edit_kinds"]
        self._frozen["edit_kinds"] = kinds.drop_columns("is_released").append_column(
            "is_released", kinds["holds_for_new_pairs"]
        )
        self._new_words: Collection[str] = ()

        inputs = {name: table.schema for name, table in self._frozen.items()}
        inputs |= {name: _scores({}, score).schema for name, score in _SCORES.items()}
        inputs |= {
            name: getattr(corpus, name).schema for name in ("documents", "chunks", "input_rows", "boilerplate_lines")
        }
        inputs |= {
            "stored_keepers": corpus.places.schema,
            "roles": _ROLES,
            "near_texts": pa.schema({"text_hash": pa.string()}),
        }
        outputs = ("open_verdicts", "document_decisions")
        self._pairs = Plan(snapshot.models, inputs=inputs, constants=constants, adapted=_PAIRS, outputs=outputs)
        if any("word_counts" in parents for name, parents in self._pairs.parents.items() if name != "word_differences"):
            raise InputError("A rule reads word_counts, which `neardup check` has only in part. See docs/check.md.")
        connection = self._pairs.connection
        connection.create_function(
            "count_documents", self._count, [connection.sqltype("varchar")], connection.sqltype("bigint")
        )

        inputs = {name: inputs[name] for name in ("documents", "stored_keepers")}
        inputs |= {
            "document_decisions": corpus.decisions.schema,
            "known_crowds": snapshot.tables["oversized_texts"].schema,
        }
        outputs = ("document_groups", "oversized_texts")
        self._groups = Plan(snapshot.models, inputs=inputs, constants=constants, adapted=_GROUPS, outputs=outputs)

    def pairs(
        self, arrival: Arrival, near: Neighbourhood, doc_ids: Collection[str]
    ) -> tuple[list[Record], list[Record]]:
        """The chunk pairs that merge or go to review, and the decision on each document pair."""
        corpus = self._corpus
        tables = self._frozen | self._documents(arrival, doc_ids)
        tables["chunks"] = pa.concat_tables([corpus.chunks.find("doc_id", doc_ids), arrival.chunks])
        tables["boilerplate_lines"] = corpus.boilerplate_lines.find(
            "family", set(tables["documents"]["family"].to_pylist())
        )
        if "input_rows" in self._pairs.parents:
            tables["input_rows"] = pa.concat_tables(
                [self._input_rows(doc_ids, tables["documents"]), arrival.input_rows]
            )
        for (name, score), scores in zip(_SCORES.items(), (near.mirrors, near.lexical, near.semantic), strict=True):
            tables[name] = _scores(scores, score)
        roles = [(arrival.doc_id, True, True), *((doc_id, False, doc_id in near.rivals) for doc_id in doc_ids)]
        tables["roles"] = pa.table(list(zip(*roles, strict=True)), _ROLES.names)
        near_texts = {*arrival.texts, *(other for _, other in (*near.lexical, *near.semantic))}
        tables["near_texts"] = pa.table({"text_hash": pa.array(near_texts, pa.string())})
        self._new_words = arrival.words
        made = self._pairs.run(tables)
        return made["open_verdicts"].to_pylist(), made["document_decisions"].to_pylist()

    def group(self, arrival: Arrival, decisions: list[Record]) -> tuple[list[Record], bool]:
        """The members of the group that the document would be in, and whether its matches are too many for one."""
        corpus, doc_id = self._corpus, arrival.doc_id
        doc_ids = _merged(decisions) - {doc_id}
        # Who joins a group depends on its other members, and on whether a better keeper takes them first.
        for _ in range(2):
            doc_ids |= _merged(corpus.decisions_of(doc_ids)) - {doc_id}
        settled = [pair for pair in corpus.decisions_of(doc_ids) if {pair["a_doc_id"], pair["b_doc_id"]} <= doc_ids]
        made = self._groups.run(
            self._documents(arrival, doc_ids)
            | {
                "document_decisions": corpus.decisions.conform(settled + decisions),
                "known_crowds": self._snapshot.tables["oversized_texts"],
            }
        )
        members = made["document_groups"].to_pylist()
        own = {member["group_id"] for member in members if member["doc_id"] == doc_id}
        crowded = {each["text_hash"] for each in made["oversized_texts"].to_pylist() if each["level"] == "document"}
        hashes = corpus.places.find("item_id", _merged(decisions) - {doc_id})["text_hash"].to_pylist()
        is_crowded = not crowded.isdisjoint([arrival.document["text_hash"], *hashes])
        return [member for member in members if member["group_id"] in own], is_crowded

    def _documents(self, arrival: Arrival, doc_ids: Collection[str]) -> dict[str, pa.Table]:
        """An edited document keeps its old place among the keepers."""
        return {
            "documents": pa.concat_tables([self._corpus.documents.find("doc_id", doc_ids), arrival.documents]),
            "stored_keepers": self._corpus.places.find("item_id", [*doc_ids, arrival.doc_id]),
        }

    def _input_rows(self, doc_ids: Collection[str], documents: pa.Table) -> pa.Table:
        """The snapshot leaves out a row's text where it is its document's."""
        rows = self._corpus.input_rows.find("_nd_doc_id", doc_ids)
        texts = documents["text"].take(pc.index_in(rows["_nd_doc_id"], documents["doc_id"].combine_chunks()))
        for name in (self._snapshot.row("settings")["text_column_used"], "_nd_text"):
            if rows[name].type == texts.type:
                rows = rows.set_column(rows.column_names.index(name), name, pc.coalesce(rows[name], texts))
        return rows

    def _count(self, word: str) -> int:
        return self._corpus_words[word] + self._corpus.stream_words[word] + (word in self._new_words)

    @cached_property
    def _corpus_words(self) -> Counter[str]:
        """Counted when the first possible typo turns up, so that no build pays for it."""
        documents = self._snapshot.tables["documents"].select(["doc_id", "text_hash", "text"])
        models = self._snapshot.models
        with plans.connect() as connection:
            connection.register("documents", documents)
            sql = models["word_counts"].sql or ""
            texts = (models["document_texts"].sql or "").replace(models["documents"].relation, "main.documents")
            return Counter(
                dict(connection.sql(sql.replace(models["document_texts"].relation, f"({texts})")).fetchall())
            )


def _merged(decisions: list[Record]) -> set[str]:
    return {pair[side] for pair in decisions if pair["decision"] == "merge" for side in ("a_doc_id", "b_doc_id")}


def _scores(scores: Scores, name: str) -> pa.Table:
    ordered = {(min(pair), max(pair)): score for pair, score in scores.items()}
    columns = [[first for first, _ in ordered], [second for _, second in ordered], list(ordered.values())]
    return pa.table(columns, schema=pa.schema({"a_hash": pa.string(), "b_hash": pa.string(), name: pa.float64()}))
