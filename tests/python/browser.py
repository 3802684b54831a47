"""Opens pages in Chromium, and records what they ask for and complain about."""

import os
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Page, expect, sync_playwright

import programs
from neardup.labelling.rebuilding import Rebuilder
from neardup.labelling.server import LabellingServer
from neardup_udfs.common.workspace import Workspace

# A wait ends as soon as its condition holds, so only a failing test pays for this. It covers a build on a busy machine.
PATIENCE_MS = 300_000
expect.set_options(timeout=PATIENCE_MS)


@dataclass
class Tab:
    page: Page
    errors: list[str] = field(default_factory=list)
    """Console errors, refusals by the content security policy among them, and uncaught exceptions."""
    requests: list[str] = field(default_factory=list)
    """Every URL that the page asked for."""


@contextmanager
def chromium() -> Iterator[Browser]:
    """Starting takes a second or two, so share one browser between a module's tests."""
    executable = programs.need("chromium")
    # Chromium's sandbox refuses to start as root, and a fetched one lacks the privileges for it.
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    has_sandbox = not is_root and not executable.is_relative_to(programs.FOLDER)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(
            executable_path=executable, chromium_sandbox=has_sandbox, timeout=PATIENCE_MS
        ) as browser,
    ):
        yield browser


@contextmanager
def open_page(url: str, browser: Browser | None = None, **options: Any) -> Iterator[Tab]:
    """Starts a browser unless given one. `options` are Playwright's, such as `viewport` and `color_scheme`."""
    if browser is None:
        with chromium() as started, open_page(url, started, **options) as tab:
            yield tab
        return
    with browser.new_context(**options) as context:
        context.set_default_timeout(PATIENCE_MS)
        tab = Tab(context.new_page())
        tab.page.on("console", lambda message: tab.errors.append(message.text) if message.type == "error" else None)
        tab.page.on("pageerror", lambda error: tab.errors.append(str(error)))
        tab.page.on("request", lambda request: tab.requests.append(request.url))
        tab.page.goto(url)
        yield tab


def answer(page: Page, key: str) -> None:
    """Press a key on the labelling page, once it takes answers, and wait for the next screen."""
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")
    expect(page.locator('[data-answer="yes"]')).to_be_enabled()
    with page.expect_response("**/api/*"):
        page.keyboard.press(key)
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")


@contextmanager
def sitting(root: Path, browser: Browser, labeller: str, mode: str) -> Iterator[Page]:
    """The labelling page of a workspace, on a server of its own, once it shows a question."""
    rebuilder = Rebuilder(Workspace(root))
    with LabellingServer(rebuilder.read(), labeller, mode, rebuilder=rebuilder) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            with open_page(server.url, browser) as tab:
                expect(tab.page.locator("#texts .text").first).to_be_visible()
                yield tab.page
                assert tab.errors == []
        finally:
            server.shutdown()


def rebuild(page: Page) -> None:
    """Rebuild from the labelling page, and dismiss the notice."""
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")
    page.get_by_role("button", name="Rebuild").click()
    expect(page.locator("#build-title")).to_contain_text("Rebuilding")
    expect(page.locator("#build-title")).to_have_text(re.compile("Rebuilt|failed"))
    assert page.locator("#build-title").text_content() == "Rebuilt", page.locator("#build-output").text_content()
    page.get_by_role("button", name="Dismiss").click()
    expect(page.locator("#build")).to_be_hidden()
