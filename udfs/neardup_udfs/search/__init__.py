"""Nearest-neighbour search over unit vectors, and the screen that decides which texts get one."""

from neardup_udfs.search.index import VectorIndex
from neardup_udfs.search.screen import Screen

__all__ = ["Screen", "VectorIndex"]
