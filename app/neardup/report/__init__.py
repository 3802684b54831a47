"""The report."""

from pathlib import Path

from neardup.tables import Tables
from neardup_udfs.workspace import Workspace


def write_report(tables: Tables, workspace: Workspace) -> Path:
    return workspace.root / "report.html"
