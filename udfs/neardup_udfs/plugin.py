"""The dbt-duckdb plugin. Name it in a profile as `module: neardup_udfs.plugin`."""

from pathlib import Path
from typing import Any

from dbt.adapters.duckdb.plugins import BasePlugin
from dbt_common.exceptions import DbtRuntimeError
from duckdb import DuckDBPyConnection

from neardup_udfs import collect_garbage_rarely, functions, workspace
from neardup_udfs.errors import InputError


class Plugin(BasePlugin):
    """Readies the workspace and registers the UDFs."""

    def initialize(self, plugin_config: dict[str, Any]) -> None:
        """dbt-duckdb calls this once, when it loads the plugin."""
        collect_garbage_rarely()

    def update_connection_config(self, creds: Any, config: dict[str, Any]) -> None:
        """dbt-duckdb calls this just before it connects."""
        if creds.path != ":memory:" and not creds.is_motherduck:
            try:
                workspace.make_ready(Path(creds.path))
            except InputError as error:
                raise DbtRuntimeError(f"InputError: {error}") from None

    def configure_connection(self, conn: DuckDBPyConnection) -> None:
        """Register the UDFs."""
        functions.register(conn)
