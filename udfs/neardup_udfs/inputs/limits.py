"""Limits on input. They lie above real use, and turn a runaway file into a quick refusal."""

from neardup_udfs.common.errors import InputError

MB = 1_000_000

DOCUMENT_BYTES = 256 * MB
NESTING = 200
HTML_NESTING = 2_000
COLUMNS = 2_000
# An archive may always expand to EXPANSION_FLOOR, and beyond it to EXPANSION_RATIO times its own size.
EXPANSION_FLOOR = 512 * MB
EXPANSION_RATIO = 200


def check_document(size: int, where: str) -> None:
    if size > DOCUMENT_BYTES:
        raise InputError(
            f"{where} is over the limit of {DOCUMENT_BYTES // MB} MB for one document. "
            "Split it into parts, or leave it out."
        )


def check_columns(count: int, where: str) -> None:
    if count > COLUMNS:
        raise InputError(f"{where} has more than {COLUMNS:,} columns, the limit. Remove those that are not needed.")


def check_expansion(packed: int, expanded: int, where: str) -> None:
    if expanded > max(EXPANSION_FLOOR, packed * EXPANSION_RATIO):
        raise InputError(
            f"{where} expands to over {EXPANSION_FLOOR // MB} MB and over {EXPANSION_RATIO} times its size, the limit. "
            "If that is expected, unpack it and give the result."
        )


def too_deep(where: str, limit: int = NESTING) -> InputError:
    return InputError(f"{where} is nested more than {limit:,} levels deep, the limit. Flatten it, or leave it out.")
