"""Puts the template, the styles, the scripts and the data into one page."""

import base64
import hashlib
import json
import os
from contextlib import suppress
from importlib.resources import files
from typing import Any

import jinja2

from neardup.wording import counted, shortened
from neardup_udfs.common.user_cache import user_cache

_SCRIPTS = ("unpack.js", "search_index.js", "entry.js", "browser.js", "plot.js", "charts.js")


def render(facts: dict[str, Any], data: dict[str, Any]) -> str:
    """The page. Its policy lets only its own scripts run, and nothing be fetched."""
    scripts = list(map(static, _SCRIPTS))
    hashes = [f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'" for script in scripts]
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("neardup.report", "static"),
        # Compiling the template takes longer than all of a small report's queries.
        bytecode_cache=_compiled_templates(),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"number": "{:,}".format, "percent": _percent, "counted": counted, "cut": shortened}
    return environment.get_template("page.html").render(
        facts, styles=static("page.css"), scripts=scripts, script_hashes=" ".join(hashes), data=as_json(data)
    )


def _compiled_templates() -> jinja2.BytecodeCache | None:
    """Jinja keeps a file for each template's path, so two installations share none."""
    with suppress(OSError):
        (folder := user_cache() / "templates").mkdir(parents=True, exist_ok=True)
        if os.access(folder, os.W_OK):
            return jinja2.FileSystemBytecodeCache(str(folder))
    return None


def as_json(value: Any) -> str:
    """JSON that cannot end the script element that holds it."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=float).replace("<", "\\u003c")


def static(name: str) -> str:
    return (files(__package__) / "static" / name).read_text(encoding="utf-8")


def _percent(share: float | None) -> str:
    return "unknown" if share is None else f"{100 * share:.1f}".removesuffix(".0") + "%"
