"""`deduplicate` saves the data, runs the command line on it and reads the result."""

import os
import re
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar, overload

import pyarrow as pa

from neardup.api import command, containers
from neardup.api.result import DataTestError, Report, Result
from neardup_udfs.common.errors import InputError, UnfinishedError
from neardup_udfs.common.workspace import Workspace

Data = TypeVar("Data")
StrPath = str | os.PathLike[str]

_FAILED_TEST, _BAD_INPUT = 1, 2


@overload
def deduplicate(
    data: StrPath | list[Path],
    *,
    text_column: str | list[str] | None = None,
    id_column: str | None = None,
    definition: str | None = None,
    quick: bool = False,
    workspace: StrPath | None = None,
    **options: Any,
) -> Result[pa.Table]: ...


@overload
def deduplicate(
    data: Data,
    *,
    text_column: str | list[str] | None = None,
    id_column: str | None = None,
    definition: str | None = None,
    quick: bool = False,
    workspace: StrPath | None = None,
    **options: Any,
) -> Result[Data]: ...


def deduplicate(
    data: Any,
    *,
    text_column: str | list[str] | None = None,
    id_column: str | None = None,
    definition: str | None = None,
    quick: bool = False,
    workspace: StrPath | None = None,
    **options: Any,
) -> Result[Any]:
    """Find the duplicates in `data`, as `neardup run` does.

    `data` is a list of strings, dicts or LangChain documents, a pandas or Polars frame, an Arrow table, a Hugging Face
    dataset or a path. `options` are the command line's other options and any setting, such as `threshold=0.9`.
    `reference` and `labels` take what `data` takes. Without a `workspace`, no file outlasts the call.

    Raises InputError for bad data or options, DataTestError when a data test stops the run, and UnfinishedError when
    something else does.
    """
    data = containers.held(data)
    with TemporaryDirectory(prefix="neardup-") as folder:
        scratch = Path(folder)
        place = Workspace(scratch / "workspace" if workspace is None else Path(workspace).expanduser().absolute())
        inputs = _as_files(data, scratch / "data")
        for name in ("reference", "labels"):
            if options.get(name) is not None:
                options[name] = _as_files(containers.held(options[name]), scratch / name)
        options |= {"text_column": text_column, "id_column": id_column, "definition": definition, "quick": quick}
        words = [*command.as_arguments(options), f"--workspace={place.root}", "--", *inputs]
        status, message = command.run(words)

        saved = re.compile(re.escape(f"{scratch}{os.sep}") + r"(data|reference|labels)\.(?:parquet|jsonl)")
        message = saved.sub(r"\1", message)
        if status == _BAD_INPUT:
            raise InputError(re.sub(r"--(id|text)-column", r"\1_column", message))
        if status == _FAILED_TEST and "Traceback " not in message:
            shown = message if workspace else message.rpartition(" See ")[0]
            raise DataTestError(shown, Report.of(place))
        if status:
            raise UnfinishedError(message or f"The run was stopped, with the exit status {status}.")
        if message:
            warnings.warn(message, stacklevel=2)
        return Result(data, place, is_temporary=workspace is None, reword=lambda text: saved.sub(r"\1", text))


def _as_files(data: Any, stem: Path) -> list[str]:
    is_names = stem.name == "labels" and isinstance(data, list | tuple) and all(isinstance(each, str) for each in data)
    return list(data) if is_names else containers.paths_in(data) or [str(containers.save(data, stem))]
