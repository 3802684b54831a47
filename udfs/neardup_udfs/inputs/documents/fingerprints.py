"""Stands a fingerprint where something cannot be read as text: `![alt text](unread:HASH)`."""

import hashlib
import io
import re
import warnings
from base64 import b64decode
from collections.abc import Iterable
from typing import TYPE_CHECKING
from urllib.parse import unquote_to_bytes

from lxml import etree

from neardup_udfs.inputs.documents.original import Element, Fetch

if TYPE_CHECKING:
    from PIL.Image import Image

FINGERPRINT = re.compile(r"!\[[^\]\n]*\]\(unread:[0-9a-f]+\)")

_SCHEME = re.compile(r"\s*(?:[a-z][a-z0-9+.-]*:|//)", re.IGNORECASE)
_RASTERS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF")
_EIGHT_BIT_MODES = {"1", "L", "LA", "P", "RGB", "RGBA"}
_STEP = 12
_EXIF_ORIENTATION = 0x0112


def is_remote(reference: str) -> bool:
    return bool(_SCHEME.match(reference))


def unread(digest: str, alt: str = "") -> str:
    return f"![{' '.join(alt.replace('[', '(').replace(']', ')').split())}](unread:{digest})"


def places(points: Iterable[float]) -> str:
    """Stands for where things are that do not flow with the text. A nudge seldom changes it."""
    return unread(of_values([round(point / _STEP) for point in points]), "places")


def of_bytes(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def of_values(*values: object) -> str:
    return of_bytes(repr(values).encode())


def of_element(element: Element) -> str:
    """Of markup, whatever its indentation, prefixes and order of attributes."""
    return of_values(
        *(
            (
                node.tag,
                len(node),
                sorted(node.items()),
                (node.text or "").split(),
                [(c.tail or "").split() for c in node],
            )
            for node in element.iter(etree.Element)
        )
    )


def of_pixels(image: "Image") -> str:
    return of_bytes(repr(image.size).encode() + image.convert("RGBA").tobytes())


def of_file(data: bytes) -> str:
    """Of its pixels where it is a still picture, so that it meets itself in another container. Else of its bytes."""
    from PIL import Image

    try:
        with warnings.catch_warnings(action="error"), Image.open(io.BytesIO(data), formats=_RASTERS) as image:
            is_upright = image.getexif().get(_EXIF_ORIENTATION, 1) == 1
            if is_upright and image.mode in _EIGHT_BIT_MODES and getattr(image, "n_frames", 1) == 1:
                return of_pixels(image)
    except (OSError, ValueError, SyntaxError, EOFError, Warning, Image.DecompressionBombError):
        pass
    return of_bytes(data)


def of_reference(reference: str, fetch: Fetch) -> str:
    """Of the file where it is at hand, else of its address."""
    reference = reference.strip()
    data = _inline_data(reference) if reference.startswith("data:") else fetch(reference)
    return of_values(reference.removeprefix("./")) if data is None else of_file(data)


def _inline_data(address: str) -> bytes:
    kind, _, payload = address.partition(",")
    data = unquote_to_bytes(payload)
    try:
        return b64decode(data) if kind.endswith(";base64") else data
    except ValueError:
        return data
