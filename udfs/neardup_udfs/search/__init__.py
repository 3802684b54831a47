"""Nearest-neighbour search over unit vectors."""

from neardup_udfs.search.index import VectorIndex

__all__ = ["VectorIndex"]
