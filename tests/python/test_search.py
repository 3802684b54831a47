"""The vector index: results, updates, faults and concurrent use."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from neardup_udfs.common.errors import InputError
from neardup_udfs.common.progress import Progress
from neardup_udfs.embedding.encoders import unit
from neardup_udfs.search import VectorIndex, graph, matches, routing, update

RANDOM = np.random.default_rng(0)
# 150 groups of four near-copies.
VECTORS = unit(RANDOM.normal(size=(150, 48)).repeat(4, axis=0) + 0.2 * RANDOM.normal(size=(600, 48)))
KEYS = [f"{number:064x}" for number in range(len(VECTORS))]
ALL = range(len(KEYS))

both_kinds = pytest.mark.parametrize("exact_keys", [0, len(KEYS)], ids=["graph", "exact"], indirect=True)


@pytest.fixture(autouse=True)
def exact_keys(request, monkeypatch):
    """Even the smallest index has a graph, unless the test says otherwise."""
    monkeypatch.setattr(update, "MAX_EXACT_KEYS", getattr(request, "param", 0))


def fill(folder, rows=ALL, vectors=VECTORS, threads=2):
    index = VectorIndex(folder, threads=threads)
    parts = [list(rows[start : start + 128]) for start in range(0, len(rows), 128)]
    index.update(([KEYS[row] for row in part], vectors[part]) for part in parts)
    return index


def rows_of(results):
    return [[int(key, 16) for key, _ in found] for found in results]


def true_rows(rows, floor, k):
    scores = VECTORS.astype(float) @ VECTORS[list(rows)].T
    return [[rows[place] for place in np.argsort(-line)[:k] if line[place] >= floor] for line in scores]


def stamps(folder):
    return {file.name: file.stat().st_mtime_ns for file in folder.iterdir() if file.name != "lock"}


@pytest.fixture
def inserted(monkeypatch):
    """How many vectors each write of a graph added."""
    counts, extend = [], graph.extend
    monkeypatch.setattr(graph, "extend", lambda *arguments: (counts.append(len(arguments[3])), extend(*arguments)))
    return counts


@both_kinds
def test_a_fresh_object_finds_the_true_neighbours(tmp_path):
    fill(tmp_path)
    index = VectorIndex(tmp_path, threads=1)
    found = index.search(VECTORS, 20, 0.75)
    assert len(index) == len(KEYS)
    assert rows_of(found) == true_rows(ALL, 0.75, 20)
    assert found == index.exact_search(VECTORS, 0.75, 20)
    assert found[7] == index.search(VECTORS[7:8], 20, 0.75)[0]


def test_a_query_that_goes_astray_in_the_graph_gets_a_wider_search(tmp_path, monkeypatch):
    nominate = graph.Graph.nominate

    def straying(self, queries, count, floor, threads):
        labels = nominate(self, queries, count, floor, threads)
        if count <= graph.EXPANSION:
            labels[::3] = -1
        return labels

    monkeypatch.setattr(graph.Graph, "nominate", straying)
    assert rows_of(fill(tmp_path).search(VECTORS, 20, 0.75)) == true_rows(ALL, 0.75, 20)


def test_exact_search_is_right_across_blocks_and_under_a_low_floor(tmp_path, monkeypatch):
    monkeypatch.setattr(matches, "_SCORES_AT_ONCE", 20_000)
    assert rows_of(fill(tmp_path).exact_search(VECTORS, -1, 3)) == true_rows(ALL, -1, 3)


@both_kinds
def test_small_and_empty_indexes_invent_nothing(tmp_path):
    assert VectorIndex(tmp_path / "absent", threads=1).search(VECTORS[:1], 20, -1) == [[]]
    index = fill(tmp_path, [0, 10, 20])
    assert [sorted(found) for found in rows_of(index.search(VECTORS[:2], 20, -1))] == [[0, 10, 20]] * 2
    assert index.search(VECTORS[:0], 20, -1) == []
    index.update([])
    assert (len(index), index.search(VECTORS[:1], 20, -1)) == (0, [[]])


@both_kinds
def test_zero_and_nan_vectors_match_nothing(tmp_path):
    vectors = VECTORS[:4].copy()
    vectors[1], vectors[2] = 0, np.nan
    assert rows_of(fill(tmp_path, range(4), vectors).search(vectors, 9, -1)) == [[0, 3], [], [], [3, 0]]


@both_kinds
def test_k_grows_where_close_matches_fill_the_list_and_ties_go_by_key(tmp_path):
    vectors = VECTORS.copy()
    vectors[:12] = vectors[0]
    index = fill(tmp_path, vectors=vectors)
    queries = vectors[[0, 100]]
    assert rows_of(index.search(queries, 5, 0.75))[0] == list(range(5))
    assert rows_of(index.search(queries, 2, 0.75, close=0.999, max_k=10))[0] == list(range(10))
    assert [len(found) for found in index.search(queries, 2, 0.75, close=0.999, max_k=99)] == [12, 2]


def test_an_update_inserts_only_what_is_new(tmp_path, inserted):
    fill(tmp_path, [row for row in ALL if row % 10])
    index = fill(tmp_path)
    before = stamps(tmp_path)
    fill(tmp_path)
    assert inserted == [540, 60]
    assert stamps(tmp_path) == before
    assert rows_of(index.search(VECTORS, 20, 0.75)) == true_rows(ALL, 0.75, 20)


def test_a_key_with_another_vector_is_replaced(tmp_path):
    fill(tmp_path)
    vectors = VECTORS.copy()
    vectors[0] *= -1
    found = rows_of(fill(tmp_path, vectors=vectors).search(np.stack([vectors[0], VECTORS[0]]), 9, 0.75))
    assert [sorted(rows) for rows in found] == [[0], [1, 2, 3]]


def test_removed_keys_do_not_crowd_out_live_ones(tmp_path, inserted):
    fill(tmp_path)
    ranked = np.argsort(-VECTORS @ VECTORS[0]).tolist()
    assert rows_of(fill(tmp_path, sorted(ranked[50:])).search(VECTORS[:1], 3, -1)) == [ranked[50:53]]
    assert inserted == [600]
    fill(tmp_path, sorted(ranked[300:]))
    assert inserted == [600, 300]


def test_any_history_of_updates_finds_what_a_fresh_build_does(tmp_path, monkeypatch):
    monkeypatch.setattr(routing, "SHARD_SIZE", 200)
    random = np.random.default_rng(1)
    present = random.random(len(KEYS)) < 0.6
    for _ in range(8):
        present ^= random.random(len(KEYS)) < 0.08
        rows = np.flatnonzero(present).tolist()
        assert rows_of(fill(tmp_path, rows).search(VECTORS, 20, 0.75)) == true_rows(rows, 0.75, 20)


def test_builds_repeat_on_any_number_of_threads(tmp_path, monkeypatch):
    monkeypatch.setattr(routing, "SHARD_SIZE", 100)
    graphs = []
    for threads in (1, 4):
        fill(tmp_path / str(threads), threads=threads)
        graphs.append([file.read_bytes() for file in sorted((tmp_path / str(threads)).glob("*graph*"))])
    assert len(graphs[0]) == 6
    assert graphs[0] == graphs[1]


def test_a_query_visits_a_few_shards_and_finds_its_near_copies(tmp_path, monkeypatch):
    monkeypatch.setattr(routing, "SHARD_SIZE", 30)
    index, asked, nominate = fill(tmp_path), [], graph.Graph.nominate
    monkeypatch.setattr(graph.Graph, "nominate", lambda *given: (asked.append(len(given[1])), nominate(*given))[1])
    assert rows_of(index.search(VECTORS, 20, 0.75)) == true_rows(ALL, 0.75, 20)
    assert (len(asked), sum(asked)) == (20, 4 * len(VECTORS))


def test_an_index_that_outgrows_its_shards_is_divided_again(tmp_path, monkeypatch):
    monkeypatch.setattr(routing, "SHARD_SIZE", 100)
    shards = []
    for size in (100, 200, 600):
        fill(tmp_path, range(size))
        shards.append(len(list(tmp_path.glob("*graph*"))))
    assert shards == [1, 1, 6]


def test_a_large_exact_index_gets_a_graph(tmp_path, monkeypatch, inserted):
    monkeypatch.setattr(update, "MAX_EXACT_KEYS", 500)
    fill(tmp_path, range(500))
    fill(tmp_path)
    assert inserted == [600]


@pytest.mark.parametrize("pattern", ["*graph*", "*matrix*", "*keys*", "*rows*", "*centres*", "manifest.json"])
def test_damage_is_noticed_and_repaired(tmp_path, pattern):
    expected = fill(tmp_path).search(VECTORS, 5, 0.75)
    (file,) = tmp_path.glob(pattern)
    with file.open("r+b") as stream:
        stream.seek(100)
        stream.write(b"\xff" * 4)
    with pytest.raises(InputError, match="damaged"):
        VectorIndex(tmp_path, threads=1).search(VECTORS, 5, 0.75)
    assert fill(tmp_path).search(VECTORS, 5, 0.75) == expected


def test_a_killed_update_leaves_the_last_state(tmp_path):
    expected = fill(tmp_path).search(VECTORS, 5, 0.75)
    before = stamps(tmp_path)
    script = """
