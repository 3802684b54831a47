"""Declares UDFs, and registers them on a DuckDB connection as `neardup_<name>`."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import duckdb
import pyarrow as pa

from neardup_udfs.building import runtime
from neardup_udfs.cluster.rows import ByRows

Function = Callable[..., Any]
_declared: list[tuple[Function, list[str], str]] = []


def udf(*parameters: str, returns: str) -> Callable[[Function], Function]:
    """Declare a function of Arrow arrays that returns an Arrow array, a list or `ByRows`."""

    def declare(function: Function) -> Function:
        _declared.append((function, list(parameters), returns))
        return function

    return declare


def runtime_of(config: pa.ChunkedArray) -> runtime.Runtime:
    """The runtime named by a column that holds `settings.config`."""
    return runtime.for_config(config[0].as_py())


def _arrow_out(function: Function, arrow_type: pa.DataType) -> Function:
    @wraps(function)
    def call(*columns: pa.ChunkedArray) -> pa.Array:
        result = function(*columns)
        if isinstance(result, ByRows):
            return result.result(arrow_type)
        return pa.array(result, arrow_type) if isinstance(result, list) else result

    return call


def register(connection: duckdb.DuckDBPyConnection) -> None:
    """Register every UDF. Each counts as having side effects, so DuckDB never folds a call or makes it twice."""
    types = ", ".join(f"cast(null as {returns}) as type_{index}" for index, (_, _, returns) in enumerate(_declared))
    arrow_types = connection.sql(f"select {types}").to_arrow_table().schema.types
    for (function, parameters, returns), arrow_type in zip(_declared, arrow_types, strict=True):
        name = f"neardup_{function.__name__}"
        try:
            connection.create_function(
                name,
                _arrow_out(function, arrow_type),
                [connection.sqltype(parameter) for parameter in parameters],
                connection.sqltype(returns),
                type="arrow",  # type: ignore[call-overload]
                null_handling="special",
                side_effects=True,
            )
        except duckdb.CatalogException as error:
            if "already exists" not in str(error):
                raise
