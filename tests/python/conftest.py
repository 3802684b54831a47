"""Fixtures that run the real pipeline: the real model, usearch and dbt."""

import os
import shutil

import pytest
from filelock import FileLock

from pipeline import CHECKOUT, Built, CommandLine, dbt

# The slowest modules start first, so that the workers end together. The first needs the demo and the second does
# not, so no worker waits for it to be built.
SLOWEST = """
    check_builds consumers runner deciding installation ordinary_dbt_use over_time feed_and_sync guides ray review
    review_forecasts records faults embedding_models stored_workspaces report try check
""".split()  # noqa: SIM905


def pytest_collection_modifyitems(items):
    places = {f"test_{name}": place for place, name in enumerate(SLOWEST)}
    items.sort(key=lambda item: places.get(item.path.stem, len(places)))


@pytest.fixture
def neardup(tmp_path):
    """The command line, on a workspace of this test's own."""
    return CommandLine(tmp_path)


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The demo, from a plain `dbt build` with its unit tests. It is built once, and each worker gets a copy."""
    base = tmp_path_factory.getbasetemp()
    shared = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "demo-build"
    with FileLock(f"{shared}.lock"):
        if not (shared / "built").exists():
            outcome = dbt(CHECKOUT, shared, "build", "--warn-error")
            assert outcome.returncode == 0, outcome.stdout[-4000:]
            (shared / "built").touch()
    return Built(shutil.copytree(shared, base / "demo"))
