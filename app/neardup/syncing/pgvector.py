"""A table in PostgreSQL with the pgvector extension.

Nothing rests on the session, which a pooler such as PgBouncer may change between transactions. So a sync is one chain
of transactions, each of which holds the table's lock, and no statement is prepared.
"""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psycopg
from boltons.iterutils import remap
from psycopg.conninfo import conninfo_to_dict
from psycopg.errors import InsufficientPrivilege
from psycopg.sql import SQL, Identifier, Literal
from psycopg.types.json import Jsonb

from neardup.syncing.store import CURSORS, Mark, Row, wrong_dimensions
from neardup_udfs.common.errors import InputError, UnfinishedError

_COLUMNS = ("chunk_id", "doc_id", "text", "metadata", "embedding", "neardup_owner", "neardup_hash")
_CREATE = """
    create extension if not exists vector;
    create table {table} (
        chunk_id text primary key, doc_id text not null, text text not null, metadata jsonb not null,
        embedding vector({dimensions}), neardup_owner text, neardup_hash text
    )
"""
_UPSERT = """
    insert into {table} as stored (chunk_id, doc_id, text, metadata, embedding, neardup_owner, neardup_hash)
    values (%s, %s, %s, %s, %s, %s, %s)
    on conflict (chunk_id) do update set
        doc_id = excluded.doc_id, text = excluded.text, metadata = excluded.metadata, embedding = excluded.embedding,
        neardup_owner = excluded.neardup_owner, neardup_hash = excluded.neardup_hash
    where stored.neardup_owner is not null
"""
_CREATE_CURSORS = "create table {cursors} (name text, owner text, run_id integer not null, primary key (name, owner))"
_SAVE_CURSOR = (
    "insert into {cursors} values (%s, %s, %s) on conflict (name, owner) do update set run_id = excluded.run_id"
)
_DESCRIBE = "select attname, atttypmod from pg_attribute where attrelid = to_regclass(%s) and attnum > 0"
_SCHEMA = """
    select coalesce(
        (select nspname from pg_class inner join pg_namespace on relnamespace = pg_namespace.oid
        where pg_class.oid = to_regclass(%s)),
        current_schema(), 'public'
    )
"""
# The transaction is idle while a batch is embedded.
_COMMIT_AND_LOCK = """
    commit and chain;
    set local idle_in_transaction_session_timeout = 0;
    select pg_try_advisory_xact_lock(hashtext({}))
"""
# An entry of the primary key's B-tree holds 2,704 bytes, with its header.
_KEY_BYTES = 2600


def _storable(value: Any) -> Any:
    """PostgreSQL's text cannot hold the character NUL."""
    return value.replace("\0", "\ufffd") if isinstance(value, str) else value


