"""An in-memory DuckDB in which compiled models run as they are, on whatever rows their parents are given.

Planning a model takes longer than running it on a few rows, and DuckDB plans a prepared statement again whenever it
reads a table. So each name is a view of a UDF that returns the rows of the moment.
"""

import warnings
from collections.abc import Collection, Mapping

import duckdb
import pyarrow as pa
from duckdb.sqltypes import BOOLEAN, INTEGER, VARCHAR

from neardup_udfs import functions
from neardup_udfs.building.compiled import make_schemas, typed_row, types_of
from neardup_udfs.building.snapshot import KEEPERS, Snapshot
from neardup_udfs.common.errors import InputError
from neardup_udfs.common.quoting import quoted

# From this size, handing a frozen table over on each use costs more than planning does.
_MANY_ROWS = 2000
# The copy that DuckDB warns of costs less than the relation that would avoid it.
warnings.filterwarnings("ignore", "Arrow output on a DB-API result", module=__name__)


class Database:
    """Has every node of a snapshot under its name in the build."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._connection = duckdb.connect(config={"threads": 1, "temp_directory": ""})
        functions.register(self._connection)
        make_schemas(self._connection, snapshot.nodes.values())
        self._given: dict[str, pa.Table] = {}
        self._converted: dict[str, tuple[pa.Table, pa.Array]] = {}
        self._columns = dict(snapshot.columns)
        self._prepared: set[str] = set()
        self._wanted: Collection[str] = ()
        # A statement with a parameter would be planned again too.
        self._connection.create_function("is_wanted", self._is_wanted, [VARCHAR], BOOLEAN)
        self._empty: dict[str, pa.Table] = {}

    def run(self, name: str, parents: Mapping[str, pa.Table], having: Collection[str] = ()) -> pa.Table:
        """A model's rows. Of a model of pairs, only those `having` one of these values on either side."""
        node, sides = self._snapshot.nodes[name], self._snapshot.roles[name].pairs
        self._given, self._wanted = dict(parents), having
        # A checker that runs no SQL pays for no view. One made later would have every statement planned each time.
        for each in () if self._empty else self._snapshot.nodes:
            self._declare(each)
        try:
            if node.is_python:
                made = node.run_python(self._connection)
                return made if isinstance(made, pa.Table) else made.to_arrow_table()
            if name not in self._prepared:
                test = " or ".join(f"is_wanted(cast({quoted(side)} as varchar))" for side in sides or ()) or "true"
                query = f"select {self._typed(name)} from (\n{node.code}\n) where {test}"
                self._connection.execute(f"prepare {quoted(name)} as {query}")
                self._prepared.add(name)
            return self._connection.execute(f"execute {quoted(name)}").to_arrow_table()
        except duckdb.Error as error:
            cause = str(error).rpartition("InputError: ")[2].splitlines()[0]
            raise InputError(f"The model {node.table[-1]} fails on this document: {cause}") from error

    def as_built(self, name: str, table: pa.Table) -> pa.Table:
        """A model's rows from Parquet, in the types that it returns. The keepers have more columns than theirs."""
        return self._connection.from_arrow(table).select("*" if name == KEEPERS else self._typed(name)).to_arrow_table()

    def _is_wanted(self, value: str) -> bool:
        return value in self._wanted

    def _typed(self, name: str) -> str:
        columns = self._columns[name]
        return ", ".join(f"cast({quoted(each)} as {kind}) as {quoted(each)}" for each, kind in columns.items())

    def _declare(self, name: str) -> None:
        connection, relation = self._connection, self._snapshot.nodes[name].relation
        frozen = self._snapshot.tables[name] if self._snapshot.roles[name].frozen else None

        if name not in self._columns:
            self._columns[name] = types_of(connection.sql(self._snapshot.nodes[name].code or ""))
        types = self._columns[name]
        self._empty[name] = connection.sql(typed_row(types)).to_arrow_table()
        if frozen is not None and len(frozen) >= _MANY_ROWS:
            connection.execute(f"create table {relation} as from frozen")
        elif frozen is not None and len(frozen) <= 1:
            rows = connection.from_arrow(frozen).select("cast(columns(*) as varchar)").fetchall()
            connection.execute(f"create view {relation} as {typed_row(types, rows[0] if rows else ())}")
        elif self._snapshot.roles[name].empty:
            connection.execute(f"create view {relation} as {typed_row(types)}")
        else:
            function, fallback = f"rows_{len(self._empty)}", self._empty[name] if frozen is None else frozen
            connection.create_function(
                function,
                # In a correlated subquery, it is called for several rows at once.
                lambda asked: pa.concat_arrays(
                    [self._as_one_value(name, self._given.get(name, fallback))] * len(asked)
                ),
                [INTEGER],
                connection.sqltype(f"struct({', '.join(f'{quoted(each)} {kind}' for each, kind in types.items())})[]"),
                type="arrow",  # type: ignore[call-overload]
                side_effects=True,
            )
            connection.execute(f"create view {relation} as select unnest({function}(0), max_depth := 2)")

    def _as_one_value(self, name: str, table: pa.Table) -> pa.Array:
        if name not in self._converted or self._converted[name][0] is not table:
            names = self._empty[name].column_names
            columns = [
                table[each].combine_chunks() if each in table.column_names else pa.nulls(len(table), field.type)
                for each, field in zip(names, self._empty[name].schema, strict=True)
            ]
            rows = pa.ListArray.from_arrays([0, len(table)], pa.StructArray.from_arrays(columns, names))
            self._converted[name] = table, rows
        return self._converted[name][1]
