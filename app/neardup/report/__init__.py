"""Writes report.html: one file that works offline."""

import shlex
from pathlib import Path

from neardup.report import browser, charts, facts, page, search_index
from neardup.report.build import Build
from neardup.tables import Tables
from neardup_udfs.common.workspace import Workspace


def write_report(tables: Tables, workspace: Workspace) -> Path:
    """Report on the last build, however far it got."""
    build = Build.of(tables, workspace)
    # The page may be opened from anywhere, so its commands name the workspace in full.
    option = {"option": f"-w {shlex.quote(str(workspace.root))}"}
    data = {"charts": charts.gather(build), "browser": browser.gather(build), "index": search_index.gather(build)}
    html = page.render(facts.gather(build) | option, data | option)
    path = workspace.root / "report.html"
    draft = path.with_name(".report.draft")
    draft.write_bytes(html.encode())
    draft.replace(path)
    return path
