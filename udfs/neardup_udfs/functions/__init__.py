"""The UDFs: Arrow in, Arrow out. Importing this package fills the registry."""

from neardup_udfs.functions import build, facts, graph, text, vector, wholes
from neardup_udfs.functions.registry import register

__all__ = ["build", "facts", "graph", "register", "text", "vector", "wholes"]
