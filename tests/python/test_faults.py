"""Failed gates, damage, kills and busy workspaces: nothing that was published or paid for is lost."""

import json
import resource
import shutil
import signal
import subprocess
import sys
import time
from functools import partial

import duckdb

from pipeline import CHECKOUT, dbt
from writing import LEAVE, LEAVE_REWRITTEN, NOTICE, RUNBOOK, documents, prose

CORPUS = documents("doc", [LEAVE, LEAVE_REWRITTEN, NOTICE, RUNBOOK, RUNBOOK])


def published(built):
    files = [*built.root.glob("*.jsonl"), *built.root.glob("state/*.jsonl")]
    tables = ("merge_log", "runs", "kept_documents", "kept_chunks")
    return {path.name: path.read_bytes() for path in files}, [
        built.rows(f"from {table} order by all") for table in tables
    ]


def start(neardup, corpus):
    command = [sys.executable, "-m", "neardup", "run", neardup.write(corpus), "-w", neardup.root]
    command += ["--set", "threads=1"]  # Leaves more to embed when the signal arrives.
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def wait_for_vectors(process, root):
    """Wait until the run has stored more vectors than there were."""

    def stored():
        return sum(path.stat().st_size for path in root.glob("cache/vectors/*.vectors"))

    before = stored()
    while stored() <= before:
        assert process.poll() is None, process.communicate()
        time.sleep(0.05)


def test_a_failed_gate_publishes_nothing_until_the_change_is_accepted(neardup):
    wiki = documents("wiki", [prose(n) for n in range(30)], source="wiki")
    drive = documents("drive", [prose(n) for n in range(25, 40)], source="drive")
    good = published(neardup.run(wiki + drive, "--quick"))

    copies = documents("again", [prose(n) for n in range(30)], source="wiki")
    failed = neardup.run(wiki + copies, "--quick", status=1)
    assert "A source that the last good run had is gone" in failed.err
    assert "dropped documents has doubled" in failed.err
    assert published(failed) == good

    suite = neardup.folder / "suite.json"
    expectation = {"type": "expect_table_row_count_to_equal", "kwargs": {"value": 1}, "severity": "warning"}
    suite.write_text(json.dumps({"expectations": [expectation]}))
    accepted = neardup.run(wiki + copies, "--quick", "--set", "accept_changes=true", "--set", f"expectations={suite}")
    assert accepted.rows("from merge_log where run_id = 1 order by all") == good[1][0]
    assert accepted.value("select success from expectation_results where name = 'suite_1'") is False


def test_a_disk_that_takes_no_more_is_named_and_the_last_publication_stays(neardup):
    built = neardup.run(CORPUS, "--quick")
    good = {path: path.read_bytes() for path in [*built.root.glob("*.jsonl"), *built.root.glob("state/*")]}
    corpus = neardup.write(CORPUS + documents("more", [prose(n, 2000) for n in range(15)]))
    # The first size stops the staging of the input, and the second the database.
    for size in (10_000, 400_000):
        full = subprocess.run(
            [sys.executable, "-m", "neardup", "run", corpus, "--quick", "-w", built.root],
            preexec_fn=partial(resource.setrlimit, resource.RLIMIT_FSIZE, (size, size)),
            capture_output=True,
            text=True,
        )
        assert (full.returncode, "Traceback" in full.stderr) == (3, False), full.stderr
        assert f"The disk that holds {built.root} is full" in full.stderr
        assert {path: path.read_bytes() for path in good} == good


def test_interrupted_runs_keep_their_vectors(neardup):
    corpus = documents("doc", [prose(n, 60) for n in range(250)])
    for stop in (signal.SIGKILL, signal.SIGINT):
        process = start(neardup, corpus)
        wait_for_vectors(process, neardup.root)
        if stop == signal.SIGKILL:
            process.send_signal(signal.SIGSTOP)
            second = neardup.run(corpus, status=2)
            assert second.err.count("\n") == 1
            assert "in use by another run" in second.err
        process.send_signal(stop)
        _, said = process.communicate()
    assert (process.returncode, "Traceback" in said) == (130, False)

    out_of_time = neardup.run(corpus, "--set", "time_budget=0.1", status=3)
    assert "time budget" in out_of_time.err
    assert not (neardup.root / "kept_documents.jsonl").exists()

    built = neardup.run(corpus)
    assert len(built.kept()) == 250
    assert built.value("select texts_embedded from runs") < 250


def test_an_open_client_is_named_in_a_line_by_plain_dbt(neardup):
    for folder in (neardup.root, neardup.folder / "models"):
        folder.mkdir()
    shutil.copy(CHECKOUT / "profiles.yml", neardup.folder)
    (neardup.folder / "dbt_project.yml").write_text("{name: tiny, profile: neardup}")
    (neardup.folder / "models/one.sql").write_text("select 1")
    with duckdb.connect(neardup.root / "neardup.duckdb"):
        outcome = dbt(neardup.folder, neardup.root, "build")
    assert "is in use by another run or an open database client" in outcome.stdout + outcome.stderr
    assert "Traceback" not in outcome.stdout + outcome.stderr


def test_a_newer_workspace_is_refused(neardup):
    (neardup.root / "state").mkdir(parents=True)
    (neardup.root / "state" / "format.json").write_text('{"format_version": 99}')
    assert "Upgrade neardup" in neardup.run(CORPUS, status=2).err
