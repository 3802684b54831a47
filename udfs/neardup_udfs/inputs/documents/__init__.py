"""Reads files that are one document each. A format's reader builds an HTML tree, and `writing` turns it into text."""

from neardup_udfs.inputs.documents.reading import COLUMNS, read_documents

__all__ = ["COLUMNS", "read_documents"]
