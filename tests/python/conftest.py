"""Fixtures that run the real pipeline: the real model, usearch and dbt."""

import os
import shutil

import pytest
from filelock import FileLock

from pipeline import CHECKOUT, Built, CommandLine, dbt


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
