"""Any text as a name or a string in SQL."""


def quoted(*names: str) -> str:
    """A SQL identifier, in parts."""
    return ".".join('"' + name.replace('"', '""') + '"' for name in names)


def literal(text: object) -> str:
    """A SQL string."""
    return "'" + str(text).replace("'", "''") + "'"
