"""Has the project's evidence models and rules judge a new document against a few others."""

from collections.abc import Collection, Mapping, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from neardup.checking.corpus import Arrival, Corpus, Record
from neardup.checking.plans import Plan
from neardup.checking.retrieval import Neighbour, Neighbourhood
from neardup.checking.snapshot import Snapshot
from neardup.checking.words import WordCounts
from neardup_udfs.errors import InputError

_TEXT, _SCORE = pa.string(), pa.float64()
_FOUND = {
    "chunk_pairs": pa.schema({"a_chunk": _TEXT, "b_chunk": _TEXT, "a_hash": _TEXT, "b_hash": _TEXT}),
    "proposals": pa.schema(
        {
            "a_hash": _TEXT,
            "b_hash": _TEXT,
            "a_text": _TEXT,
            "b_text": _TEXT,
            "jaccard": _SCORE,
            "cosine": _SCORE,
            "has_windows": pa.bool_(),
        }
    ),
    "mirror_pairs": pa.schema({"a_hash": _TEXT, "b_hash": _TEXT, "jaccard": _SCORE}),
    "covered_documents": pa.schema({"a_doc_id": _TEXT, "b_doc_id": _TEXT}),
    "roles": pa.schema({"doc_id": _TEXT, "is_new": pa.bool_(), "is_whole": pa.bool_(), "chunk_ids": pa.list_(_TEXT)}),
}

# Retrieval stands in for the models that search, and passages that are in no pair are left unread.
_ADAPTED = {
    "text_scores": """
        select a_hash, b_hash, struct_pack(
            jaccard := coalesce(jaccard, neardup_jaccard(a_text, b_text)),
            cosine := if(has_windows and cosine is not null, neardup_similarity(a_text, b_text, config), cosine)
        ) as scores
        from {proposals} cross join {settings}""",
    "candidate_pairs": """
        select
            a_chunk, b_chunk, coalesce(rung, 'exact') as rung, coalesce(score, 1) as score,
            coalesce(jaccard, 1) as jaccard, if(a_hash = b_hash, 1, cosine) as cosine
        from {chunk_pairs} left join {text_pairs} using (a_hash, b_hash)
        where a_hash = b_hash or score is not null""",
    "document_candidates": """
        select pairs.* from ({model}) as pairs
        inner join {roles} as roles on roles.is_new and roles.doc_id in (pairs.a_doc_id, pairs.b_doc_id)""",
    "passages": """
        select passages.* from ({model}) as passages inner join {roles} using (doc_id)
        where is_whole or list_contains(chunk_ids, passage_id)""",
    "word_counts": """
        select word, count_documents(word) as document_count
        from (
            select distinct unnest([edit.unknown_spelling, edit.other_spelling]) as word
            from (select unnest(diff.edits) as edit from {word_diffs})
            where edit.unknown_spelling is not null
        )""",
    "open_verdicts": "select * from {verdicts} where level = 'chunk' and decision != 'distinct'",
}
# Models that have no rows unless some passage has boilerplate, or the two texts of some pair differ.
_OF_BOILERPLATE = {"passage_boilerplate", "residual_tests"}
_OF_DIFFERENCES = {"text_pairs", "mirror_pairs", "word_diffs", "word_differences", "residual_tests"}
_NO_DOCUMENT_PAIRS = """
    select '' as a_doc_id, '' as b_doc_id, '' as rung, 0::double as jaccard, false as is_compared_whole where false"""


def _where(table: pa.Table, column: str, values: Collection[str]) -> pa.Table:
    return table.filter(pc.is_in(table[column], pa.array(values, table[column].type)))


