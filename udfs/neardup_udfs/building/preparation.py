"""What happens before any work: open the state, read the input, store new labels, and work out the settings."""

import glob
import hashlib
import json
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from neardup_udfs import __version__, definitions, inputs, labels
from neardup_udfs.building import expectations
from neardup_udfs.cluster.workers import Workers
from neardup_udfs.common import settings
from neardup_udfs.common.errors import InputError
from neardup_udfs.common.workspace import Workspace
from neardup_udfs.embedding import load_model
from neardup_udfs.state import history, publishing
from neardup_udfs.text import chunking
from neardup_udfs.text.tokens import PLAIN_TOKEN_LIMIT

# Columns of the `settings` model that are worked out here and not set by the user.
DERIVED = {
    "version": "varchar",
    "is_demo": "boolean",
    "state_path": "varchar",
    "text_column_used": "varchar",
    "fields": "varchar[]",
    "has_vectors": "boolean",
    "model_name": "varchar",
    "model_key": "varchar",
    "token_limit": "integer",
    "chunk_limit": "integer",
    "chunker": "varchar",
    "active_rules": "varchar[]",
    "started_at": "double",
    "notices": "varchar[]",
    "config": "varchar",
} | definitions.COLUMNS

# Columns of the `staged_input` model.
STAGED = {
    "setting_values": "varchar",
    "text_column": "varchar",
    "fields": "varchar[]",
    "has_vectors": "boolean",
    "notices": "varchar[]",
    "started_at": "double",
    "input_key": "varchar",
    "history_key": "varchar",
    "source_files": "varchar",
}
# Unless the user gives one of these, it stays as it was in the last good run.
REMEMBERED = ("definition",)

# Stands for the model or the chunker of this run, when the command line pins a threshold.
CURRENT = "current"
_DEMO = Path("examples/demo")


def _is_demo(values: dict[str, Any]) -> bool:
    return not values["input"] and not values["relation"]


def _seed_copy(workspace: Workspace, name: str) -> Path:
    """Where the `staged_input` model copies a seed or relation, so that the file readers serve it too."""
    return workspace.cache / f"{name}.parquet"


def _answer_files(workspace: Workspace, names: list[str]) -> list[Path]:
    return [Path(name) if not name.isidentifier() else _seed_copy(workspace, name) for name in names]


def _threads(values: dict[str, Any]) -> int:
    return values["threads"] or os.cpu_count() or 1


def workers_of(values: dict[str, Any]) -> Workers:
    """The workers that the settings allow."""
    return Workers(_threads(values), values["ray_address"])


def stage_input(values: dict[str, Any]) -> inputs.Staged:
    """Read and check the input, unless it is as the last run read it."""
    workspace = Workspace(Path(values["workspace"]).absolute())
    paths = [str(_seed_copy(workspace, "relation"))] if values["relation"] else values["input"]
    if _is_demo(values):
        if not _DEMO.is_dir():
            raise InputError("There is no input. Set the var neardup_input to files, or neardup_relation to a model.")
        paths = [str(_DEMO / "corpus.jsonl")]
    for path in map(Path, paths + values["reference"]):
        if publishing.is_export(path, workspace):
            raise InputError(f"{path} is an export that this run would replace. Copy it, or use another workspace.")
    with workers_of(values) as workers:
        staged = inputs.stage(
            paths,
            values["reference"],
            workspace.staged_input,
            id_column=values["id_column"],
            text_column=values["text_column"],
            keep=values["keep"],
            bookkeeping=values["bookkeeping"],
            encoding=values["encoding"],
            ocr=values["ocr_languages"] if values["ocr"] else None,
            ignore=[workspace.root],
            workers=workers,
        )
    if staged.has_vectors and not values["vector_model"] and not values["quick"]:
        raise InputError(
            "The input has an embedding column, and a threshold belongs to one model. "
            "Name the model that made the vectors: --set vector_model=NAME."
        )
    if values["vector_model"] and staged.rows and not staged.has_vectors:
        raise InputError("vector_model is set, but the input has no embedding column. Use --model to embed with it.")
    return staged


def _model_and_chunker(values: dict[str, Any], *, has_vectors: bool) -> dict[str, Any]:
    if values["quick"]:
        name, key, token_limit = "jaccard", "plain", PLAIN_TOKEN_LIMIT
    else:
        model = load_model(values["model"], values["prefix"])
        name, key, token_limit = values["vector_model"] or model.name, model.fingerprint, model.token_limit
    limit = values["chunk_tokens"] or token_limit
    if limit > token_limit and not values["quick"]:
        raise InputError(f"chunk_tokens is {limit}, but the model reads at most {token_limit} tokens. Lower it.")
    if values["overlap"] > limit // 2:
        raise InputError(f"overlap is {values['overlap']}, but must be at most half a chunk: {limit // 2} tokens.")
    options = {
        f"{limit}-tokens": limit != token_limit,
        f"{values['overlap']}-overlap": values["overlap"],
        "stripped": values["strip_boilerplate"],
    }
    if has_vectors:
        key = hashlib.sha256(f"{key} {name}".encode()).hexdigest()[:16]
    return {
        "model_name": name,
        "model_key": key,
        "token_limit": token_limit,
        "chunk_limit": limit,
        "chunker": "/".join([f"v{chunking.VERSION}", *(option for option, is_set in options.items() if is_set)]),
    }


