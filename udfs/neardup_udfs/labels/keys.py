"""Keys that follow a text through any change of ids, model or line ends. The SQL models repeat them exactly."""

import hashlib
import re

# Not \s: Python's also matches Unicode spaces, and DuckDB's does not.
_SPACES = re.compile(r"[ \t\n\r\f]+")


def text_key(text: str) -> str:
    return hashlib.sha256(_SPACES.sub(" ", text).strip(" ").encode()).hexdigest()


def half_key(text: str) -> str:
    """A text's part of a pair's key."""
    return text_key(text)[:16]


def pair_key(a: str, b: str) -> str:
    """The same key for either order of the two texts."""
    return "".join(sorted((half_key(a), half_key(b))))
