"""A workspace's layout and format version, and opening its database."""

import json
from dataclasses import dataclass
from pathlib import Path

import duckdb

from neardup_udfs.errors import InputError

FORMAT_VERSION = 1
DEFAULT_FOLDER = "neardup-out"
DATABASE_NAME = "neardup.duckdb"
LEDGER_FILES = ("runs.jsonl", "keepers.jsonl", "merge_log.jsonl")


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
    def last_build(self) -> Path:
        """Where the last dbt invocation put its tables, and which nodes failed."""
        return self.cache / "last_build.json"

    def state(self, *, is_demo: bool = False) -> Path:
        """The log, keepers, run history, labels and overrides. The demo has its own, so it never touches a user's."""
        return self.root / ("demo-state" if is_demo else "state")

    def check_format(self) -> None:
        """Refuse a workspace that a later release wrote."""
        for stamp in self.root.glob("*state/format.json"):
            try:
                version = int(json.loads(stamp.read_text(encoding="utf-8"))["format_version"])
            except (ValueError, KeyError, TypeError):
                raise InputError(f"{stamp} is damaged. Restore it from your copy of the folder.") from None
            if version > FORMAT_VERSION:
                raise InputError(
                    f"The workspace {self.root} has format version {version}, and this neardup reads up to "
                    f"{FORMAT_VERSION}. Upgrade neardup, or use another workspace."
                )

    def open_state(self, *, is_demo: bool) -> Path:
        """The state folder, created and stamped if it is new."""
        state = self.state(is_demo=is_demo)
        state.mkdir(parents=True, exist_ok=True)
        self.cache.mkdir(exist_ok=True)
        if not (state / "format.json").exists():
            draft = self.cache / "format.json"
            draft.write_text(json.dumps({"format_version": FORMAT_VERSION}) + "\n", encoding="utf-8")
            draft.replace(state / "format.json")
        for name in LEDGER_FILES:
            if not (state / name).exists():
                (state / name).touch()
        return state


def busy(path: Path) -> InputError:
    """The error for a database that another process has open."""
    return InputError(f"{path} is in use by another run or an open database client. Wait for it or close it.")


def connect(database: Path, *, read_only: bool) -> duckdb.DuckDBPyConnection:
    """Open a database, or say in one line that it is busy."""
    try:
        return duckdb.connect(database, read_only=read_only)
    except duckdb.IOException as error:
        if "lock" in str(error).lower().replace("block", ""):
            raise busy(database) from None
        raise


def set_aside(database: Path) -> None:
    """Move a damaged database out of the way. The next build makes it again from the state and the caches."""
    for path in (database, database.with_name(database.name + ".wal")):
        if path.exists():
            path.replace(path.with_name(path.name + ".damaged"))


def make_ready(database: Path) -> None:
    """Before dbt connects: create the folder, refuse a busy or newer workspace, and recover from damage."""
    try:
        database.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot create {database.parent}: {error.strerror}. Choose another workspace.") from None
    Workspace(database.parent).check_format()
    try:
        connect(database, read_only=False).close()
    except duckdb.ConnectionException:
        pass  # This process has it open already.
    except duckdb.Error as error:
        if database.name != DATABASE_NAME or any(cause in str(error) for cause in ("No space", "Permission denied")):
            raise
        set_aside(database)
