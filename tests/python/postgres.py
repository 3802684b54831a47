"""A PostgreSQL server with pgvector that a test starts and stops, on a socket of its own."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

import pytest

BIN = Path(os.environ.get("NEARDUP_TEST_POSTGRES", Path(tempfile.gettempdir(), "neardup-postgres"))) / "bin"
PASSWORD = "s3cret-of-the-test"


@contextmanager
def server():
    """Gives the URL of the database `postgres`, whose user has a password."""
    if not (BIN / "postgres").exists():
        pytest.skip(f"Needs: micromamba create -p {BIN.parent} -c conda-forge postgresql pgvector")
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
    with tempfile.TemporaryDirectory(prefix="neardup-pg-") as folder:

        def run(program, *arguments):
            subprocess.run([BIN / program, "-D", "data", *arguments], cwd=folder, user=user, check=True)

        Path(folder, "password").write_text(PASSWORD)
        if user:
            shutil.chown(folder, user)
        run("initdb", "-U", "tester", "--pwfile=password", "--auth=scram-sha-256", "-E", "UTF8", "--no-sync")
        run("pg_ctl", "start", "-l", "log", "-o", f"-k {folder} -c listen_addresses='' -c fsync=off")
        try:
            yield f"postgresql://tester@{quote(folder, safe='')}/postgres"
        finally:
            run("pg_ctl", "stop", "-m", "immediate")
