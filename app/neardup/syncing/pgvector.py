"""A table in PostgreSQL with the pgvector extension."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from boltons.iterutils import remap
from psycopg.conninfo import conninfo_to_dict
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


def _storable(value: Any) -> Any:
    """PostgreSQL's text cannot hold the character NUL."""
    return value.replace("\0", "\ufffd") if isinstance(value, str) else value


class Table:
    """See `Store`."""

    def __init__(self, connection: psycopg.Connection, name: str) -> None:
        *schema, self._name = name.split(".", 1)
        self._connection = connection
        self._table, self._cursors = Identifier(*schema, self._name), Identifier(*schema, CURSORS)
        # Two syncs of one table would undo each other's work.
        if self._run("select pg_try_advisory_lock(hashtext(%s))", f"neardup {name}") != [(True,)]:
            raise InputError(f"Another sync is writing to {name}. Wait for it to end.")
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

    def _describe(self, table: Identifier) -> dict[str, int]:
        """Each column's type modifier, which for a vector is its length. Nothing if there is no such table."""
        return dict(self._run(_DESCRIBE, table.as_string(self._connection)))

    def key(self, chunk_id: str) -> str:
        return str(_storable(chunk_id))

    def marks(self) -> dict[str, Mark]:
        rows = self._run("select chunk_id, neardup_owner, neardup_hash from {table}") if self._columns else []
        return {key: Mark(*mark) for key, *mark in rows}

    def prepare(self, dimensions: int) -> None:
        if not self._columns:
            with self._connection.transaction():
                self._run(_CREATE, dimensions=dimensions)
        elif self._columns["embedding"] not in (-1, dimensions):
            raise wrong_dimensions(f"The table {self._name}", self._columns["embedding"], dimensions)

    def upsert(self, rows: list[Row]) -> None:
        values = [
            (
                *map(_storable, (row.chunk_id, row.doc_id, row.text)),
                Jsonb(remap(row.metadata, lambda _, name, value: (_storable(name), _storable(value)))),
                row.vector and json.dumps(row.vector),
                *row.mark,
            )
            for row in rows
        ]
        with self._connection.transaction(), self._connection.cursor() as cursor:
            cursor.executemany(SQL(_UPSERT).format(table=self._table), values)

    def delete(self, keys: list[str]) -> None:
        self._run("delete from {table} where chunk_id = any(%s) and neardup_owner is not null", keys)

    def cursor(self, owner: str) -> int:
        if not self._columns or not self._describe(self._cursors):
            return 0
        rows = self._run("select run_id from {cursors} where name = %s and owner = %s", self._name, owner)
        return int(rows[0][0]) if rows else 0

    def save_cursor(self, owner: str, run_id: int) -> None:
        if not self._describe(self._cursors):
            self._run(_CREATE_CURSORS)
        self._run(_SAVE_CURSOR, self._name, owner, run_id)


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
        connection = psycopg.connect(autocommit=True, client_encoding="utf8", **options)
    except psycopg.Error as error:
        raise InputError(
            f"Cannot connect to PostgreSQL: {_line(error)}. Nothing was changed. Check the URL and PGPASSWORD."
        ) from None
    try:
        with connection:
            yield Table(connection, name)
    except psycopg.OperationalError as error:
        raise UnfinishedError(f"PostgreSQL stopped the sync: {_line(error)}. Run it again to go on.") from None
    except psycopg.Error as error:
        raise InputError(f"PostgreSQL refused the sync: {_line(error)}. Mend that, and run it again.") from None
