"""The programs that tests need. One that is not on PATH is fetched on first use, without root, or its tests skip."""

import getpass
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from functools import cache, partial
from pathlib import Path

import pytest
from filelock import FileLock

# Outside the home folder, since root runs PostgreSQL as another user.
FOLDER = Path(os.environ.get("NEARDUP_TEST_PROGRAMS") or Path(tempfile.gettempdir(), f"neardup-{getpass.getuser()}"))


class UnavailableError(Exception):
    """Why a source did not give a program."""


def _run(*command, **options):
    name = Path(command[0]).name
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=900, **options)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise UnavailableError(f"{name}: {error}") from None
    if done.returncode:
        raise UnavailableError(f"{name}: {' '.join((done.stderr or done.stdout).split())[:250]}")


def conda_forge(packages, program, folder):
    conda = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if conda is None:
        raise UnavailableError("there is no micromamba or conda")
    _run(conda, "create", "--yes", "--prefix", folder, "--override-channels", "-c", "conda-forge", *packages)
    return folder / "bin" / program


def debian(packages, program, folder):
    """Unpacks the packages, with the dependencies that are not installed, and writes a script to start from."""
    for part in ("lists/partial", "archives/partial", "bin"):
        (folder / part).mkdir(parents=True)
    apt = ["apt-get", "-qq", "-oDebug::NoLocking=1", f"-oDir::State::Lists={folder}/lists", f"-oDir::Cache={folder}"]
    _run(*apt, "update")
    _run(*apt, "install", "--download-only", "--reinstall", "--no-install-recommends", *packages)
    for package in folder.glob("archives/*.deb"):
        _run("dpkg-deb", "--extract", package, folder)
    for part in ("lists", "archives"):
        shutil.rmtree(folder / part)
    libraries = sorted({str(library.parent) for library in folder.glob("**/lib*.so*")})
    variables = {"LD_LIBRARY_PATH": os.pathsep.join(libraries), "XDG_DATA_HOME": f"{folder}/usr/share"}
    for languages in folder.glob("usr/share/*/*/tessdata"):
        variables["TESSDATA_PREFIX"] = str(languages)
    command = ["env", *(f"{name}={value}" for name, value in variables.items()), str(folder / program)]
    script = folder / "bin" / Path(program).name
    script.write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
    script.chmod(0o755)
    return script


def playwright(folder):
    environment = os.environ | {"PLAYWRIGHT_BROWSERS_PATH": str(folder)}
    _run(sys.executable, "-m", "playwright", "install", "--only-shell", "chromium", env=environment)
    return next(folder.glob("*/*/*headless?shell"), folder / "absent")


# For each program, its names on PATH and its sources, the smallest first. A PostgreSQL on PATH may lack pgvector.
_PROGRAMS = {
    "chromium": (
        ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"],
        [
            partial(debian, ["chromium-headless-shell", "chromium-common"], "usr/lib/chromium/chromium-headless-shell"),
            playwright,
        ],
    ),
    "tesseract": (
        ["tesseract"],
        [
            partial(debian, ["tesseract-ocr", "tesseract-ocr-eng"], "usr/bin/tesseract"),
            partial(conda_forge, ["tesseract"], "tesseract"),
        ],
    ),
    "postgres": ([], [partial(conda_forge, ["postgresql", "pgvector"], "postgres")]),
    "pgbouncer": (["pgbouncer"], [partial(debian, ["pgbouncer"], "usr/sbin/pgbouncer")]),
    "qdrant": (["qdrant"], [partial(conda_forge, ["qdrant"], "qdrant")]),
}


@cache
def _find(name):
    """The program's path, or else the reasons why there is none."""
    names, sources = _PROGRAMS[name]
    if found := next(filter(None, map(shutil.which, names)), None):
        return Path(found)
    folder, link, reasons = FOLDER / name, FOLDER / f"{name}.found", []
    with FileLock(FOLDER / f"{name}.lock"):
        for source in sources:
            if link.exists():
                break
            shutil.rmtree(folder, ignore_errors=True)
            link.unlink(missing_ok=True)
            try:
                program = source(folder)
                _run(program, "--version")
                link.symlink_to(program)
            except UnavailableError as reason:
                reasons.append(str(reason))
    return link.readlink() if link.exists() else reasons


def need(name):
    """The path of a program. Without it, the test is skipped."""
    found = _find(name)
    if isinstance(found, list):
        pytest.skip(f"{name} is not installed and could not be fetched ({'; '.join(found)})")
    return found
