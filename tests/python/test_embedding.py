"""The embedder: windows, determinism, the cache and its faults, deadlines and interruption."""

import errno
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from neardup_udfs.common import progress
from neardup_udfs.common.errors import OutOfTimeError
from neardup_udfs.embedding import Embedder, interrupt, load_model
from neardup_udfs.embedding.cache import DiskCache, MemoryCache

MODEL = "all-MiniLM-L6-v2"
TEXTS = [f"Sensor {number} is offline." for number in range(20)]
GATEWAY = "Unplug the gateway, wait for its light to go dark, and plug it in again. " * 14
HOLIDAY = "Ask your manager before you book leave over the long winter holiday season. " * 17


@pytest.fixture
def model():
    return load_model(MODEL)


def embed(model, folder, texts, **options):
    """The vectors, and how many texts went through the model."""
    with Embedder(model, folder, **{"threads": 2} | options) as embedder:
        return embedder.vectors(texts), embedder.embedded


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_vectors_have_unit_length_whatever_the_text(model):
    vectors, _ = embed(model, None, ["", " ", "😀", "cat", GATEWAY * 2])
    assert (vectors.shape, vectors.dtype) == ((5, 384), np.float32)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert embed(model, None, [])[0].shape == (0, 384)


def test_a_vector_does_not_depend_on_batch_order_or_threads(model):
    together, _ = embed(model, None, TEXTS)
    assert np.array_equal(together, embed(model, None, TEXTS[::-1], threads=1)[0][::-1])
    assert np.array_equal(together[3], embed(model, None, TEXTS[3:4])[0][0])


@pytest.mark.parametrize(("tokens", "sizes"), [(254, [256]), (255, [129, 130]), (600, [202, 202, 202])])
def test_a_long_text_is_cut_into_even_windows(model, tokens, sizes):
    assert [len(window) for window in model.windows(["word " * tokens])[0]] == sizes


def test_long_texts_score_as_their_worst_window(model):
    with Embedder(model, None, threads=2) as embedder:
        a, b = GATEWAY * 3, GATEWAY * 2 + HOLIDAY
        same, forward, backward = embedder.similarity([a, a, b], [a, b, a])
        means = embedder.vectors([a, b])
    assert same == pytest.approx(1, abs=1e-5)
    assert forward == pytest.approx(backward, abs=1e-6)
    assert forward < 0.5 < means[0] @ means[1] < 0.99


def test_callers_on_several_threads_embed_each_text_once(model, tmp_path):
    with Embedder(model, tmp_path, threads=2) as embedder, ThreadPoolExecutor(4) as pool:
        results = list(pool.map(embedder.vectors, [TEXTS + TEXTS] * 4))
    assert embedder.embedded == len(TEXTS)
    assert all(np.array_equal(result, results[0]) for result in results)


def test_the_cache_is_kept_by_text_and_model(model, tmp_path):
    first, _ = embed(model, tmp_path, [*TEXTS, GATEWAY * 2])
    second, embedded = embed(model, tmp_path, [*TEXTS, GATEWAY * 2, "new"])
    assert embedded == 1
    assert np.array_equal(first, second[:-1])
    assert embed(load_model(MODEL, "query: "), tmp_path, TEXTS)[1] == len(TEXTS)


@pytest.mark.parametrize("suffix", ["vectors", "entries"])
@pytest.mark.parametrize(
    ("damage", "most_lost"),
    [
        (lambda data: data[:100] + b"\xff" * 8 + data[108:], 2),
        (lambda data: data[:-5], 1),
        (lambda data: b"not a cache " * 50, len(TEXTS)),
        (lambda data: b"", len(TEXTS)),
    ],
    ids=["overwritten", "torn", "replaced", "emptied"],
)
def test_damage_costs_only_the_entries_it_hit(model, tmp_path, suffix, damage, most_lost):
    expected, _ = embed(model, tmp_path, TEXTS)
    (file,) = tmp_path.glob(f"*.{suffix}")
    file.write_bytes(damage(file.read_bytes()))
    vectors, embedded = embed(model, tmp_path, TEXTS)
    assert np.array_equal(vectors, expected)
    assert 0 < embedded <= most_lost
    assert embed(model, tmp_path, TEXTS)[1] == 0


