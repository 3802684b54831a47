"""A PostgreSQL server with pgvector, and a PgBouncer before it, that a test starts and stops on private sockets."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

import programs

PASSWORD = "s3cret-of-the-test"
_USER = "nobody" if os.geteuid() == 0 else None  # Neither runs as root.


@contextmanager
def server():
    """Gives the URL of the database `postgres`, whose user has a password."""
    binaries = programs.need("postgres").parent
    with tempfile.TemporaryDirectory(prefix="neardup-pg-") as folder:

        def run(program, *arguments):
            subprocess.run([binaries / program, "-D", "data", *arguments], cwd=folder, user=_USER, check=True)

        Path(folder, "password").write_text(PASSWORD)
        if _USER:
            shutil.chown(folder, _USER)
        run("initdb", "-U", "tester", "--pwfile=password", "--auth=scram-sha-256", "-E", "UTF8", "--no-sync")
        run("pg_ctl", "start", "-l", "log", "-o", f"-k {folder} -c listen_addresses='' -c fsync=off")
        try:
            yield f"postgresql://tester@{quote(folder, safe='')}/postgres"
        finally:
            run("pg_ctl", "stop", "-m", "immediate")


@contextmanager
def pooler(url):
    """Gives the URL of the same database through PgBouncer in transaction mode, whose sessions outlive a client."""
    program, folder = programs.need("pgbouncer"), Path(unquote(urlsplit(url).netloc.partition("@")[2]))
    (folder / "users").write_text(f'"tester" "{PASSWORD}"\n')
    (folder / "pool.ini").write_text(
        f"[databases]\n* = host={folder}\n[pgbouncer]\nunix_socket_dir = {folder}\nlisten_port = 6432\n"
        "auth_type = scram-sha-256\nauth_file = users\npool_mode = transaction\nserver_round_robin = 1\n"
    )
    with subprocess.Popen([program, "--quiet", "pool.ini"], cwd=folder, user=_USER) as process:
        try:
            while not (folder / ".s.PGSQL.6432").exists():
                assert process.poll() is None
                time.sleep(0.02)
            yield f"{url}?port=6432"
        finally:
            process.kill()
