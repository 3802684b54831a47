"""Puts the template, the styles, the scripts and the data into one page."""

import base64
import hashlib
import json
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import jinja2

from neardup.wording import counted, shortened
from neardup_udfs.common.errors import UnfinishedError


def render(facts: dict[str, Any], data: dict[str, Any]) -> str:
    """The page. Its policy lets only its own scripts run, and nothing be fetched."""
    # The charts take seconds on a slow machine, and the search must not wait for them.
    scripts = [*map(static, ("unpack.js", "search_index.js", "browser.js")), _plotly(), static("charts.js")]
    hashes = [f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'" for script in scripts]
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"number": "{:,}".format, "percent": _percent, "counted": counted, "cut": shortened}
    return environment.from_string(static("page.html")).render(
        facts, styles=static("page.css"), scripts=scripts, script_hashes=" ".join(hashes), data=as_json(data)
    )


def as_json(value: Any) -> str:
    """JSON that cannot end the script element that holds it."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=float).replace("<", "\\u003c")


def static(name: str) -> str:
    return (files(__package__) / "static" / name).read_text(encoding="utf-8")


def _plotly() -> str:
    """The JavaScript that the plotly package ships, found without the time it takes to import that."""
    package = find_spec("plotly")
    if package is None or package.origin is None:
        raise UnfinishedError("The report draws its charts with plotly. Install it: pip install plotly")
    return (Path(package.origin).parent / "package_data" / "plotly.min.js").read_text(encoding="utf-8")


def _percent(share: float | None) -> str:
    return "unknown" if share is None else f"{100 * share:.1f}".removesuffix(".0") + "%"
