"""A collection in Qdrant, on a server or in a folder."""

import json
import os
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from http import HTTPStatus
from typing import Any, TypeVar
from urllib.parse import unquote, urlsplit

from qdrant_client import QdrantClient, models
from qdrant_client.common.client_exceptions import QdrantException, ResourceExhaustedResponse
from qdrant_client.http.exceptions import ApiException, UnexpectedResponse

from neardup.syncing.store import CURSORS, Mark, Row, wrong_dimensions
from neardup_udfs.common.errors import InputError, UnfinishedError

_MARK = ["neardup_owner", "neardup_hash"]
_MOST_POINTS = 10_000
# Half of what a server takes by default. It may hang up on a larger request before it has answered.
_MOST_BYTES = 16 << 20
# Seconds between tries, where a busy server names none.
_PAUSES = (1, 2, 4, 8, 16, 32, 60, 60)

_Answer = TypeVar("_Answer")


def _is_too_large(error: UnexpectedResponse) -> bool:
    """Qdrant answers 400 past its request size or a limit of strict mode, and 429 past a whole minute's rate."""
    too_large = (HTTPStatus.BAD_REQUEST, HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
    return error.status_code in too_large or b"split your request" in error.content


def _patiently(request: Callable[..., _Answer], *arguments: Any, **options: Any) -> _Answer:
    """Send a request again while the server says that it is busy."""
    for pause in _PAUSES:
        try:
            return request(*arguments, **options)
        except ResourceExhaustedResponse as busy:
            time.sleep(min(busy.retry_after_s, _PAUSES[-1]))
        except UnexpectedResponse as error:
            if error.status_code != HTTPStatus.TOO_MANY_REQUESTS or _is_too_large(error):
                raise
            time.sleep(pause)
    return request(*arguments, **options)


@contextmanager
def _if_allowed() -> Iterator[None]:
    """A key may be scoped to the one collection."""
    try:
        yield
    except UnexpectedResponse as error:
        if error.status_code != HTTPStatus.FORBIDDEN:
            raise


class Collection:
    """See `Store`."""

    def __init__(self, client: QdrantClient, name: str) -> None:
        self._client, self._name = client, name
        self._exists = _patiently(client.collection_exists, name)
        self._limits = dict.fromkeys(("scroll", "upsert", "delete"), _MOST_POINTS)
        self.is_changed = False

    def _fitted(self, kind: str, wanted: int, send: Callable[[int], _Answer]) -> tuple[int, _Answer]:
        """Send a request for as many of the wanted points as the server takes, and say how many those were."""
        while True:
            count = min(wanted, self._limits[kind])
            try:
                return count, _patiently(send, count)
            except UnexpectedResponse as error:
                if count == 1 or not _is_too_large(error):
                    raise
                self._limits[kind] = count // 2

    def _write(self, kind: str, items: list[Any], send: Callable[[list[Any]], object]) -> None:
        left = list(items)
        while left:
            count, _ = self._fitted(kind, len(left), lambda count: send(left[:count]))
            del left[:count]
            self.is_changed = True

    def key(self, chunk_id: str) -> str:
        """A point's id must be a number or a UUID."""
        return str(uuid.uuid5(uuid.NAMESPACE_URL, f"neardup:{chunk_id}"))

    def marks(self) -> dict[str, Mark]:
        found: dict[str, Mark] = {}
        offset = None
        while self._exists:
            page = partial(self._client.scroll, self._name, None, offset=offset, with_payload=_MARK)
            _, (points, offset) = self._fitted("scroll", _MOST_POINTS, page)
            found |= {str(point.id): Mark(*map((point.payload or {}).get, _MARK)) for point in points}
            if offset is None:
                break
        return found

    def prepare(self, dimensions: int) -> None:
        if not self._exists:
            wanted = models.VectorParams(size=dimensions, distance=models.Distance.COSINE)
            _patiently(self._client.create_collection, self._name, wanted)
        vectors = _patiently(self._client.get_collection, self._name).config.params.vectors
        if not isinstance(vectors, models.VectorParams):
            raise InputError(
                f"The collection {self._name} has named vectors or none. Nothing was changed. "
                "Name a new one with --table, and sync creates it."
            )
        if vectors.size != dimensions:
            raise wrong_dimensions(f"The collection {self._name}", vectors.size, dimensions)

    def upsert(self, rows: list[Row]) -> None:
        requests: list[list[models.PointStruct]] = [[]]
        room = _MOST_BYTES
        for row in rows:
            content = {"chunk_id": row.chunk_id, "doc_id": row.doc_id, "text": row.text, "metadata": row.metadata}
            payload = content | dict(zip(_MARK, row.mark, strict=True))
            size = len(json.dumps([payload, row.vector], default=str))
            if size > room:
                requests.append([])
                room = _MOST_BYTES
            requests[-1].append(models.PointStruct(id=self.key(row.chunk_id), vector=row.vector or {}, payload=payload))
            room -= size
        for points in requests:
            self._write("upsert", points, partial(self._client.upsert, self._name))

    def delete(self, keys: list[str]) -> None:
        self._write("delete", keys, lambda some: self._client.delete(self._name, models.PointIdsList(points=some)))

    def cursor(self, owner: str) -> int:
        points = []
        with _if_allowed():
            if self._exists and _patiently(self._client.collection_exists, CURSORS):
                points = _patiently(self._client.retrieve, CURSORS, [self.key(f"{self._name} {owner}")])
        return max((int((point.payload or {})["run_id"]) for point in points), default=0)

    def save_cursor(self, owner: str, run_id: int) -> None:
        payload = {"name": self._name, "owner": owner, "run_id": run_id}
        point = models.PointStruct(id=self.key(f"{self._name} {owner}"), vector={}, payload=payload)
        with _if_allowed():
            if not _patiently(self._client.collection_exists, CURSORS):
                _patiently(self._client.create_collection, CURSORS, vectors_config={})
            _patiently(self._client.upsert, CURSORS, [point])


def _location(url: str) -> dict[str, Any]:
    parts = urlsplit(url)
    if not parts.netloc:
        if not parts.path:
            raise InputError("The URL names no host and no folder. Write qdrant://HOST:PORT or qdrant:///FOLDER.")
        return {"path": unquote(parts.path)}
    address = parts._replace(scheme="https" if parts.scheme.endswith("https") else "http").geturl()
    return {"url": address, "api_key": os.environ.get("QDRANT_API_KEY"), "timeout": 60, "check_compatibility": False}


def _line(error: Exception) -> str:
    said = " ".join(str(error).split()).rstrip(".")
    secret = os.environ.get("QDRANT_API_KEY", "").strip()
    return said.replace(secret, "***") if secret else said


@contextmanager
def connect(url: str, name: str) -> Iterator[Collection]:
    """A server's key comes from QDRANT_API_KEY."""
    try:
        client = QdrantClient(**_location(url))
        collection = Collection(client, name)
    except (ApiException, QdrantException, RuntimeError, OSError, ValueError) as error:
        raise InputError(
            f"Cannot open Qdrant: {_line(error)}. Nothing was changed. Check the URL and QDRANT_API_KEY."
        ) from None
    with closing(client):
        try:
            yield collection
        except (ApiException, QdrantException) as error:
            if getattr(error, "status_code", None) == HTTPStatus.FORBIDDEN and not collection.is_changed:
                raise InputError(
                    f"Qdrant refused the sync: {_line(error)}. Nothing was changed. QDRANT_API_KEY must be allowed to "
                    f"write to {name}, and to create it if it is new."
                ) from None
            raise UnfinishedError(f"Qdrant stopped the sync: {_line(error)}. Run it again to go on.") from None
