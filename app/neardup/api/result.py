"""What `deduplicate` gives back."""

import html
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from importlib.resources import files
from numbers import Integral
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Generic, TypeVar

import duckdb
import pyarrow.compute as pc

from neardup.api import containers
from neardup.tables import Tables, open_tables
from neardup_udfs.common.errors import InputError
from neardup_udfs.common.workspace import DATABASE_NAME, Workspace
from neardup_udfs.inputs import load_staged

Data = TypeVar("Data")

_DROPPED = ["row", "doc_id", "keeper_row", "keeper_id", "keeper_is_reference", "reason"]
_REVIEW = """
    select level, a_doc_id, b_doc_id, a_id, b_id, score, reason from held_pairs
    where is_asked order by level desc, place
"""
_SAMPLE = """
    select a_doc_id, b_doc_id, a_text, b_text, weight, stratum, population,
        null::varchar as labeller, null::varchar as is_duplicate
    from label_sample
"""


@dataclass(frozen=True)
class Report:
    """The run's report, as one page that works offline. A notebook shows it."""

    html: str = field(repr=False)

    @classmethod
    def of(cls, workspace: Workspace) -> "Report":
        path = workspace.root / "report.html"
        return cls(path.read_text(encoding="utf-8") if path.exists() else "<p>No report could be written.</p>")

    def save(self, path: str | os.PathLike[str]) -> None:
        Path(path).write_text(self.html, encoding="utf-8")

    def _repr_html_(self) -> str:
        """A frame keeps the page's styles and scripts apart from the notebook's."""
        page = html.escape(self.html)
        return f'<iframe sandbox="allow-scripts" style="width: 100%; height: 80vh; border: 0" srcdoc="{page}"></iframe>'


class DataTestError(Exception):
    """A data test failed, so nothing was published. `report` shows the run as far as it got."""

    def __init__(self, message: str, report: Report | None = None) -> None:
        super().__init__(message)
        self.report = report


class Result(Generic[Data]):
    """One run. Its tables are frames if the data was one, Arrow tables for Arrow or a path, else lists of dicts."""

    kept: Data
    """The rows to keep, with the data's own type, order, index and column types."""
    dropped: Any
    """Each other row's position and id, with its keeper's and the reason."""
    review: Any
    """The pairs that are held for review: documents and then chunks, the likeliest first."""
    notices: list[str]
    report: Report

    def __init__(self, data: Any, workspace: Workspace, *, is_temporary: bool, reword: Callable[[str], str]) -> None:
        self._data, self._workspace = data, workspace
        self.report = Report.of(workspace)
        staged = load_staged(workspace.staged_input)
        with open_tables(workspace) as tables:
            sql = (files(__package__) / "rows.sql").read_text(encoding="utf-8")
            given = {"repeats": [row for row, _ in staged.repeats], "originals": [row for _, row in staged.repeats]}
            rows = tables.connection.sql(sql, params=given | {"input_rows": staged.input_rows}).to_arrow_table()
            kept = rows.filter(rows["reason"].is_null())
            if containers.paths_in(data):
                own = tables.connection.sql("select * from input_rows order by _nd_row").to_arrow_table()
                names = [name for name in staged.columns if name not in staged.nested]
                self.kept = own.take(kept["staged_row"]).select(names)
            else:
                self.kept = containers.take(data, kept["row"].to_pylist())
            self.notices = [reword(row["message"]) for row in tables.rows("select message from notices")]
            held = tables.connection.sql(_REVIEW).to_arrow_table()
            self._run = tables.row("select run_id from current_run")["run_id"]
        self._copy = _in_memory(workspace) if is_temporary else None
        dropped = rows.filter(rows["reason"].is_valid()).select(_DROPPED)
        self.dropped = containers.indexed_like(data, containers.like(data, dropped))
        for side in "ba":
            places = pc.index_in(held[f"{side}_doc_id"], rows["doc_id"].combine_chunks())
            held = held.add_column(1, f"{side}_row", places.cast("int64"))
        self.review = containers.like(data, held)
        self._ids = rows["doc_id"]
        self._has_ids = staged.id_column is not None and any(rows["has_id"].to_pylist())

    def explain(self, item: str | int, other: str | int | None = None) -> str:
        """Why a document or chunk was kept or dropped, or why two are apart. Data without ids goes by position."""
        from neardup.explain import explain_in

        with self._tables() as tables:
            return explain_in(tables, self._id(item), None if other is None else self._id(other))

    def sample(self, to: str | os.PathLike[str] | None = None) -> Any:
        """The pairs to label next. Fill in `is_duplicate`, and give them back as `labels`. `to` saves them as CSV."""
        from neardup_udfs import labels

        with self._tables() as tables:
            pairs = tables.connection.sql(_SAMPLE).to_arrow_table()
            definition = tables.row("select definition_name from settings")["definition_name"]
        if to is not None:
            with TemporaryDirectory(prefix="neardup-") as scratch:
                state = Path(scratch) if self._copy else self._workspace.state()
                labels.write_sample(pairs.to_pylist(), Path(to), labels.Answers(state, definition))
        return containers.like(self._data, pairs)

    def table(self, name: str) -> Any:
        """Any table of the run, such as `kept_chunks`."""
        with self._tables() as tables:
            if not tables.has(name):
                raise InputError(f"There is no table {name!r}. The README lists the main ones.")
            return containers.like(self._data, tables.connection.sql(f'select * from "{name}"').to_arrow_table())

    def __repr__(self) -> str:
        kept = len(self._ids) - len(self.dropped)
        return f"<neardup.Result: {kept:,} kept, {len(self.dropped):,} dropped, {len(self.review):,} held>"

    def _id(self, item: str | int) -> str:
        if self._has_ids or not isinstance(item, Integral):
            return str(item)
        if not 0 <= int(item) < len(self._ids):
            raise InputError(f"There is no row {item}. The data has no ids, so give a position under {len(self._ids)}.")
        return str(self._ids[int(item)].as_py())

    @contextmanager
    def _tables(self) -> Iterator[Tables]:
        if self._copy:
            with self._copy.cursor() as cursor:
                yield Tables(cursor, [])
            return
        with open_tables(self._workspace) as tables:
            if tables.row("select run_id from current_run")["run_id"] != self._run:
                raise InputError(f"A later run has used {self._workspace.root}. Ask that run's result.")
            yield tables


def _in_memory(workspace: Workspace) -> duckdb.DuckDBPyConnection:
    """A copy of the run's tables and of the rows of its views, which outlives the workspace."""
    copy = duckdb.connect(config={"temp_directory": ""})
    copy.execute("attach '{}' as neardup (read_only)".format(str(workspace.root / DATABASE_NAME).replace("'", "''")))
    listing = "select name from (show all tables) where (database, schema) = ('neardup', 'main')"
    for (name,) in copy.sql(listing).fetchall():
        # A view that calls a UDF can be read only during a build.
        with suppress(duckdb.CatalogException):
            copy.execute(f'create table "{name}" as from neardup.main."{name}"')
    copy.execute("detach neardup")
    return copy