def test_a_killed_process_loses_nothing(model, tmp_path):
    script = (
        "import os, sys; from neardup_udfs.embedding import *;"
        f"Embedder(load_model({MODEL!r}), sys.argv[1], threads=2).vectors({TEXTS!r}); os.kill(os.getpid(), 9)"
    )
    assert subprocess.run([sys.executable, "-c", script, tmp_path]).returncode == -9
    assert embed(model, tmp_path, TEXTS)[1] == 0


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_named(model, tmp_path):
    (tmp_path / f"{model.fingerprint}.vectors").symlink_to("/dev/full")
    with pytest.raises(OSError, match="disk is full") as caught:
        embed(model, tmp_path, TEXTS)
    assert caught.value.errno == errno.ENOSPC


def test_a_reader_writes_nothing_and_sees_what_a_writer_adds(model, tmp_path):
    with Embedder(model, tmp_path / "cache", threads=1, read_only=True) as reader:
        reader.vectors(["new"])
        assert not (tmp_path / "cache").exists()
        embed(model, tmp_path / "cache", TEXTS)
        before = contents(tmp_path / "cache")
        reader.vectors([*TEXTS, "new", "newer"])
    assert reader.embedded == 2
    assert contents(tmp_path / "cache") == before


def test_a_large_cache_finds_old_and_recent_entries(tmp_path):
    cache = DiskCache(tmp_path, "model", 2)
    keys = [number.to_bytes(32, "little") for number in range(12_000)]
    for start in range(0, len(keys), 3000):
        cache.put({keys[number]: np.full((1, 2), number) for number in range(start, start + 3000)})
        found = cache.get(keys)
        assert [found[key][0, 0] for key in keys if key in found] == list(range(start + 3000))


def test_memory_is_bounded():
    cache = MemoryCache(max_bytes=16)
    for key in (b"a", b"b", b"c"):
        cache.put({key: np.zeros((1, 2), np.float32)})
    assert list(cache.get([b"a", b"b", b"c"])) == [b"b", b"c"]


def test_runs_that_are_out_of_time_still_add_up(model, tmp_path):
    texts = [f"text {number}" for number in range(50)]
    with pytest.raises(OutOfTimeError):
        embed(model, tmp_path, texts, deadline=time.monotonic() - 1)
    assert 0 < embed(model, tmp_path, texts, deadline=time.monotonic() - 1)[1] < len(texts)


def test_an_interrupt_stops_every_caller_but_no_later_embedder(model):
    texts = [f"{number} {GATEWAY}" for number in range(2000)]
    with Embedder(model, None, threads=2) as embedder, ThreadPoolExecutor(2) as pool:
        callers = [pool.submit(embedder.vectors, texts) for _ in range(2)]
        while not embedder.embedded:
            time.sleep(0.01)
        interrupt()
        at_interrupt = embedder.embedded
        assert all(isinstance(caller.exception(), KeyboardInterrupt) for caller in callers)
    assert embedder.embedded <= at_interrupt + 2
    assert embed(model, None, TEXTS)[1] == len(TEXTS)


def test_short_steps_are_silent(monkeypatch, capsys):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 1e9)
    with progress.Progress("Embedding", 2) as step:
        step.advance(2)
    assert capsys.readouterr() == ("", "")


def test_cache_hits_are_not_reported_as_work(monkeypatch, capsys):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    with progress.Progress("Embedding") as step:
        step.advance(5000, free=True)
        step.advance(3)
    assert "Embedding: 3 texts" in capsys.readouterr().err


def test_a_long_step_ends_its_line_at_the_total(monkeypatch, capsys):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    step = progress.Progress("Embedding", 1000)
    for _ in range(4):
        step.advance(250)
    shown = capsys.readouterr().err
    assert "1000/1000" in shown and shown.endswith("\n")
