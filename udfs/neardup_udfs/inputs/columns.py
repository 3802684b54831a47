"""Names the input's columns so that DuckDB can tell them apart, and finds the part that each one plays."""

from collections.abc import Sequence
from dataclasses import dataclass

from neardup_udfs.common.errors import InputError
from neardup_udfs.inputs.header import name_key
from neardup_udfs.inputs.notices import listed, quoted

PREFIX = "_nd_"
STRING_ROLES = ("title", "source", "family", "scope", "batch_id", "chunk_id")
OPTIONAL_ROLES = (*STRING_ROLES, "created_at", "priority", "ordinal", "embedding")
# Also read from the metadata that LangChain, LlamaIndex and Haystack save. Their `source` is a file, not a site.
NESTED_ROLES = ("scope", "title", "family", "batch_id")
_METADATA = ("metadata", "meta", "cmetadata", "extrainfo")

# The first tier with a match decides. Two matches in one tier are ambiguous.
_ADDRESSES = ("url", "uri", "path", "file_path")
_CHATS = ("messages", "conversations", "conversation")
_TEXT_TIERS = (
    ("text",),
    ("content", "contents", "body", "page_content", "chunk_text", "full_text", "body_text", "raw_content"),
    ("document", "passage", "message", "markdown", "abstract", "article", "sentence"),
    _CHATS,
)
_ID_TIERS = (("doc_id",), ("document_id",), ("id",), ("uuid",), _ADDRESSES)


@dataclass(frozen=True)
class Named:
    """What the user has said of the columns."""

    id: str | None = None
    fields: Sequence[str] = ()
    keep: str | None = None
    """The column whose highest value is kept. It takes the place of `priority`."""
    bookkeeping: Sequence[str] = ()
    """Patterns for the names of columns that are not content."""

    @property
    def columns(self) -> list[str]:
        return [name for name in (self.id, *self.fields, self.keep) if name]


def header_names(named: Named) -> frozenset[str]:
    """The names that mark a row as a corpus's header."""
    return frozenset([*(name for tier in _TEXT_TIERS + _ID_TIERS[:3] for name in tier), *named.columns])


def is_chat(name: str) -> bool:
    return name_key(name).rpartition(".")[2] in _CHATS


def is_address(name: str) -> bool:
    return name_key(name) in map(name_key, _ADDRESSES)


def is_metadata(name: str) -> bool:
    return name_key(name).rpartition(".")[2] in _METADATA


def safe_names(names: Sequence[str]) -> list[str]:
    """Trimmed, not empty, outside the reserved prefix, and distinct whatever their case."""
    wanted = [name.replace("\0", "").strip().strip("\ufeff") or f"column_{at}" for at, name in enumerate(names, 1)]
    wanted = [f"input{name}" if name.lower().startswith(PREFIX) else name for name in wanted]
    reserved = {name.casefold() for name in wanted}
    taken: set[str] = set()
    safe = list(wanted)
    # Of `Text` and `text`, the lower-case one keeps its name.
    for index in sorted(range(len(names)), key=lambda index: names[index].strip() != wanted[index].lower()):
        count = 1
        while safe[index].casefold() in taken or (count > 1 and safe[index].casefold() in reserved):
            count += 1
            safe[index] = f"{wanted[index]}_{count}"
        taken.add(safe[index].casefold())
    return safe


def find_fields(names: Sequence[str], label: str, given: Sequence[str]) -> dict[str, int | None]:
    """The position of each field. A file may lack some of several, but not all."""
    fields = {name.strip(): _find(names, label, name) for name in given}
    if any(place is not None for place in fields.values()):
        return fields
    text = _choose(names, label, next(iter(given), None), _TEXT_TIERS, "--text-column")
    if text is None:
        raise InputError(
            f"{label} has no text column. Its columns are {_shown(names)}. "
            "Name the right one with --text-column, or each field of a record with one of its own."
        )
    return {names[text].strip(): text}


def find_roles(names: Sequence[str], label: str, named: Named, fields: dict[str, int | None]) -> dict[str, int]:
    """The position of the column that plays each role. One of several fields may have a role too, such as the title."""
    text = next(iter(fields.values())) if len(fields) == 1 else None
    others = ["" if index == text else name for index, name in enumerate(names)]
    roles = {
        "text": text,
        "doc_id": _choose(names if named.id else others, label, named.id, _ID_TIERS, "--id-column"),
    }
    roles |= {role: _find(others, label, role) for role in OPTIONAL_ROLES}
    if named.keep:
        roles["priority"] = _choose(names, label, named.keep, (), "--keep")
    for index, name in enumerate(others):
        holder, _, key = name.rpartition(".")
        for role in NESTED_ROLES:
            if roles[role] is None and is_metadata(holder) and name_key(key) == name_key(role):
                roles[role] = index
    return {role: index for role, index in roles.items() if index is not None}


def has_text(names: Sequence[str]) -> bool:
    return any(has_column(names, name) for tier in _TEXT_TIERS for name in tier)


def has_column(names: Sequence[str], name: str | None) -> bool:
    return name is not None and name_key(name) in map(name_key, names)


def _choose(
    names: Sequence[str], label: str, given: str | None, tiers: Sequence[Sequence[str]], option: str
) -> int | None:
    if given is not None:
        if not has_column(names, given):
            raise InputError(f"{label} has no column {given!r}. Its columns are {_shown(names)}. Correct {option}.")
        return _find(names, label, given)
    for tier in tiers:
        found = [index for name in tier if (index := _find(names, label, name)) is not None]
        if len(found) == 1:
            return found[0]
        if found and tier is not _ADDRESSES:
            both = " and ".join(quoted(names[index]) for index in found)
            raise InputError(f"{label} has the columns {both}. Say which to use with {option}.")
    return None


def _find(names: Sequence[str], label: str, wanted: str) -> int | None:
    found = [index for index, name in enumerate(names) if name.strip() == wanted.strip()]
    found = found or [index for index, name in enumerate(names) if name and name_key(name) == name_key(wanted)]
    if len(found) > 1:
        raise InputError(f"{label} has {len(found)} columns called {wanted!r}. Rename or remove all but one.")
    return found[0] if found else None


def _shown(names: Sequence[str]) -> str:
    return listed([quoted(name.strip()) for name in names], 20)
