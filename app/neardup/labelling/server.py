"""Serves the labelling page to a browser on this machine, and to nothing else."""

import contextlib
import json
import threading
import webbrowser
from collections.abc import Callable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from neardup.labelling.desk import REPLIES, Desk, Place
from neardup.labelling.rebuilding import Rebuilder
from neardup.labelling.work import MODES, LabellingWork
from neardup_udfs.common.errors import InputError

_ADDRESS = "127.0.0.1"
_LARGEST_BODY = 16384
_STATIC_FILES = {
    "/": ("index.html", "text/html"),
    "/page.css": ("page.css", "text/css"),
    "/page.js": ("page.js", "text/javascript"),
    "/answers.js": ("answers.js", "text/javascript"),
    "/texts.js": ("texts.js", "text/javascript"),
    "/icon.svg": ("icon.svg", "image/svg+xml"),
}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def serve(
    work: LabellingWork,
    labeller: str,
    mode: str,
    port: int = 0,
    open_browser: bool = True,
    rebuilder: Rebuilder | None = None,
) -> None:
    """Prints the page's address, and serves it until Ctrl-C. Port 0 takes any free port."""
    with LabellingServer(work, labeller, mode, port, rebuilder) as server, contextlib.suppress(KeyboardInterrupt):
        print(f"Answering as {server.desk.labeller} at {server.url}", flush=True)
        print("Each answer is saved at once. Press Ctrl-C to stop.", *server.desk.notices, sep="\n", flush=True)
        if open_browser:
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=(server.url,), daemon=True).start()
        server.serve_forever()


class LabellingServer(ThreadingHTTPServer):
    def __init__(
        self, work: LabellingWork, labeller: str, mode: str, port: int = 0, rebuilder: Rebuilder | None = None
    ) -> None:
        if mode not in MODES:
            raise InputError(f"There is no labelling mode {mode!r}. Choose one of {', '.join(MODES)}.")
        if not 0 <= port <= 65535:
            raise InputError(f"There is no port {port}. Choose one from 1 to 65535, or 0 for any free port.")
        self.desk = Desk(work, labeller)
        self.first_mode, self.rebuilder = mode, rebuilder
        try:
            super().__init__((_ADDRESS, port), _Handler)
        except OSError as error:
            raise InputError(
                f"Cannot listen on port {port} ({error.strerror}). Choose another, or 0 for any free port."
            ) from error
        self.url = f"http://{_ADDRESS}:{self.server_port}/"

    def server_close(self) -> None:
        """Wait for a forecast that is under way, since DuckDB aborts a process that ends in the middle of a query."""
        super().server_close()
        if self.desk.work.forecaster:
            self.desk.work.forecaster.close()


class _Refusal(Exception):
    def __init__(self, status: HTTPStatus, reason: str) -> None:
        super().__init__(reason)
        self.status = status


