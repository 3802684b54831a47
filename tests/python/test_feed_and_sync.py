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
from contextlib import closing
from pathlib import Path

import numpy as np
import psycopg
import pytest
from qdrant_client import QdrantClient, models

import postgres
import programs
from killed_sync import was_killed
from neardup.syncing import pgvector, qdrant
from pipeline import CHECKOUT, Built, CommandLine
from writing import prose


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
            return cursor.fetchall() if cursor.description else None

    def rows(self):
        found = self.sql("select chunk_id, doc_id, text, metadata, cast(embedding as real[]) from {}")
        return {key: row for key, *row in found}

    def add_users_row(self, chunk_id):
        self.sql("insert into {} values (%s, 'mine', 'mine', '{{}}', '[1, 0, 0, 0]')", chunk_id)


class Qdrant:
    def __init__(self, folder):
        self.folder, self.url, self.table = str(folder), f"qdrant://{folder}", "kept"

    def rows(self):
        with closing(QdrantClient(path=self.folder)) as client:
            points, _ = client.scroll(self.table, limit=1000, with_vectors=True)
        names = ("doc_id", "text", "metadata")
        return {point.payload["chunk_id"]: [*map(point.payload.get, names), point.vector] for point in points}

    def add_users_row(self, chunk_id):
        payload = {"chunk_id": chunk_id, "doc_id": "mine", "text": "mine", "metadata": {}}
        with closing(QdrantClient(path=self.folder)) as client:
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


def test_texts_that_no_run_embedded_get_the_models_vectors(neardup, runs, tmp_path):
    from neardup_udfs.embedding import Embedder, load_model

    store = Qdrant(tmp_path / "store")
    sync(neardup, Built(shutil.copytree(runs[1].root, neardup.root)), store, "--model", "all-MiniLM-L6-v2")
    _, text, _, vector = store.rows()["d3:0"]
    with Embedder(load_model("all-MiniLM-L6-v2", None), None, threads=1) as embedder:
        assert vector == pytest.approx(embedder.vectors([text])[0], abs=1e-4)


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
    blocks = re.findall(r"```(sh|text)\n(.*?)```", (CHECKOUT / "docs/guides/pgvector.md").read_text(), re.S)
    path = os.pathsep.join(
        [str(Path(sys.executable).parent), str(programs.need("postgres").parent), os.environ["PATH"]]
    )
    assert len(blocks) == 8
    for (_, commands), (_, printed) in zip(blocks[::2], blocks[1::2], strict=True):
        environment = os.environ | {"STORE": database, "PATH": path}
        done = subprocess.run(["bash", "-ec", commands], cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.stdout.endswith(printed), done.stdout + done.stderr
