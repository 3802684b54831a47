"""The neardup command line, `deduplicate` for data in memory, and `Checker` for new documents against a build."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from neardup_udfs.common.errors import InputError, UnfinishedError

if TYPE_CHECKING:
    from neardup.api import DataTestError, Report, Result, deduplicate
    from neardup.checking import Answer, Checker

__all__ = ["Answer", "Checker", "DataTestError", "InputError", "Report", "Result", "UnfinishedError", "deduplicate"]


def __getattr__(name: str) -> Any:
    """Import on first use, so that the command line starts without these libraries."""
    if name in __all__:
        return getattr(import_module("neardup.checking" if name in ("Answer", "Checker") else "neardup.api"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
