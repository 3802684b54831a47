"""The errors that a user can act on. Each message names the cause and the remedy."""


class InputError(Exception):
    """Bad input, a bad setting or bad usage: exit status 2."""


class OutOfTimeError(Exception):
    """The time budget is spent. Finished work is cached, and the next run goes on from there."""


class UnfinishedError(Exception):
    """The build stopped for a cause outside the input, such as a full disk."""


def is_full_disk(error: object) -> bool:
    """Whether an error, or its message, is of a disk that takes no more. DuckDB passes on only the system's words."""
    return any(words in str(error) for words in ("No space left", "Disk quota exceeded", "File too large"))
