"""Runs the demo's compiled models on tables that a test makes up."""

import duckdb


class Models:
    """An in-memory database with the demo's settings and bands, and empty copies of its other tables."""

    def __init__(self, demo):
        # A unit test compiles under the name of its YAML file.
        files = (demo.root / "cache/target/compiled/neardup/models").rglob("*.sql")
        self._files = {path.stem: path for path in files if ".yml" not in str(path)}
        self.connection = duckdb.connect(config={"threads": 1})
        self.connection.execute(
            f"attach '{demo.root}/neardup.duckdb' as demo (read_only); attach ':memory:' as neardup"
        )
        self.connection.execute("use neardup")
        for (table,) in self.connection.execute(
            "select table_name from information_schema.tables where table_schema = 'main'"
        ).fetchall():
            is_copied = table in ("settings", "bands", "neardup_words")
            self.connection.execute(f"create table {table} as from demo.{table} where {is_copied}")
        self.connection.execute("detach demo")
        self._database = demo.root / "neardup.duckdb"

    def copy(self, *tables):
        """Take these tables' rows from the demo."""
        self.connection.execute(f"attach '{self._database}' as demo (read_only)")
        for table in tables:
            self.connection.execute(f"insert into {table} from demo.{table}")
        self.connection.execute("detach demo")

    def fill(self, table, rows):
        """Replace a table's rows by those of an Arrow table, which may leave columns out."""
        self.connection.register("given", rows)
        self.connection.execute(
            f"create or replace table {table} as from {table} where false union all by name from given"
        )

    def build(self, *names):
        """Build models in order, and give the last one's rows."""
        for name in names:
            self.connection.execute(f"create or replace table {name} as {self._files[name].read_text()}")
        return self.connection.sql(f"from {names[-1]}").to_arrow_table().to_pylist()
