"""The dbt-duckdb plugin. Name it in a profile as `module: neardup_udfs.plugin`."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from dbt.adapters.duckdb.plugins import BasePlugin
from dbt_common.exceptions import DbtRuntimeError
from duckdb import DuckDBPyConnection

from neardup_udfs import functions, tune_memory
from neardup_udfs.building import finishing
from neardup_udfs.common import workspace
from neardup_udfs.common.errors import InputError


class Plugin(BasePlugin):
    """Readies the workspace and registers the UDFs."""

    def initialize(self, plugin_config: dict[str, Any]) -> None:
        """dbt-duckdb calls this once, when it loads the plugin."""
        tune_memory()
        # A profile may pass dbt's command on. sqlfluff calls itself `compile`.
        self._is_compiling = (plugin_config or {}).get("command") in ("compile", "generate", "parse", "list")
        self._scratch: TemporaryDirectory[str] | None = None

    def update_connection_config(self, creds: Any, config: dict[str, Any]) -> None:
        """dbt-duckdb calls this just before it connects."""
        self._credentials, self._path = creds, creds.path
        if creds.path == ":memory:" or creds.is_motherduck:
            return
        database = Path(creds.path.replace("<3F>", "?").replace("<23>", "#"))
        try:
            if not self._is_compiling:
                workspace.make_ready(database)
            if str(database) != str(Path(creds.path)):
                creds.path = str(database.resolve())
            if self._is_compiling and not database.exists():
                # Connecting would create the file, and compiling must leave the workspace as it is.
                self._scratch = self._scratch or TemporaryDirectory(ignore_cleanup_errors=True)
                creds.path = str(Path(self._scratch.name) / database.name)
        except InputError as error:
            raise DbtRuntimeError(f"InputError: {error}") from None

    def configure_connection(self, conn: DuckDBPyConnection) -> None:
        """dbt-duckdb calls this once it has connected."""
        self._credentials.path = self._path
        functions.register(conn)
        finishing.connections[:] = [conn]
