"""The neardup command line, report and labelling page, and `Checker`, which tests new documents against a build."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from neardup_udfs.errors import InputError

if TYPE_CHECKING:
    from neardup.checking import Answer, Checker

__all__ = ["Answer", "Checker", "InputError"]


def __getattr__(name: str) -> Any:
    """Import the checker on first use, so that the command line starts without its libraries."""
    if name in __all__:
        return getattr(import_module("neardup.checking"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
