"""The change feed and `neardup sync`, over four runs of a changing corpus, on real stores."""

import json
import os
import random
import re
import shutil
import socket
import subprocess
import sys
import uuid
from contextlib import closing, nullcontext
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import psycopg
import pytest
from qdrant_client import QdrantClient, models

import postgres
import programs
import qdrant_servers
from killed_sync import was_killed
from neardup.syncing import pgvector, qdrant
from neardup.syncing.store import Mark, Row
from neardup_udfs.embedding import Embedder, load_model, source
from pipeline import CHECKOUT, Built, CommandLine
from qdrant_servers import RefusalError
from writing import prose

FOUR_NUMBERS = models.VectorParams(size=4, distance="Cosine")


def chunk(doc_id, seed, **more):
    vector = np.random.default_rng(seed).normal(size=4)
    row = {"doc_id": doc_id, "chunk_id": f"{doc_id}:0", "text": prose(seed, 40), "team": "a", "priority": 0}
    return row | {"embedding": (vector / np.linalg.norm(vector)).round(4).tolist()} | more


def corpora():
    """Adds, edits, deletions, changed metadata, vectors and keepers, and changes that are undone."""
    rows = {f"d{n}": chunk(f"d{n}", n) for n in range(12)} | {"e0": chunk("e0", 0), "e1": chunk("e1", 1)}
    rows["it's %s"] = chunk("it's %s", 20, team="\"'); drop table x; -- é")
    steps = [
        {"d9": chunk("d9", 9, embedding=[0.0, 1.0, 0.0, 0.0])},
        {"d2": chunk("d2", 30), "d3": chunk("d3", 3, team="b"), "d4": None, "brief": chunk("brief", 31), "d0": None},
        {"d2": chunk("d2", 2), "brief": None, "e1": chunk("e1", 1, priority=5), "e5": chunk("e5", 5), "d6": None},
        {"d4": chunk("d4", 4), "d7": chunk("d7", 32), "new": chunk("new", 33), "d8": chunk("d8", 8, team=None)}
        | {"d9": chunk("d9", 9)},
    ]
    for step in steps:
        rows |= step
        yield [row for row in rows.values() if row]


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """A copy of one workspace after each of its runs, by run id."""
    line, copies = CommandLine(tmp_path_factory.mktemp("feed")), {}
    for run_id, rows in enumerate(corpora(), 1):
        line.run(rows, "--quick")
        copies[run_id] = Built(shutil.copytree(line.root, line.folder / f"after-{run_id}"))
    return copies


@pytest.fixture(scope="module")
def database():
    with postgres.server() as url, pytest.MonkeyPatch.context() as patch:
        patch.setenv("PGPASSWORD", postgres.PASSWORD)
        yield url


class Postgres:
    def __init__(self, url):
        self.url, self.table = url, f"Kept {uuid.uuid4().hex}"

    def sql(self, query, *parameters):
        with psycopg.connect(self.url) as connection:
            cursor = connection.execute(query.format(f'"{self.table}"'), parameters)
            return cursor.fetchall() if cursor.description is not None else None

    def rows(self):
        found = self.sql("select chunk_id, doc_id, text, metadata, cast(embedding as real[]) from {}")
        return {key: row for key, *row in found}

    def add_users_row(self, chunk_id):
        self.sql("insert into {} values (%s, 'mine', 'mine', '{{}}', '[1, 0, 0, 0]')", chunk_id)


class Qdrant:
    """In a folder, or at a port."""

    def __init__(self, place):
        self.url, self.table, self._place = f"qdrant://{place}", "kept", {"path": str(place)}
        if isinstance(place, int):
            self.url = f"qdrant://127.0.0.1:{place}"
            self._place = {"url": f"http://127.0.0.1:{place}", "check_compatibility": False}

    def client(self):
        return closing(QdrantClient(**self._place))

    def rows(self):
        with self.client() as client:
            points, offset = client.scroll(self.table, limit=5, with_vectors=True)
            while offset:
                more, offset = client.scroll(self.table, limit=5, offset=offset, with_vectors=True)
                points += more
        names = ("doc_id", "text", "metadata")
        return {point.payload["chunk_id"]: [*map(point.payload.get, names), point.vector] for point in points}

    def add_users_row(self, chunk_id):
        payload = {"chunk_id": chunk_id, "doc_id": "mine", "text": "mine", "metadata": {}}
        with self.client() as client:
            key = qdrant.Collection(client, self.table).key(chunk_id)
            client.upsert(self.table, [models.PointStruct(id=key, vector=[1, 0, 0, 0], payload=payload)])


