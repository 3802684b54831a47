"""Opens a file saved as Strict Open XML as if it had the usual namespaces, which are all that the libraries know."""

import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from neardup_udfs.inputs.archives import check_zip
from neardup_udfs.inputs.formats import InputFile

_STRICT = re.compile(rb"""(?<==["'])http://purl\.oclc\.org/ooxml/(\w+)/([\w/]+)""")


@contextmanager
def open_package(file: InputFile) -> Iterator[IO[bytes]]:
    """A Word, PowerPoint or Excel file, or a copy of it with other namespaces."""
    with file.path.open("rb") as handle, zipfile.ZipFile(handle) as archive:
        check_zip(archive, file)
        if "_rels/.rels" not in archive.namelist() or not _STRICT.search(archive.read("_rels/.rels")):
            yield handle
            return
        with tempfile.TemporaryFile() as copy:
            with zipfile.ZipFile(copy, "w") as usual:
                for name in dict.fromkeys(archive.namelist()):
                    with archive.open(name) as part, usual.open(name, "w", force_zip64=True) as target:
                        if name.endswith((".xml", ".rels")):
                            target.write(_STRICT.sub(_usual_name, part.read()))
                        else:
                            shutil.copyfileobj(part, target)
            yield copy


def _usual_name(strict: re.Match[bytes]) -> bytes:
    name = re.sub(rb"(?<=extended)Properties|(?<=custom)Properties", b"-properties", strict[2])
    return b"http://schemas.openxmlformats.org/%s/2006/%s" % (strict[1], name)
