"""The UDFs: Arrow in, Arrow out. Importing this package fills the registry."""

from neardup_udfs.functions import build, graph, text, vector, wholes
from neardup_udfs.functions.registry import register

__all__ = ["build", "graph", "register", "text", "vector", "wholes"]