@pytest.fixture(params=["pgvector", "qdrant"])
def store(request, tmp_path):
    return Postgres(request.getfixturevalue("database")) if request.param == "pgvector" else Qdrant(tmp_path / "store")


def expected(built):
    also_in = built.rows("select kept_id, doc_id from also_in where level = 'chunk' order by doc_id")
    return {
        (key := row.pop("chunk_id")): [
            row.pop("doc_id"),
            row.pop("text"),
            {name: value for name, value in row.items() if name != "embedding"}
            | {"also_in": [each["doc_id"] for each in also_in if each["kept_id"] == key]},
            pytest.approx(row["embedding"], abs=1e-3),
        ]
        for row in built.rows("from kept_chunks")
    }


def sync(neardup, built, store, *options, status=0):
    done = neardup("sync", store.url, "--table", store.table, "-w", built.root, *options)
    assert done.status == status, done.err
    return done.out + done.err


def kept(built):
    tables = {"document": ("kept_documents", "doc_id"), "chunk": ("kept_chunks", "chunk_id")}
    return {(level, row[key]): row for level, (table, key) in tables.items() for row in built.rows(f"from {table}")}


@pytest.mark.parametrize(("since", "now"), [(since, now) for now in range(1, 5) for since in range(now + 1)])
def test_the_feed_is_the_difference_between_any_two_runs(neardup, runs, since, now):
    before, after = kept(runs[since]) if since else {}, kept(runs[now])
    difference = {
        key: ("add" if key not in before else "update" if key in after else "remove", after.get(key))
        for key in before | after
        if before.get(key) != after.get(key)
    }
    done = neardup("changes", "-w", runs[now].root, *(["--since", since] if since else []))
    lines = [json.loads(line) for line in done.out.splitlines()]
    for line in lines:
        if line["row"]:
            assert "embedding" not in line["row"]
            line["row"]["embedding"] = vector = after[line["level"], line["item_id"]]["embedding"]
            assert line["vector"] == (pytest.approx(vector) if line["level"] == "chunk" else None)
    assert {(line["level"], line["item_id"]): (line["change"], line["row"]) for line in lines} == difference
    assert len(lines) == runs[now].value(
        "select count(*) from change_feed where ? between first_cursor and last_cursor", since
    )
    assert lines == sorted(lines, key=lambda line: line["change"] == "remove")
    assert f"--since {now}" in done.err


def test_the_feed_refuses_what_it_cannot_know(neardup, runs):
    assert "There is no run 5" in neardup("changes", "-w", runs[4].root, "--since", 5).err
    assert "has no change feed" in neardup("changes").err
    shutil.copytree(runs[3].root / "cache", neardup.root / "cache")
    shutil.copytree(runs[4].root / "state", neardup.root / "state")
    assert "has no change feed" in neardup("changes").err


def test_a_store_that_misses_three_runs_catches_up_and_keeps_the_users_rows(neardup, runs, store, monkeypatch):
    assert "at run 1: 13 added, 0 updated, 0 removed" in sync(neardup, runs[1], store)
    assert store.rows() == expected(runs[1])
    store.add_users_row("mine")

    kind, order = pgvector.Table if isinstance(store, Postgres) else qdrant.Collection, []
    for name in ("upsert", "delete", "save_cursor"):
        write = getattr(kind, name)
        monkeypatch.setattr(kind, name, lambda *given, write=write: order.append(write.__name__) or write(*given))
    assert "at run 4, from run 1: 3 added, 5 updated, 3 removed" in sync(neardup, runs[4], store)
    assert order == ["upsert", "delete", "save_cursor"]
    assert store.rows() == expected(runs[4]) | {"mine": ["mine", "mine", {}, [1, 0, 0, 0]]}
    assert store.rows()["d5:0"][2]["also_in"] == ["e5"]
    assert "0 added, 0 updated, 0 removed" in sync(neardup, runs[4], store)


def test_a_store_is_right_after_twenty_kills(neardup, runs, store):
    randomness, kills = random.Random(14), 0
    sync(neardup, runs[1], store)
    while kills < 20:
        store.table = f"kept{uuid.uuid4().hex}"
        sync(neardup, runs[1], store)
        for run_id in (2, 2, 3, 4, 4):
            kills += was_killed(runs[run_id].root, store.url, store.table, int(2 ** randomness.uniform(4, 12.5)))
        sync(neardup, runs[4], store)
        assert store.rows() == expected(runs[4])