import os, sys, numpy
from neardup_udfs.search import VectorIndex, update
update.publish = lambda *_: os.kill(os.getpid(), 9)
VectorIndex(sys.argv[1], threads=1).update([(["f" * 64], numpy.eye(1, 48))])
"""
    assert subprocess.run([sys.executable, "-c", script, tmp_path]).returncode == -9
    assert VectorIndex(tmp_path, threads=1).search(VECTORS, 5, 0.75) == expected
    fill(tmp_path)
    assert stamps(tmp_path) == before


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("size", [1, 600])
def test_a_full_disk_is_an_os_error(size):
    with pytest.raises(OSError, match="disk full"):
        graph.extend(None, Path("/dev/full"), VECTORS, np.arange(size), np.arange(size), Progress("Indexing"))


def test_searches_go_on_during_updates(tmp_path):
    states = [ALL, range(100, 600)]
    expected = [true_rows(rows, 0.75, 9)[90:110] for rows in states]
    fill(tmp_path)
    reader = VectorIndex(tmp_path, threads=2)

    def keep_searching():
        while not writer.done():
            assert rows_of(reader.search(VECTORS[90:110], 9, 0.75)) in expected

    with ThreadPoolExecutor(3) as pool:
        writer = pool.submit(lambda: [fill(tmp_path, rows) for rows in states * 3])
        for job in [pool.submit(keep_searching), pool.submit(keep_searching), writer]:
            job.result()
    assert len(reader) == 500


def test_misuse_is_refused(tmp_path):
    index = fill(tmp_path)
    with pytest.raises(ValueError, match="ascending"):
        fill(tmp_path, [2, 1])
    with pytest.raises(InputError, match="length 48, not 3"):
        index.search(np.eye(3), 1, 0)
    assert len(index) == len(KEYS)
