"""Tells the tables of the last build from those that an earlier one left."""

from dataclasses import dataclass
from importlib.resources import files
from typing import Any, Self

from neardup.tables import Tables, last_build
from neardup_udfs.common.workspace import Workspace

Rows = list[dict[str, Any]]


def query(name: str, **parts: object) -> str:
    """A file of the folder sql, with its blanks filled."""
    return (files(__package__) / "sql" / f"{name}.sql").read_text(encoding="utf-8").format(**parts)


@dataclass(frozen=True)
class Build:
    """`existing` are all tables, and `current` those that the last build did not skip or fail on."""

    tables: Tables
    existing: frozenset[str]
    current: frozenset[str]
    is_published: bool

    @classmethod
    def of(cls, tables: Tables, workspace: Workspace) -> Self:
        record = last_build(workspace)
        listed = tables.rows(
            "select table_name from information_schema.tables "
            "where table_catalog = current_database() and table_schema = current_schema()"
        )
        existing = frozenset(row["table_name"] for row in listed)
        unbuilt = {*record.get("skipped", []), *(failure["name"] for failure in tables.failures)}
        return cls(tables, existing, existing - unbuilt, record.get("is_published", not tables.failures))

    def rows(self, needs: str, sql: str) -> Rows:
        """A query's rows, or none unless the last build made all the tables that `needs` names."""
        return self.tables.rows(sql) if self.current.issuperset(needs.split()) else []

    def published_rows(self, needs: str, sql: str) -> Rows:
        """The same for tables behind the gate, which any good run may have made."""
        return self.tables.rows(sql) if self.existing.issuperset(needs.split()) else []