def _check_pin(values: dict[str, Any], model_name: str, chunker: str) -> None:
    if values["threshold"] is None:
        return
    pinned_model = values["threshold_model"]
    if pinned_model not in (CURRENT, model_name, values["vector_model"] or values["model"], model_name.split("/")[-1]):
        raise InputError(
            f"The threshold was pinned for the model {pinned_model}, but this run uses {model_name}. "
            "A threshold does not carry over: calibrate again, or change threshold_model."
        )
    pinned_chunker = values["threshold_chunker"] or "v1"
    if pinned_chunker not in (CURRENT, chunker):
        raise InputError(
            f"The threshold was pinned for the chunker {pinned_chunker}, but this run uses {chunker}. "
            f"A threshold does not carry over: calibrate again, or set threshold_chunker to {chunker}."
        )


def check_named_files(values: dict[str, Any]) -> None:
    """Files that are read late in a build must not fail it after the work is done."""
    for name in ("bands", "labelling_rule", "queries"):
        if values[name] and not values[name].isidentifier() and not Path(values[name]).is_file():
            raise InputError(f"The setting {name} names {values[name]}, which does not exist. Check the path.")
    expectations.read_suite(values["expectations"])


def workspace_of(request: dict[str, Any]) -> Workspace:
    """The workspace of the dbt target that is being built."""
    values = request["settings"]
    return Workspace(Path(values["workspace"]).absolute()).for_target(request["target"], is_demo=_is_demo(values))


def comparable_settings(request: dict[str, Any]) -> dict[str, Any]:
    """The settings however they were spelt, without those that are left to the last run. `stage` refuses bad ones."""
    values = request["settings"] | {"workspace": str(workspace_of(request).root)}
    with suppress(InputError):
        values = settings.validate(values)
    return {name: value for name, value in values.items() if name not in REMEMBERED or request["given"].get(name)}


def _source_files(workspace: Workspace, stored: history.History) -> dict[str, list[str]]:
    """As DuckDB's file readers need them."""
    files = {name: stored.files(name) for name in history.LEDGERS} | {"answer_log": [stored.answer_log]}
    files |= {"input": [workspace.staged_input / "rows.parquet"], "undelivered": [workspace.undelivered]}
    return {name: [glob.escape(str(path)) for path in paths] for name, paths in files.items()}


def stage(request: dict[str, Any]) -> dict[str, Any]:
    """The row of the `staged_input` model. Staging again changes nothing, unless a file has changed."""
    if request["version"] != __version__:
        raise InputError(
            f"The dbt package neardup is version {request['version']} and the Python package is {__version__}. "
            "Install the same version of both."
        )
    started_at = time.time()
    workspace = workspace_of(request)
    raw = request["settings"] | {"workspace": str(workspace.root)}
    is_demo = _is_demo(raw)
    workspace.check_format()
    workspace.claim(request["target"], is_demo=is_demo)
    stored = publishing.open_history(workspace, is_demo=is_demo)
    earlier = stored.last_run().get("settings", {})
    raw |= {name: earlier[name] for name in REMEMBERED if earlier.get(name) and not request["given"].get(name)}
    if is_demo:
        # Its other columns are the answer key.
        raw["text_column"] = "text"
    if is_demo and "skip_rules" not in request["given"]:
        # The verifier would add minutes and a large download to a first look.
        raw["skip_rules"] = ["unsupported_sentence"]
    given = [name for name, value in request["given"].items() if value not in (None, "")]
    values = definitions.apply(settings.validate(raw), given)
    stored.verify_answers(may_shrink=values["accept_changes"])
    check_named_files(values)

    staged, state = stage_input(values), labels.Answers(stored.folder, values["definition_name"])
    demo_labels = sorted(_DEMO.glob("labels*.csv")) if is_demo else []
    notices = [
        *staged.notices,
        *labels.import_labels(demo_labels + _answer_files(workspace, values["labels"]), state),
        *labels.import_overrides(_answer_files(workspace, values["overrides"]), state),
    ]
    files = [workspace.staged_input / "rows.parquet", stored.answer_log]
    stamps = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    return {
        "setting_values": json.dumps(values),
        "text_column": staged.text_column,
        "fields": staged.fields,
        "has_vectors": staged.has_vectors,
        "notices": notices,
        "started_at": started_at,
        "input_key": hashlib.sha256(json.dumps(stamps).encode()).hexdigest()[:16],
        "history_key": stored.key,
        "source_files": json.dumps(_source_files(workspace, stored)),
    }


def changes_since(staged: dict[str, Any], request: dict[str, Any]) -> str | None:
    """What is no longer as it was when `staged_input` was built."""
    now = stage(request)
    if now["history_key"] != staged["history_key"]:
        return "A run has been published since the models that are not selected read the history."
    if now["input_key"] != staged["input_key"]:
        return "The input or the labels have changed since the models that are not selected read them."
    return None


def prepare(staged: dict[str, Any]) -> dict[str, Any]:
    """The row of the `settings` model. Its `config` is the rest of it as JSON, which UDFs take as an argument."""
    values = json.loads(staged["setting_values"])
    has_vectors = staged["has_vectors"] and not values["quick"]
    model = _model_and_chunker(values, has_vectors=has_vectors)
    _check_pin(values, model["model_name"], model["chunker"])
    rules = dict.fromkeys(values["rules"] + values["extra_rules"])
    row = values | model
    row |= {
        "threads": _threads(values),
        "version": __version__,
        "is_demo": _is_demo(values),
        "state_path": str(Workspace(Path(values["workspace"])).state(is_demo=_is_demo(values))),
        "text_column_used": staged["text_column"],
        "fields": staged["fields"],
        "has_vectors": has_vectors,
        "active_rules": [rule for rule in rules if rule not in values["skip_rules"]],
        "started_at": staged["started_at"],
    }
    needed = ["workspace", "quick", "model", "prefix", "model_key", "chunk_limit", "overlap", "is_demo"]
    needed += ["threads", "time_budget", "started_at", "ray_address", "verifier_model", "min_entailment"]
    return row | {"notices": staged["notices"], "config": json.dumps({name: row[name] for name in needed})}
