"""Runs `neardup run` in a process of its own, so that its signal handlers and memory stay out of the caller's."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Mapping
from typing import Any

from neardup import arguments

# As options these take a folder, and as settings a list of names.
_FOLDERS = ("rules", "excuses")
_ERROR = re.compile(r"neardup: |neardup run: error|usage: |The data test |Traceback ")


def as_arguments(keywords: Mapping[str, Any]) -> list[str]:
    """A keyword is the option of that name, else the setting. None leaves the default."""
    options = arguments.run_options()
    words = []
    for name, value in keywords.items():
        values = [str(each) for each in (value if isinstance(value, list | tuple) else [value])]
        flag = "--" + name.replace("_", "-")
        if value is None:
            continue
        if flag not in options or (name in _FOLDERS and isinstance(value, list | tuple)):
            words.append(f"--set={name}={json.dumps(values) if isinstance(value, list | tuple) else value}")
        elif options[flag]:
            words += [f"{flag}={each}" for each in values]
        elif value:
            words.append(flag)
    return words


def run(words: list[str]) -> tuple[int, str]:
    """The exit status and the error, if there is one. Progress goes on to standard error."""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "PYTHONIOENCODING": "utf-8"}
    streams: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    command = [sys.executable, "-P", "-m", "neardup", "run", *words]
    error: list[str] = []
    with subprocess.Popen(command, env=environment, encoding="utf-8", errors="replace", **streams) as child:
        try:
            for line in child.stderr or ():
                if error or _ERROR.match(line):
                    error.append(line)
                elif line.strip():
                    sys.stderr.write(line)
        except BaseException:
            child.kill()
            child.wait()
            raise
    return child.returncode, "".join(error).removeprefix("neardup: ").strip()
