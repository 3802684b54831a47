"""A workspace's layout and format version, and opening its database."""

import hashlib
import json
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import duckdb
from boltons.fileutils import atomic_save
from duckdb import DuckDBPyConnection as Connection

from neardup_udfs.common.errors import InputError, is_full_disk
from neardup_udfs.common.quoting import literal, quoted
from neardup_udfs.common.user_cache import user_cache

FORMAT_VERSION = 3
DEFAULT_FOLDER = "neardup-out"
DATABASE_NAME = "neardup.duckdb"
# One thread reads or writes a row group, and DuckDB's own are so large that most tables would have one.
_ROW_GROUP = 32768
# How DuckDB writes Parquet. This level takes no longer than Snappy, and leaves two thirds of its bytes.
PARQUET = f"format parquet, parquet_version v2, compression zstd, compression_level 1, row_group_size {_ROW_GROUP}"
STAMP = "format.json"
_OWNER = "target"


@dataclass(frozen=True)
class Workspace:
    """`state` is small and durable. Everything in `cache` can be made again."""

    root: Path

    @property
    def cache(self) -> Path:
        """Vectors, indexes and other things kept only to save time."""
        return self.root / "cache"

    @property
    def staged_input(self) -> Path:
        """The input as one Parquet file."""
        return self.cache / "input"

    @property
    def snapshot(self) -> Path:
        """What `neardup check` reads, so that it never opens the database."""
        return self.cache / "check"

    @property
    def compiled(self) -> Path:
        """Each model's SQL as it was last built."""
        return self.cache / "compiled.json"

    @property
    def feed(self) -> Path:
        """The table `change_feed` as last published, for `neardup changes` and `neardup sync`."""
        return self.cache / "change_feed.parquet"

    @property
    def undelivered(self) -> Path:
        """A copy of `changes.jsonl` until its run has ended, and empty afterwards."""
        return self.root / ".undelivered"

    @property
    def last_build(self) -> Path:
        """Where the last dbt invocation put its tables, and which nodes failed."""
        return self.cache / "last_build.json"

    @property
    def database_lock(self) -> Path:
        """A run and a forecast of the review page each hold this while they have the database open."""
        return self.root / ".database.lock"

    def state(self, *, is_demo: bool = False) -> Path:
        """The log, keepers, run history and answers. The demo has its own, so it never touches a user's."""
        return self.root / ("demo-state" if is_demo else "state")

    def for_target(self, target: str, *, is_demo: bool) -> "Workspace":
        """This workspace, unless another dbt target was here first. The command line has no target."""
        owner = self.state(is_demo=is_demo) / _OWNER
        own = Workspace(self.root / "targets" / quote(target, safe="").replace(".", "%2E"))
        if not target:
            return self
        if owner.exists():
            return self if owner.read_text(encoding="utf-8").strip() == target else own
        return own if own.state(is_demo=is_demo).exists() else self

    def claim(self, target: str, *, is_demo: bool) -> None:
        """Create the state folder, and make it this target's if it is nobody's yet."""
        owner = self.state(is_demo=is_demo) / _OWNER
        owner.parent.mkdir(parents=True, exist_ok=True)
        if target and not owner.exists():
            with atomic_save(str(owner), overwrite_part=True) as file:
                file.write(f"{target}\n".encode())

    def check_format(self) -> None:
        """Refuse a workspace that a later release wrote."""
        for is_demo in (False, True):
            version = stated_version(self.state(is_demo=is_demo)) or 0
            if version > FORMAT_VERSION:
                raise InputError(
                    f"The workspace {self.root} has format version {version}, and this neardup reads up to "
                    f"{FORMAT_VERSION}. Upgrade neardup, or use another workspace."
                )


def stated_version(state: Path) -> int | None:
    """The format version of a state folder, if it has a stamp that can be read."""
    try:
        return int(json.loads((state / STAMP).read_bytes())["format_version"])
    except (OSError, ValueError, KeyError, TypeError):
        return None


def is_workspace(folder: Path) -> bool:
    """Whether a run, now or earlier, kept its results in this folder."""
    states = (Workspace(folder).state(is_demo=is_demo) for is_demo in (False, True))
    return (folder / DATABASE_NAME).is_file() or any(
        stated_version(state) and (state / "runs.jsonl").is_file() for state in states
    )


def busy(path: Path) -> InputError:
    """The error for a database that another process has open."""
    return InputError(f"{path} is in use by another run or an open database client. Wait for it or close it.")


def _is_held(database: Path, *, read_only: bool) -> bool:
    """Ask for the lock that DuckDB takes, since it raises one kind of error for a held file and a damaged one."""
    try:
        file = database.open("rb" if read_only else "rb+")
    except PermissionError:
        return sys.platform == "win32"  # There, a held file cannot be opened.
    except OSError:
        return False
    with file:
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.lockf(file, (fcntl.LOCK_SH if read_only else fcntl.LOCK_EX) | fcntl.LOCK_NB)
            except (BlockingIOError, PermissionError):
                return True
    return False


def _unless_busy(database: Path, opened: Callable[[], Connection], *, read_only: bool) -> Connection:
    try:
        return opened()
    except duckdb.IOException:
        if _is_held(database, read_only=read_only):
            raise busy(database) from None
    # Its holder may have let go just now.
    return opened()


def connect(database: Path, *, read_only: bool) -> Connection:
    """Open a database, or say in one line that it is busy."""
    database = database.resolve()
    return _unless_busy(database, lambda: duckdb.connect(database, read_only=read_only), read_only=read_only)


def connect_to_build(database: Path) -> Connection:
    """The same for writing, with row groups that several threads can share. Only `attach` takes their size."""
    database = database.resolve()
    connection, name = duckdb.connect(config={"temp_directory": f"{database}.tmp"}), quoted(database.stem)
    attach = f"attach {literal(database)} as {name} (row_group_size {_ROW_GROUP}); use {name}"
    return _unless_busy(database, lambda: connection.execute(attach), read_only=False)


def set_aside(database: Path) -> None:
    """Move a damaged database out of the way. The next build makes it again from the state and the caches."""
    database = database.resolve()
    for path in (database, database.with_name(database.name + ".wal")):
        if path.exists():
            path.replace(path.with_name(path.name + ".damaged"))


def _link_to_cache(database: Path) -> None:
    """DuckDB cannot write under a path with a question mark, so there the database is a link into the user's cache."""
    folder = user_cache() / "databases" / hashlib.sha256(bytes(database.parent.resolve())).hexdigest()[:20]
    folder.mkdir(parents=True, exist_ok=True)
    if database.resolve() != (folder / database.name).resolve():
        database.unlink(missing_ok=True)
        database.symlink_to(folder.absolute() / database.name)


def make_ready(database: Path) -> None:
    """Before dbt builds: create the folder, refuse a busy or newer workspace, and recover from damage."""
    try:
        database.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot create {database.parent}: {error.strerror}. Choose another workspace.") from None
    Workspace(database.parent).check_format()
    if database.name == DATABASE_NAME and "?" in str(database.parent.resolve()):
        _link_to_cache(database)
    try:
        connect(database, read_only=False).close()
    except duckdb.ConnectionException:
        pass  # This process has it open already.
    except duckdb.Error as error:
        if database.name != DATABASE_NAME or is_full_disk(error) or "Permission denied" in str(error):
            raise
        set_aside(database)
