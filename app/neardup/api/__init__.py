"""`deduplicate`: `neardup run` for data that is in memory."""

from neardup.api.deduplicating import deduplicate
from neardup.api.result import DataTestError, Report, Result

__all__ = ["DataTestError", "Report", "Result", "deduplicate"]
