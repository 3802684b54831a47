"""What a reader is given, and what it gives back."""

import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, NamedTuple, TypeAlias

from lxml import etree

from neardup_udfs.inputs import limits
from neardup_udfs.inputs.archives import check_zip
from neardup_udfs.inputs.encoding import decode, is_binary
from neardup_udfs.inputs.formats import InputFile
from neardup_udfs.inputs.notices import UnreadableError
from neardup_udfs.inputs.strict_office import open_package

DAMAGED = "damaged or locked with a password"

Element: TypeAlias = etree._Element
Fetch = Callable[[str], bytes | None]
"""The bytes that a reference names, where they are at hand. It never uses the network."""


class Document(NamedTuple):
    title: str
    """Empty where the document has none."""
    text: str


@dataclass(frozen=True)
class Original:
    path: Path
    label: str
    fetch: Fetch
    encoding: str | None
    ocr: str | None

    def data(self) -> bytes:
        """The bytes of a format that is text."""
        limits.check_document(self.path.stat().st_size, self.label)
        data = self.path.read_bytes()
        if is_binary(data):
            raise UnreadableError("with binary content")
        return data

    def text(self) -> str:
        return decode(self.data(), self.encoding).replace("\r\n", "\n").replace("\r", "\n")

    @contextmanager
    def archive(self) -> Iterator[zipfile.ZipFile]:
        """Opens a format that is a zip archive. A part that proves missing or broken makes the file unreadable."""
        try:
            with zipfile.ZipFile(self.path) as archive:
                check_zip(archive, InputFile(self.path, self.label))
                yield archive
        except RecursionError:
            raise
        except etree.XMLSyntaxError as error:
            if "depth" in error.msg:
                raise limits.too_deep(self.label) from error
            raise UnreadableError(DAMAGED) from error
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, LookupError, TypeError, ValueError) as error:
            raise UnreadableError(DAMAGED) from error

    @contextmanager
    def package(self) -> Iterator[IO[bytes]]:
        """Opens a Word or PowerPoint file."""
        with self.archive(), open_package(InputFile(self.path, self.label)) as handle:
            yield handle

    def xml(self, data: bytes) -> Element:
        """Parses one part of the file. Entities from outside it are not loaded."""
        parser = etree.XMLParser(resolve_entities="internal", huge_tree=True, remove_comments=True, remove_pis=True)
        root = etree.fromstring(data, parser)
        if root.xpath("boolean(" + "/*" * (limits.NESTING + 1) + ")"):
            raise limits.too_deep(self.label)
        return root