class Table:
    """See `Store`."""

    def __init__(self, connection: psycopg.Connection, name: str) -> None:
        *named, self._name = name.split(".", 1)
        self._connection = connection
        self.is_changed = False
        connection.execute("begin isolation level read committed")
        [schema] = named or connection.execute(_SCHEMA, [Identifier(name).as_string(connection)]).fetchall()[0]
        self._table, self._cursors = Identifier(schema, self._name), Identifier(schema, CURSORS)
        self._full_name = f"{schema}.{self._name}"
        self._commit_and_lock()
        self._columns = self._describe(self._table)
        if missing := [column for column in _COLUMNS if self._columns and column not in self._columns]:
            raise InputError(
                f"The table {name} lacks the columns {', '.join(missing)}. Nothing was changed. "
                "Name a new table with --table, and sync creates it."
            )

    def _run(self, sql: str, *parameters: Any, dimensions: int = 0) -> list[Any]:
        query = SQL(sql).format(table=self._table, cursors=self._cursors, dimensions=Literal(dimensions))
        cursor = self._connection.execute(query, parameters or None)
        return cursor.fetchall() if cursor.description else []

    def _commit_and_lock(self) -> None:
        """Two syncs of one table would undo each other's work."""
        cursor = self._connection.execute(SQL(_COMMIT_AND_LOCK).format(Literal(f"neardup {self._full_name}")))
        while cursor.nextset():
            pass
        if cursor.fetchall() != [(True,)]:
            raise self.error(f"Another sync is writing to {self._full_name}. Wait for it to end.")

    def _commit(self) -> None:
        self.is_changed = True
        self._commit_and_lock()

    def error(self, message: str) -> Exception:
        """Only a sync that has changed nothing counts as refused."""
        return UnfinishedError(message) if self.is_changed else InputError(message)

    def _describe(self, table: Identifier) -> dict[str, int]:
        """Each column's type modifier, which for a vector is its length. Nothing if there is no such table."""
        return dict(self._run(_DESCRIBE, table.as_string(self._connection)))

    def key(self, chunk_id: str) -> str:
        """An id that is too long for the key keeps its start, and ends in its hash."""
        encoded = _storable(chunk_id).encode()
        if len(encoded) > _KEY_BYTES:
            encoded = encoded[: _KEY_BYTES - 65] + b"~" + hashlib.sha256(encoded).hexdigest().encode()
        return str(encoded.decode(errors="ignore"))

    def marks(self) -> dict[str, Mark]:
        rows = self._run("select chunk_id, neardup_owner, neardup_hash from {table}") if self._columns else []
        return {key: Mark(*mark) for key, *mark in rows}

    def prepare(self, dimensions: int) -> None:
        if not self._columns:
            self._run(_CREATE, dimensions=dimensions)
            self._columns = self._describe(self._table)
        elif self._columns["embedding"] not in (-1, dimensions):
            raise wrong_dimensions(f"The table {self._name}", self._columns["embedding"], dimensions)

    def _values(self, row: Row) -> tuple[Any, ...]:
        key = self.key(row.chunk_id)
        metadata = row.metadata | ({} if key == _storable(row.chunk_id) else {"chunk_id": row.chunk_id})
        stored = Jsonb(remap(metadata, lambda _, name, value: (_storable(name), _storable(value))))
        return key, _storable(row.doc_id), _storable(row.text), stored, row.vector and json.dumps(row.vector), *row.mark

    def upsert(self, rows: list[Row]) -> None:
        with self._connection.cursor() as cursor:
            cursor.executemany(SQL(_UPSERT).format(table=self._table), map(self._values, rows))
        self._commit()

    def delete(self, keys: list[str]) -> None:
        self._run("delete from {table} where chunk_id = any(%s) and neardup_owner is not null", keys)
        self._commit()

    def cursor(self, owner: str) -> int:
        rows = []
        with suppress(InsufficientPrivilege), self._connection.transaction():
            if self._columns and self._describe(self._cursors):
                rows = self._run("select run_id from {cursors} where name = %s and owner = %s", self._name, owner)
        return int(rows[0][0]) if rows else 0

    def save_cursor(self, owner: str, run_id: int) -> None:
        with suppress(InsufficientPrivilege), self._connection.transaction():
            if not self._describe(self._cursors):
                self._run(_CREATE_CURSORS)
            self._run(_SAVE_CURSOR, self._name, owner, run_id)
        self._connection.commit()


def _line(error: Exception) -> str:
    return " ".join(str(error).split()).rstrip(".")


@contextmanager
def connect(url: str, name: str) -> Iterator[Table]:
    """libpq reads the password from PGPASSWORD or ~/.pgpass."""
    try:
        options: dict[str, Any] = conninfo_to_dict(url)
    except psycopg.Error:
        raise InputError(
            "The URL is not one that PostgreSQL reads. Write postgresql://USER@HOST:PORT/DATABASE."
        ) from None
    options.setdefault("connect_timeout", os.environ.get("PGCONNECT_TIMEOUT", 15))
    try:
        connection = psycopg.connect(autocommit=True, prepare_threshold=None, **options | {"client_encoding": "utf8"})
    except psycopg.Error as error:
        raise InputError(
            f"Cannot connect to PostgreSQL: {_line(error)}. Nothing was changed. Check the URL and PGPASSWORD."
        ) from None
    table = None
    try:
        with connection:
            yield (table := Table(connection, name))
    except psycopg.OperationalError as error:
        raise UnfinishedError(f"PostgreSQL stopped the sync: {_line(error)}. Run it again to go on.") from None
    except psycopg.Error as error:
        message = f"PostgreSQL refused the sync: {_line(error)}. Mend that, and run it again."
        raise (table.error if table else InputError)(message) from None
