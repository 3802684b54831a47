"""State that an earlier release stored opens whole."""

import json
import shutil
from pathlib import Path

import pytest

from neardup_udfs.common.workspace import FORMAT_VERSION

STORED = Path(__file__).with_name("workspaces")


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_stored_state_keeps_its_log_keepers_labels_and_overrides(neardup, version):
    folder = STORED / f"format-{version}"
    shutil.copytree(folder / "state", neardup.root / "state")
    built = neardup("run", folder / "corpus.jsonl", "--quick")
    assert built.status == 0, built.err
    stored = [json.loads(line) for line in (folder / "state/merge_log.jsonl").read_text().splitlines()]
    assert built.rows("from merge_log") == stored
    assert built.kept() == {"z-first", "notice", "notice-upper"}
    earlier = len((folder / "state/runs.jsonl").read_text().splitlines())
    assert built.column("select run_id from runs") == list(range(1, earlier + 2))
    for path in (folder / "state").glob("*.jsonl"):
        assert (built.root / "state" / path.name).read_text().startswith(path.read_text()), path.name
    assert sorted(built.column("select reason from overrides")) == ["labelled distinct", "marked never by unnamed"]