class _Handler(BaseHTTPRequestHandler):
    server: LabellingServer
    timeout = 30

    def do_GET(self) -> None:
        self._respond(self._get)

    def do_POST(self) -> None:
        self._respond(self._post)

    def log_message(self, format: str, *args: Any) -> None:
        """A line for each request would scroll the page's address out of sight."""

    def _get(self) -> tuple[bytes, str]:
        url = urlsplit(self.path)
        if url.path in _STATIC_FILES:
            name, media_type = _STATIC_FILES[url.path]
            return (files("neardup.labelling") / "static" / name).read_bytes(), media_type
        query = dict(parse_qsl(url.query))
        if url.path == "/api/screen":
            if self.server.rebuilder and (work := self.server.rebuilder.newer_work()):
                self.server.desk.take(work)
            return self._screen(self.server.desk.show(_place({"mode": self.server.first_mode} | query)))
        if url.path == "/api/forecast":
            return self._screen(self.server.desk.forecast(_place(query), query.get("keeper_id")))
        if url.path == "/api/build" and self.server.rebuilder:
            return json.dumps(self.server.rebuilder.status()).encode(), "application/json"
        if url.path == "/api/cause.sql" and (sql := self.server.desk.exported(query.get("key", ""))):
            return sql.encode(), "text/plain"
        raise _Refusal(HTTPStatus.NOT_FOUND, "There is no such page.")

    def _post(self) -> tuple[bytes, str]:
        desk, body = self.server.desk, self._read_body()
        if body.get("labeller") != desk.labeller:
            raise _Refusal(HTTPStatus.CONFLICT, "This page was opened for another labeller. Reload it.")
        place, subject = _place(body), str(body.get("subject"))
        match self.path:
            case "/api/answer":
                reply = _one_of(REPLIES, body.get("answer"))
                return self._screen(desk.answer(place, subject, reply, body.get("keeper_id")))
            case "/api/withdraw":
                return self._screen(desk.withdraw(place, subject, _one_of(MODES, body.get("given_as"))))
            case "/api/undo":
                return self._screen(desk.undo(place))
            case "/api/clarify":
                return self._screen(desk.clarify(place, str(body.get("text") or ""), str(body.get("subject") or "")))
            case "/api/dismiss" if self.server.rebuilder:
                self.server.rebuilder.dismiss()
                return self._screen(desk.show(place))
            case "/api/rebuild" if self.server.rebuilder:
                self.server.rebuilder.start()
                return self._screen(desk.show(place))
        raise _Refusal(HTTPStatus.NOT_FOUND, "There is no such page.")

    def _screen(self, screen: dict[str, Any]) -> tuple[bytes, str]:
        rebuild = self.server.rebuilder and self.server.rebuilder.status()
        return json.dumps(screen | {"rebuild": rebuild}).encode(), "application/json"

    def _check_caller(self) -> None:
        """The Host check stops a site whose name resolves to this machine; the Origin check stops any other."""
        host = self.headers.get("Host", "")
        port = "" if self.server.server_port == 80 else f":{self.server.server_port}"
        own_origin = f"http://{host}"
        if host not in (_ADDRESS + port, "localhost" + port) or self.headers.get("Origin", own_origin) != own_origin:
            raise _Refusal(HTTPStatus.FORBIDDEN, f"The labelling page answers only at {self.server.url}")

    def _read_body(self) -> dict[str, Any]:
        # A form on another site cannot send this type.
        if self.headers.get_content_type() != "application/json":
            raise _Refusal(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "Send application/json.")
        with contextlib.suppress(ValueError):
            length = int(self.headers.get("Content-Length", ""))
            if 0 < length <= _LARGEST_BODY and isinstance(body := json.loads(self.rfile.read(length)), dict):
                return body
        raise _Refusal(HTTPStatus.BAD_REQUEST, f"Send a JSON object of at most {_LARGEST_BODY} bytes.")

    def _respond(self, route: Callable[[], tuple[bytes, str]]) -> None:
        try:
            self._check_caller()
            status, (content, media_type) = HTTPStatus.OK, route()
        except _Refusal as refusal:
            status, content, media_type = refusal.status, str(refusal).encode(), "text/plain"
        except InputError as error:
            status, content, media_type = HTTPStatus.BAD_REQUEST, str(error).encode(), "text/plain"
        except OSError as error:
            reason = f"The label store cannot be used: {error}"
            status, content, media_type = HTTPStatus.INTERNAL_SERVER_ERROR, reason.encode(), "text/plain"
        headers = _HEADERS | {"Content-Type": f"{media_type}; charset=utf-8", "Content-Length": str(len(content))}
        with contextlib.suppress(ConnectionError):  # The tab was closed.
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)


def _one_of(choices: tuple[str, ...], value: object) -> str:
    if value not in choices:
        raise _Refusal(HTTPStatus.BAD_REQUEST, f"Expected one of {', '.join(choices)}.")
    return str(value)


def _place(fields: dict[str, Any]) -> Place:
    named = {name: str(fields.get(name) or "") for name in ("level", "key", "shown", "search")}
    start = str(fields.get("start") or "")
    return Place(_one_of(MODES, fields.get("mode")), start=int(start[:9]) if start.isdecimal() else 0, **named)
