"""A collection in Qdrant, on a server or in a folder."""

import os
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any
from urllib.parse import unquote, urlsplit

from qdrant_client import QdrantClient, models
from qdrant_client.http.exceptions import ApiException

from neardup.syncing.store import CURSORS, Mark, Row, wrong_dimensions
from neardup_udfs.common.errors import InputError, UnfinishedError

_MARK = ["neardup_owner", "neardup_hash"]
_PAGE_POINTS = 10_000


class Collection:
    """See `Store`."""

    def __init__(self, client: QdrantClient, name: str) -> None:
        self._client, self._name = client, name
        self._exists = client.collection_exists(name)

    def key(self, chunk_id: str) -> str:
        """A point's id must be a number or a UUID."""
        return str(uuid.uuid5(uuid.NAMESPACE_URL, f"neardup:{chunk_id}"))

    def marks(self) -> dict[str, Mark]:
        found: dict[str, Mark] = {}
        offset = None
        while self._exists:
            points, offset = self._client.scroll(self._name, limit=_PAGE_POINTS, offset=offset, with_payload=_MARK)
            found |= {str(point.id): Mark(*map((point.payload or {}).get, _MARK)) for point in points}
            if offset is None:
                break
        return found

    def prepare(self, dimensions: int) -> None:
        if not self._exists:
            self._client.create_collection(
                self._name, models.VectorParams(size=dimensions, distance=models.Distance.COSINE)
            )
        vectors = self._client.get_collection(self._name).config.params.vectors
        if not isinstance(vectors, models.VectorParams):
            raise InputError(
                f"The collection {self._name} has named vectors or none. Nothing was changed. "
                "Name a new one with --table, and sync creates it."
            )
        if vectors.size != dimensions:
            raise wrong_dimensions(f"The collection {self._name}", vectors.size, dimensions)

    def upsert(self, rows: list[Row]) -> None:
        points = [
            models.PointStruct(
                id=self.key(row.chunk_id),
                vector=row.vector or {},
                payload={"chunk_id": row.chunk_id, "doc_id": row.doc_id, "text": row.text, "metadata": row.metadata}
                | dict(zip(_MARK, row.mark, strict=True)),
            )
            for row in rows
        ]
        self._client.upsert(self._name, points)

    def delete(self, keys: list[str]) -> None:
        self._client.delete(self._name, models.PointIdsList(points=list(keys)))

    def cursor(self, owner: str) -> int:
        if not self._exists or not self._client.collection_exists(CURSORS):
            return 0
        points = self._client.retrieve(CURSORS, [self.key(f"{self._name} {owner}")])
        return max((int((point.payload or {})["run_id"]) for point in points), default=0)

    def save_cursor(self, owner: str, run_id: int) -> None:
        if not self._client.collection_exists(CURSORS):
            self._client.create_collection(CURSORS, vectors_config={})
        payload = {"name": self._name, "owner": owner, "run_id": run_id}
        self._client.upsert(
            CURSORS, [models.PointStruct(id=self.key(f"{self._name} {owner}"), vector={}, payload=payload)]
        )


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
    except (ApiException, RuntimeError, OSError, ValueError) as error:
        raise InputError(
            f"Cannot open Qdrant: {_line(error)}. Nothing was changed. Check the URL and QDRANT_API_KEY."
        ) from None
    with closing(client):
        try:
            yield collection
        except ApiException as error:
            raise UnfinishedError(f"Qdrant stopped the sync: {_line(error)}. Run it again to go on.") from None
