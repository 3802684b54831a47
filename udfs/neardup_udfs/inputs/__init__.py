"""Reads a corpus as people keep it into one Parquet file, and writes the kept rows back in the input's format."""

from neardup_udfs.inputs.export import write_kept
from neardup_udfs.inputs.manifest import Staged, load_staged
from neardup_udfs.inputs.staging import stage
from neardup_udfs.inputs.tables import read_header, read_table

__all__ = ["Staged", "load_staged", "read_header", "read_table", "stage", "write_kept"]
