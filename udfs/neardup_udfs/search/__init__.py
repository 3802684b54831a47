"""Nearest-neighbour search over unit vectors, and the screen that decides which texts get one."""

from neardup_udfs.search.index import VectorIndex
from neardup_udfs.search.screen import DEFAULT_CUTOFF, Screen

__all__ = ["DEFAULT_CUTOFF", "Screen", "VectorIndex"]
