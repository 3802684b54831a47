"""The `neardup check` command: one line of JSON out for each line in."""

import json
import sys
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any, TextIO

from neardup.checking.checker import Checker
from neardup_udfs.common.errors import InputError
from neardup_udfs.common.workspace import Workspace

_BAD_INPUT = 2


def _parse(line: bytes) -> dict[str, Any]:
    try:
        document = json.loads(line.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError("The line is not UTF-8. Convert the input, or decompress it first.") from None
    except (ValueError, RecursionError):
        document = None
    if not isinstance(document, dict):
        problem = "is not a JSON object" if line.strip() else "is empty"
        raise InputError(f'The line {problem}. Write one object a line, such as {{"text": "..."}}.')
    return document


def answer_stream(workspace: Workspace, lines: Iterable[bytes], out: TextIO) -> int:
    """Answer each line as soon as it is read, and give the exit status. A bad line does not stop the others."""
    bad_lines = []
    with Checker(workspace.root) as checker:
        for number, line in enumerate(lines, 1):
            try:
                answer = asdict(checker.check(_parse(line), default_id=f"line-{number}"))
            except InputError as error:
                bad_lines.append(number)
                answer = {"line": number, "error": str(error)}
            print(json.dumps(answer), file=out, flush=True)
    if bad_lines:
        others = f" and {len(bad_lines) - 1} more" if len(bad_lines) > 1 else ""
        print(
            f"neardup: Line {bad_lines[0]}{others} could not be checked. Each answer's `error` says why.",
            file=sys.stderr,
        )
    return _BAD_INPUT if bad_lines else 0
