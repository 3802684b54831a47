"""Counts and excerpts in sentences."""


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shortened(value: object, length: int = 200) -> str:
    text = str(value)
    return text if len(text) <= length else text[:length] + "…"
