"""`retrieval_impact`, and the macro that joins neighbouring chunks."""

import duckdb
import jinja2
import pytest

from pipeline import CHECKOUT

TEXT = "One ring of the bell opens the gate. Two rings close it again. Three rings call the keeper. Four are a fire."


def rendered(path, call=""):
    source = (CHECKOUT / path).read_text(encoding="utf-8") + call
    return jinja2.Template(source).render(ref=lambda package, name: f"main.{name}")


def test_deduplication_frees_places_in_the_top_10(demo):
    rows = demo.rows("select * from retrieval_impact")
    assert len(rows) == 50
    assert {(row["origin"], row["searched_with"]) for row in rows} == {("title", "model")}
    assert all(row["distinct_before"] <= row["distinct_after"] <= 10 for row in rows)
    assert sum(row["distinct_after"] - row["distinct_before"] for row in rows) > 25
    assert not demo.rows("select * from retrieval_hits anti join kept_chunks using (chunk_id) where corpus = 'after'")


def test_a_best_hit_is_lost_when_nothing_in_the_top_10_stands_in_for_it():
    connection = duckdb.connect()
    connection.execute(
        """
        create table item_fates as select 'chunk' as level, * from (values
            ('keeper', 'K', 'k', null, null), ('rewrite', 'R', 'r', 'keeper', 'K'),
            ('export', 'E', 'e', null, 'K'), ('other', 'O', 'o', null, null)
        ) as rows (item_id, doc_id, text_hash, canonical_id, canonical_doc_id);
        create table retrieval_hits as
        select query, corpus, unnest(ids) as chunk_id, generate_subscripts(ids, 1) as place, 'model' as searched_with
        from (values
            ('by its keeper', 'before', ['rewrite', 'keeper', 'other']),
            ('by its keeper', 'after', ['other', 'keeper']),
            ('by a document', 'before', ['export']), ('by a document', 'after', ['keeper']),
            ('lost', 'before', ['rewrite', 'other']), ('lost', 'after', ['other'])
        ) as rows (query, corpus, ids);
        create table retrieval_queries as select distinct query, 'given' as origin from retrieval_hits;
        """
    )
    impact = connection.sql(rendered("models/publish/retrieval_impact.sql"))
    assert impact.select("query, distinct_before, stand_in, stand_in_place, loses_best_hit").fetchall() == [
        ("by a document", 1, "keeper", 1, False),
        ("by its keeper", 2, "keeper", 2, False),
        ("lost", 2, None, None, True),
    ]


def joined(chunks, results):
    """`chunks` are (chunk_id, ordinal, first_character, text); an id starts with its document's."""
    connection = duckdb.connect()
    connection.execute(
        "create table chunks (chunk_id text, ordinal int, first_character bigint, text text, doc_id text)"
    )
    connection.executemany("insert into chunks values (?, ?, ?, ?, ?)", [(*row, row[0][0]) for row in chunks])
    connection.execute("create table results (question text, chunk_id text, similarity double)")
    connection.executemany("insert into results values (?, ?, ?)", results)
    sql = rendered("macros/retrieval.sql", "{{ join_neighbouring_chunks('results', 'question', 'similarity') }}")
    return connection.sql(
        f"select question, chunk_ids, similarity, text from ({sql}) order by question, place"
    ).fetchall()


@pytest.mark.parametrize("has_offsets", [True, False])
def test_neighbours_become_one_passage_with_their_overlap_once(has_offsets):
    spans = [(0, 62), (37, 91), (63, len(TEXT))]
    chunks = [
        (f"a{number}", 10 * number, start if has_offsets else 100 * number, TEXT[start:end])
        for number, (start, end) in enumerate(spans)
    ]
    results = [("q", "a2", 0.7), ("q", "a0", 0.6), ("q", "a1", 0.9), ("q", "a1", 0.9)]
    assert joined(chunks, results) == [("q", ["a0", "a1", "a2"], 0.9, TEXT)]


def test_a_gap_another_document_or_another_query_ends_a_passage():
    chunks = [(f"{document}{n}", n, 10 * n, f"Part {n}.") for document in "ab" for n in range(5)]
    results = [("q", "a0", 0.5), ("q", "a1", 0.6), ("q", "a3", 0.9), ("q", "b4", 0.1), ("r", "a2", 0.8)]
    assert joined(chunks, results) == [
        ("q", ["a3"], 0.9, "Part 3."),
        ("q", ["a0", "a1"], 0.6, "Part 0.\n\nPart 1."),
        ("q", ["b4"], 0.1, "Part 4."),
        ("r", ["a2"], 0.8, "Part 2."),
    ]
