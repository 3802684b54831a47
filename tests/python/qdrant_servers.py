"""Qdrant servers on loopback: the real one, and a stand-in whose refusals a test can choose."""

import json
import os
import socket
import subprocess
import tempfile
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import unquote, urlsplit

from pydantic_core import to_json
from qdrant_client import QdrantClient, models

import programs


@contextmanager
def real():
    """Gives its port."""
    program = programs.need("qdrant")
    with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
        port, grpc_port = one.getsockname()[1], other.getsockname()[1]
    settings = {"HOST": "127.0.0.1", "HTTP_PORT": str(port), "GRPC_PORT": str(grpc_port)}
    environment = os.environ | {f"QDRANT__SERVICE__{name}": value for name, value in settings.items()}
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen([program, "--disable-telemetry"], cwd=folder, env=environment) as process,
    ):
        try:
            while True:
                assert process.poll() is None
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.05)
            yield port
        finally:
            process.kill()


class RefusalError(Exception):
    """A status, a message, and perhaps the seconds to wait."""


class StandIn(HTTPServer):
    """The client's local mode behind Qdrant's REST paths. It refuses with the statuses that Qdrant's source has."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.local, self.strict = QdrantClient(":memory:"), {}
        self.most_bytes = 32 << 20
        self.points_a_minute = None
        self.scope = None
        """The one collection that the key may use."""
        self.refusals = []
        """What the next requests get. None lets one through."""

    def answer(self, method, name, action, content):
        if self.refusals and (refusal := self.refusals.pop(0)):
            raise refusal
        if len(content) > self.most_bytes:
            raise RefusalError(400, f"JSON payload ({len(content)} bytes) is larger than allowed")
        if self.scope and (name != self.scope or (method, action) == ("PUT", "")):
            raise RefusalError(403, f"Forbidden: Access to collection {name} is required")
        body, local, strict = json.loads(content or "{}"), self.local, self.strict.get(name) or {}
        match method, action:
            case "GET", "exists":
                return {"exists": local.collection_exists(name)}
            case "GET", "":
                return local.get_collection(name)
            case "PUT", "":
                self.strict[name] = body.get("strict_mode_config")
                return local.create_collection(name, models.CreateCollection(**body).vectors)
            case "POST", "points":
                return local.retrieve(name, body["ids"])
            case "POST", "points/scroll":
                self._limit(body["limit"], strict.get("max_query_limit"))
                wanted = {"with_payload": body["with_payload"], "with_vectors": body["with_vector"]}
                points, offset = local.scroll(name, limit=body["limit"], offset=body.get("offset"), **wanted)
                return {"points": points, "next_page_offset": offset}
            case "PUT", "points":
                self._limit(len(body["points"]), strict.get("upsert_max_batchsize"))
                if len(body["points"]) > (self.points_a_minute or 1e9):
                    raise RefusalError(
                        429, "request larger than rate limiter capacity, please try to split your request"
                    )
                return local.upsert(name, models.PointsList(**body).points)
            case "POST", "points/delete":
                return local.delete(name, body["points"])

    def _limit(self, count, most):
        if most and count > most:
            raise RefusalError(400, f"Bad request: Limit exceeded {count} > {most}")


class _Handler(BaseHTTPRequestHandler):
    def respond(self):
        _, _, name, *action = unquote(urlsplit(self.path).path).split("/")
        content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        try:
            status, wait = 200, []
            reply = {"result": self.server.answer(self.command, name, "/".join(action), content), "status": "ok"}
        except RefusalError as refusal:
            status, message, *wait = refusal.args
            reply = {"status": {"error": message}}
        self.send_response(status)
        for seconds in wait:
            self.send_header("Retry-After", seconds)
        self.end_headers()
        self.wfile.write(to_json(reply | {"time": 0}))

    do_GET = do_PUT = do_POST = respond

    def log_message(self, *_):
        pass


@contextmanager
def stand_in():
    with StandIn() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.shutdown()