def test_what_sync_refuses_changes_nothing(neardup, runs, store):
    sync(neardup, runs[2], store)
    store.add_users_row("new:0")
    before = store.rows()
    assert "did not write, under the ids of 1 of its chunks" in sync(neardup, runs[4], store, "--take-over", status=2)
    assert "The store is at run 2, and this workspace only at run 1" in sync(neardup, runs[1], store, status=2)
    said = sync(neardup, runs[3], store, "--model", "all-MiniLM-L6-v2", status=2)
    assert "holds vectors of length 4, and these have length 384" in said
    assert store.rows() == before
    sync(neardup, runs[1], store, "--take-over")
    assert store.rows() == expected(runs[1]) | {"new:0": before["new:0"]}


@pytest.mark.parametrize("prefix", ["", "passage: "])
def test_texts_that_no_run_embedded_get_the_models_vectors_for_passages(neardup, runs, tmp_path, monkeypatch, prefix):
    monkeypatch.setattr(source, "passage_prefix", lambda *_: prefix)
    store = Qdrant(tmp_path / "store")
    sync(neardup, Built(shutil.copytree(runs[1].root, neardup.root)), store, "--model", "all-MiniLM-L6-v2")
    _, text, _, vector = store.rows()["d3:0"]
    with Embedder(load_model("all-MiniLM-L6-v2", prefix), None, threads=1) as embedder:
        assert vector == pytest.approx(embedder.vectors([text])[0], abs=1e-4)


def test_postgres_takes_a_url_with_another_client_encoding(neardup, runs, database):
    store = Postgres(f"{database}?client_encoding=WIN1251")
    sync(neardup, runs[1], store)
    store.url = database
    assert store.rows() == expected(runs[1])


def test_a_role_needs_rights_to_its_table_only(neardup, runs, database):
    owner, store = Postgres(database), Postgres(database.replace("tester@", "writer@"))
    owner.sql("drop table if exists neardup_cursors")
    owner.sql(f"create role writer login password '{postgres.PASSWORD}'")
    assert "permission denied" in sync(neardup, runs[1], store, status=2)

    store.table = owner.table
    with pgvector.connect(database, owner.table) as table:
        table.prepare(4)
    owner.sql("grant select, insert, update, delete on {} to writer")
    sync(neardup, runs[2], store)
    sync(neardup, runs[1], Postgres(database))  # Now there is a table of cursors, which the role may not read.
    sync(neardup, runs[4], store)
    assert "The store is at run 4, and this workspace only at run 2" in sync(neardup, runs[2], store, status=2)
    assert store.rows() == expected(runs[4])


def test_ids_past_the_limit_of_a_postgres_key_are_stored_and_removed(database):
    store, start = Postgres(database), "".join(random.Random(0).choices("aé中bcdefghijklmnop", k=9000))
    ids = [start[:1900], f"{start}1", f"{start}2"]
    with pgvector.connect(database, store.table) as table:
        table.prepare(1)
        table.upsert([Row(chunk_id, "doc", "text", {}, [1], Mark("me", "hash@1")) for chunk_id in ids])
        assert set(table.marks()) == set(map(table.key, ids))
        table.delete([table.key(ids[1])])
    assert {metadata.get("chunk_id", key) for key, (_, _, metadata, _) in store.rows().items()} == {ids[0], ids[2]}


@pytest.fixture(params=["direct", "pgbouncer"])
def route(request, database):
    with nullcontext(database) if request.param == "direct" else postgres.pooler(database) as url:
        yield url


def test_a_table_has_one_lock_by_either_name_and_no_session_keeps_anything(neardup, runs, route):
    store, qualified = Postgres(route), Postgres(route)
    qualified.table = f"public.{store.table}"
    with pgvector.connect(route, store.table) as table:
        assert "Another sync is writing" in sync(neardup, runs[1], qualified, status=2)
        table.prepare(4)
        table.delete([])
        assert "Another sync is writing" in sync(neardup, runs[1], qualified, status=2)
    for run_id, name in ((1, store), (2, qualified), (4, store)):
        said = sync(neardup, runs[run_id], name)
    assert "from run 2" in said
    assert store.rows() == expected(runs[4])
    assert store.sql("select from pg_locks where locktype = 'advisory' union select from pg_prepared_statements") == []


@pytest.fixture
def served():
    with qdrant_servers.stand_in() as server:
        yield server, Qdrant(server.server_port)


