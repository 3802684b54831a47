"""Writes report.html: one file that works offline."""

from pathlib import Path

from neardup.report import browser, charts, facts, page
from neardup.report.build import Build
from neardup.tables import Tables
from neardup_udfs.workspace import Workspace


def write_report(tables: Tables, workspace: Workspace) -> Path:
    """Report on the last build, however far it got."""
    build = Build.of(tables, workspace)
    html = page.render(facts.gather(build), {"charts": charts.gather(build), "browser": browser.gather(build)})
    path = workspace.root / "report.html"
    draft = path.with_name(".report.draft")
    draft.write_bytes(html.encode())
    draft.replace(path)
    return path