class Judge:
    """The corpus-level tables stay as the build left them."""

    def __init__(self, snapshot: Snapshot, corpus: Corpus, constants: Mapping[str, str]) -> None:
        self._corpus, self._settings = corpus, snapshot.row("settings")
        self.words = WordCounts(snapshot.models, snapshot.tables["documents"])
        self._frozen = {name: snapshot.tables[name] for name in ("thresholds", "overrides", "edit_kinds")}

        inputs = _FOUND | {name: table.schema for name, table in self._frozen.items()}
        inputs |= {
            name: getattr(corpus, name).schema for name in ("documents", "chunks", "input_rows", "boilerplate_lines")
        }
        inputs["stored_keepers"] = corpus.places.schema

        def plan(constants: Mapping[str, str], *outputs: str) -> Plan:
            made = Plan(snapshot.models, inputs=inputs, constants=constants, adapted=_ADAPTED, outputs=outputs)
            made.add_function("count_documents", self.words.count, "varchar", "bigint")
            return made

        self._with_rivals = plan(constants, "open_verdicts", "document_decisions")
        self._without_rivals = plan({**constants, "document_candidates": _NO_DOCUMENT_PAIRS}, "open_verdicts")
        if any(
            "word_counts" in parents
            for name, parents in self._with_rivals.parents.items()
            if name != "word_differences"
        ):
            raise InputError("A rule reads word_counts, which `neardup check` has only in part. See docs/check.md.")

    def hear(
        self, arrival: Arrival, near: Neighbourhood, neighbours: Sequence[Neighbour]
    ) -> tuple[list[Record], list[Record]]:
        """The chunk pairs that merge or meet an objection or a doubt, and the decision on each document pair."""
        corpus, doc_ids = self._corpus, [each.doc_id for each in neighbours]
        has_rivals = any(each.is_rival for each in neighbours)
        plan = self._with_rivals if has_rivals else self._without_rivals
        tables = self._frozen | corpus.with_arrival(doc_ids, arrival)
        tables["chunks"] = pa.concat_tables([corpus.chunks.find("doc_id", doc_ids), arrival.chunks])
        if "input_rows" in plan.parents:
            tables["input_rows"] = pa.concat_tables(
                [self._input_rows(doc_ids, tables["documents"]), arrival.input_rows]
            )

        pairs = [pair for each in neighbours for pair in each.pairs]
        found: dict[str, Sequence[Sequence[object]]] = {
            "chunk_pairs": [
                (*sorted((own["chunk_id"], other["chunk_id"])), *sorted((own["text_hash"], other["text_hash"])))
                for own, other in pairs
            ],
            "proposals": self._proposals(near, pairs, tables["chunks"]),
            "mirror_pairs": [(*sorted(pair), score) for pair, score in near.mirrors.items()],
            "covered_documents": [sorted((arrival.doc_id, each.doc_id)) for each in neighbours if each.is_covered],
            "roles": [(arrival.doc_id, True, has_rivals, [own["chunk_id"] for own, _ in pairs])]
            + [
                (each.doc_id, False, each.is_rival, [other["chunk_id"] for _, other in each.pairs])
                for each in neighbours
            ],
        }
        for name, schema in _FOUND.items():
            tables[name] = pa.Table.from_pylist(
                [dict(zip(schema.names, row, strict=True)) for row in found[name]], schema
            )
        rivals = [arrival.doc_id, *(each.doc_id for each in neighbours if each.is_rival)] if has_rivals else []
        wholes = _where(tables["documents"], "doc_id", rivals)
        paired = _where(tables["chunks"], "chunk_id", [chunk["chunk_id"] for pair in pairs for chunk in pair])
        texts = [*wholes["text"].to_pylist(), *paired["text"].to_pylist()]
        tables["boilerplate_lines"] = corpus.boilerplate(tables["documents"]["family"].to_pylist(), texts)

        empty = {name for name, table in self._frozen.items() if not len(table)}
        if not len(tables["boilerplate_lines"]):
            empty |= _OF_BOILERPLATE
        if not found["proposals"] and len(set(wholes["text_hash"].to_pylist())) <= 1:
            empty |= _OF_DIFFERENCES
        made = plan.run(tables, empty)
        return made["open_verdicts"].to_pylist(), made["document_decisions"].to_pylist() if has_rivals else []

    def _proposals(self, near: Neighbourhood, pairs: list[tuple[Record, Record]], chunks: pa.Table) -> list[tuple]:
        links = {
            (own["text_hash"], other["text_hash"]) for own, other in pairs if own["text_hash"] != other["text_hash"]
        }
        linked = _where(
            chunks.select(["text_hash", "text", "token_count"]), "text_hash", {key for link in links for key in link}
        )
        texts = {chunk["text_hash"]: chunk for chunk in linked.to_pylist()}
        rows = {}
        for link in sorted(links):
            a, b = (texts[key] for key in sorted(link))
            is_long = max(a["token_count"], b["token_count"]) > self._settings["token_limit"]
            scores = near.lexical.get(link), near.semantic.get(link), is_long and not self._settings["has_vectors"]
            rows[a["text_hash"], b["text_hash"]] = (a["text"], b["text"], *scores)
        return [(*key, *row) for key, row in rows.items()]

    def _input_rows(self, doc_ids: Collection[str], documents: pa.Table) -> pa.Table:
        """The snapshot leaves out a row's text where it is its document's."""
        rows = self._corpus.input_rows.find("_nd_doc_id", doc_ids)
        texts = documents["text"].take(pc.index_in(rows["_nd_doc_id"], documents["doc_id"].combine_chunks()))
        for name in (self._settings["text_column_used"], "_nd_text"):
            if rows[name].type == texts.type:
                rows = rows.set_column(rows.column_names.index(name), name, pc.coalesce(rows[name], texts))
        return rows