@pytest.mark.parametrize("kind", ["real", "stand_in"])
def test_a_qdrant_server_in_strict_mode_is_kept_in_step(neardup, runs, kind):
    strict = models.StrictModeConfig(enabled=True, max_query_limit=5, upsert_max_batchsize=3)
    with getattr(qdrant_servers, kind)() as server:
        store = Qdrant(getattr(server, "server_port", server))
        with store.client() as client:
            client.create_collection(store.table, FOUR_NUMBERS, strict_mode_config=strict)
        sync(neardup, runs[1], store)
        assert "from run 1: 3 added, 5 updated, 3 removed" in sync(neardup, runs[4], store)
        assert store.rows() == expected(runs[4])


@pytest.mark.parametrize("limit", [{"most_bytes": 2000}, {"points_a_minute": 2}], ids=str)
def test_requests_to_qdrant_shrink_until_they_fit(neardup, runs, served, limit):
    server, store = served
    vars(server).update(limit)
    sync(neardup, runs[1], store)
    assert store.rows() == expected(runs[1])


def test_no_request_to_qdrant_passes_its_default_size(served, monkeypatch):
    server, store = served
    monkeypatch.setattr(qdrant, "_is_too_large", lambda _: False)
    with qdrant.connect(store.url, store.table) as collection:
        collection.prepare(1)
        collection.upsert([Row(str(n), "doc", "x" * (7 << 20), {}, [1], Mark("me", "hash@1")) for n in range(5)])
    assert server.local.count(store.table).count == 5


def test_sync_waits_for_a_busy_qdrant_but_not_for_ever(neardup, runs, served, monkeypatch):
    (server, store), waits = served, []
    monkeypatch.setattr(qdrant, "time", SimpleNamespace(sleep=waits.append))
    server.refusals = [RefusalError(429, "busy", 7), RefusalError(429, "busy"), None] * 12
    sync(neardup, runs[1], store)
    server.refusals = []
    assert (store.rows(), set(waits)) == (expected(runs[1]), {7, 2})
    server.refusals = [None, *[RefusalError(429, "busy", 7)] * 99]
    assert "Qdrant stopped the sync: busy" in sync(neardup, runs[4], store, status=3)


def test_a_qdrant_key_needs_rights_to_its_collection_only(neardup, runs, served):
    server, store = served
    server.scope = store.table
    assert "to create it if it is new" in sync(neardup, runs[1], store, status=2)
    server.local.create_collection(store.table, FOUR_NUMBERS)
    sync(neardup, runs[2], store)
    sync(neardup, runs[4], store)
    assert "The store is at run 4, and this workspace only at run 2" in sync(neardup, runs[2], store, status=2)
    assert store.rows() == expected(runs[4])


@pytest.mark.parametrize("url", ["postgresql://me@127.0.0.1:{}/kb", "qdrant://127.0.0.1:{}"])
def test_an_unreachable_store_is_named_in_a_line(neardup, runs, url):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        done = neardup("sync", url.format(silent.getsockname()[1]), "-w", runs[1].root)
    assert (done.status, done.err.count("\n")) == (2, 1)
    assert "Nothing was changed" in done.err


def test_passwords_come_from_the_environment_and_go_nowhere(neardup, runs, database, monkeypatch):
    store = Postgres(database)
    said = sync(neardup, runs[1], store)
    for url in (
        database.replace("tester@", f"tester:{postgres.PASSWORD}/#@"),
        f"{database}?password={postgres.PASSWORD}",
    ):
        said += sync(neardup, runs[1], Postgres(url), status=2)
    monkeypatch.setenv("PGPASSWORD", postgres.PASSWORD + "!")
    said += sync(neardup, runs[1], store, status=2)
    assert (said.count("Leave the password out"), said.count("password authentication failed")) == (2, 1)
    files = [path.read_bytes() for path in runs[1].root.rglob("*") if path.is_file()]
    assert not any(postgres.PASSWORD.encode() in content for content in [said.encode(), *files])


def test_the_guide_runs_as_written(database, tmp_path):
    blocks = re.findall(r"```(sh|text)\n(.*?)```", (CHECKOUT / "docs/syncing.md").read_text(), re.S)
    path = os.pathsep.join(
        [str(Path(sys.executable).parent), str(programs.need("postgres").parent), os.environ["PATH"]]
    )
    assert len(blocks) == 6
    for (_, commands), (_, printed) in zip(blocks[::2], blocks[1::2], strict=True):
        environment = os.environ | {"STORE": database, "PATH": path}
        done = subprocess.run(["bash", "-ec", commands], cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.stdout.endswith(printed), done.stdout + done.stderr
