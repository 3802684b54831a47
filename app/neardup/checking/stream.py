"""The `neardup check` command: one line of JSON out for each line in."""

import json
import sys
import threading
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from queue import Queue
from typing import Any, TextIO

from neardup.checking.checker import BATCH_DOCUMENTS, Checker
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


def _batches(lines: Iterable[bytes]) -> Iterator[list[bytes]]:
    """Whatever has come while the last batch was judged. It waits only when nothing has."""
    waiting: Queue[bytes | Exception | None] = Queue(BATCH_DOCUMENTS)

    def read() -> None:
        try:
            for line in lines:
                waiting.put(line)
            waiting.put(None)
        except Exception as error:
            waiting.put(error)

    threading.Thread(target=read, daemon=True).start()
    while True:
        batch = [waiting.get(), *(waiting.get() for _ in range(waiting.qsize()))]
        yield [each for each in batch if isinstance(each, bytes)]
        if isinstance(batch[-1], Exception):
            raise batch[-1]
        if batch[-1] is None:
            return


def answer_stream(workspace: Workspace, lines: Iterable[bytes], out: TextIO) -> int:
    """Answer the lines without waiting for more, and give the exit status. A bad line does not stop the others."""
    bad_lines, count = [], 0
    with Checker(workspace.root) as checker:
        for batch in _batches(lines):
            documents: dict[int, dict[str, Any]] = {}
            answers: dict[int, Any] = {}
            for number, line in enumerate(batch, count + 1):
                try:
                    documents[number] = _parse(line)
                except InputError as error:
                    answers[number] = error
            count += len(batch)
            names = [f"line-{number}" for number in documents]
            answers |= zip(documents, checker.check_each(list(documents.values()), names), strict=True)
            for number, answer in sorted(answers.items()):
                if is_bad := isinstance(answer, InputError):
                    bad_lines.append(number)
                print(json.dumps({"line": number, "error": str(answer)} if is_bad else asdict(answer)), file=out)
            out.flush()
    if bad_lines:
        others = f" and {len(bad_lines) - 1} more" if len(bad_lines) > 1 else ""
        print(
            f"neardup: Line {bad_lines[0]}{others} could not be checked. Each answer's `error` says why.",
            file=sys.stderr,
        )
    return _BAD_INPUT if bad_lines else 0
