"""What `sync` needs of a vector store, and opening one by its URL."""

import re
from contextlib import AbstractContextManager
from dataclasses import dataclass
from importlib import import_module
from typing import Any, NamedTuple, Protocol
from urllib.parse import urlsplit

from neardup_udfs.common.errors import InputError

CURSORS = "neardup_cursors"
# Each scheme's module, which is also the name of its extra.
_MODULES = {"postgresql": "pgvector", "postgres": "pgvector", "qdrant": "qdrant", "qdrant+https": "qdrant"}
# Also a password that is not escaped, which a URL parser would take for a port or a path, and quote in its error.
_SECRET = re.compile(r"://[^/:@]*:.*@|[?&][^=]*(password|api.?key)=", re.I)


class Mark(NamedTuple):
    """Which history wrote a row, and its stamp: HASH@RUN. A row that neardup did not write has neither."""

    owner: str | None
    stamp: str | None

    @property
    def content(self) -> tuple[str | None, str]:
        """Equal for rows that one history wrote alike, in whichever run."""
        return self.owner, (self.stamp or "").partition("@")[0]

    @property
    def run_id(self) -> int:
        return int((self.stamp or "").partition("@")[2] or 0)


@dataclass(frozen=True)
class Row:
    """A kept chunk as a store holds it."""

    chunk_id: str
    doc_id: str
    text: str
    metadata: dict[str, Any]
    vector: list[float] | None
    mark: Mark


class Store(Protocol):
    """One table or collection. Each write lasts once it returns, and can be repeated."""

    def key(self, chunk_id: str) -> str:
        """The store's id for a chunk."""

    def marks(self) -> dict[str, Mark]:
        """Every row's mark, by its key."""

    def prepare(self, dimensions: int) -> None:
        """Create the table, or refuse one that cannot take such vectors."""

    def upsert(self, rows: list[Row]) -> None:
        """Add or replace rows."""

    def delete(self, keys: list[str]) -> None:
        """Remove rows."""

    def cursor(self, owner: str) -> int:
        """The run of a history that was last applied in full, or 0 if none was or this user may not read it."""

    def save_cursor(self, owner: str, run_id: int) -> None:
        """Note that a run has been applied in full, if this user may."""


def wrong_dimensions(name: str, theirs: int, ours: int) -> InputError:
    """The error for a table that was made for another model."""
    return InputError(
        f"{name} holds vectors of length {theirs}, and these have length {ours}. Nothing was changed. "
        "Name another with --table, or embed with its model by --model."
    )


def open_store(url: str, table: str) -> AbstractContextManager[Store]:
    """Connect. No message repeats the URL, which could hold a secret."""
    try:
        module = _MODULES[urlsplit(url).scheme]
    except (ValueError, KeyError):
        raise InputError(
            "The store's URL must be postgresql://USER@HOST:PORT/DATABASE, qdrant://HOST:PORT, "
            "qdrant+https://HOST:PORT or qdrant:///FOLDER."
        ) from None
    if _SECRET.search(url):
        raise InputError(
            "Leave the password out of the URL, where other users can see it. Set PGPASSWORD or QDRANT_API_KEY."
        )
    try:
        connect = import_module(f"neardup.syncing.{module}").connect
    except ImportError:
        raise InputError(f"This store needs an extra: pip install 'neardup[{module}]'.") from None
    opened: AbstractContextManager[Store] = connect(url, table)
    return opened
