"""Every use of a part of dbt that its makers do not promise to keep. tests/python/test_dbt_internals.py pins each."""

from pathlib import Path
from typing import Any

from dbt.adapters.duckdb.connections import DuckDBConnectionManager
from dbt.contracts.graph.manifest import Manifest
from dbt.flags import get_flags
from dbt.parser.manifest import extended_mashumaro_encoder, extended_mashumuro_decoder


def is_compiling() -> bool:
    """Whether the running command only compiles. sqlfluff calls itself `compile`."""
    return get_flags().WHICH in ("compile", "generate", "parse", "list")


def close_database() -> None:
    """Let go of the database, which dbt-duckdb keeps open between invocations in one process."""
    if DuckDBConnectionManager._ENV is not None:
        DuckDBConnectionManager._ENV.close()
        DuckDBConnectionManager.close_all_connections()


def pack(manifest: Any) -> bytes:
    """A parsed project as bytes."""
    return bytes(manifest.to_msgpack(extended_mashumaro_encoder))


def unpack(packed: bytes) -> Any:
    """The parsed project that `pack` was given."""
    manifest = Manifest.from_msgpack(packed, decoder=extended_mashumuro_decoder)
    manifest.build_flat_graph()
    return manifest


def write_with_front_page(manifest: Any, block: str, path: Path) -> None:
    """Write manifest.json, with a doc block as the front page of the docs."""
    manifest.docs["doc.dbt.__overview__"].block_contents = manifest.docs[block].block_contents
    manifest.write(str(path))
