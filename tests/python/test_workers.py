"""Worker processes give the results of one process."""

import os
import signal

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from neardup_udfs import functions, inputs
from neardup_udfs.cluster import rows, workers
from neardup_udfs.cluster.workers import Workers
from neardup_udfs.common.errors import UnfinishedError
from writing import prose


@pytest.fixture
def eager(monkeypatch):
    """Workers start at once, and get even a little text."""
    monkeypatch.setattr(workers, "ALONE_SECONDS", 0)
    monkeypatch.setattr(rows, "_CHARACTERS_A_TASK", 100)
    yield
    rows.use(Workers())


def test_a_little_work_starts_no_process():
    with Workers(2) as pool:
        assert pool.map(os.getpid, [()] * 4) == [os.getpid()] * 4


def test_udfs_answer_each_row_as_one_process_does(eager):
    texts = [prose(number, 10 * (number % 7)) for number in range(60)]
    connection = duckdb.connect()
    connection.register("pairs", pa.table({"a": texts, "b": [f"{text} Not 5." for text in texts]}))
    functions.register(connection)
    query = "select neardup_minhash_bands(a), neardup_jaccard(a, b), neardup_align(a, b) from pairs"
    alone = connection.sql(query).fetchall()
    rows.use(pool := Workers(2))
    assert connection.sql(query).fetchall() == alone
    assert os.getpid() not in pool.map(os.getpid, [()] * 2)


def test_files_are_read_and_skipped_as_by_one_process(eager, tmp_path):
    (pages := tmp_path / "pages").mkdir()
    for number in range(40):
        (pages / f"{number}.html").write_text(f"<h1>Page {number}</h1><p>{prose(number)}</p>")
    (pages / "torn.pdf").write_bytes(b"%PDF-1.4 and no more")

    def read(threads):
        with Workers(threads) as pool:
            staged = inputs.stage([str(pages)], [], tmp_path / str(threads), workers=pool)
        return pq.read_table(tmp_path / str(threads) / "rows.parquet").to_pylist(), staged.notices

    found, notices = read(2)
    assert (found, notices) == read(1)
    assert (len(found), "torn.pdf" in "".join(notices)) == (40, True)


def test_a_killed_worker_gives_the_remedy(eager):
    with Workers(2) as pool, pytest.raises(UnfinishedError, match="threads=1"):
        pool.map(signal.raise_signal, [(signal.SIGKILL,)] * 2)
