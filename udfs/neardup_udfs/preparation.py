"""What happens before any work: check the settings, read the input, load the model and store new labels."""

import hashlib
import json
import os
import time
from pathlib import Path
from typing import Any

from neardup_udfs import __version__, expectations, inputs, labels, publishing, settings
from neardup_udfs.embedding import load_model
from neardup_udfs.errors import InputError
from neardup_udfs.text import chunking
from neardup_udfs.text.tokens import PLAIN_TOKEN_LIMIT
from neardup_udfs.workspace import Workspace

# Columns of the `settings` model that are worked out here and not set by the user.
DERIVED = {
    "version": "varchar",
    "is_demo": "boolean",
    "state_path": "varchar",
    "text_column_used": "varchar",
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
}

# Stands for the model or the chunker of this run, when the command line pins a threshold.
CURRENT = "current"
_DEMO = Path("examples/demo")


def _is_demo(values: dict[str, Any]) -> bool:
    return not values["input"] and not values["relation"]


def _seed_copy(workspace: Workspace, name: str) -> Path:
    """Where the `settings` model copies a seed or relation, so that the file readers serve it too."""
    return workspace.cache / f"{name}.parquet"


def _answer_files(workspace: Workspace, names: list[str]) -> list[Path]:
    return [Path(name) if not name.isidentifier() else _seed_copy(workspace, name) for name in names]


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
    staged = inputs.stage(
        paths,
        values["reference"],
        workspace.staged_input,
        id_column=values["id_column"],
        text_column=values["text_column"],
        encoding=values["encoding"],
        ignore=[workspace.root],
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


def _check_named_files(values: dict[str, Any]) -> None:
    """Files that are read late in a build must not fail it after the work is done."""
    for name in ("bands", "labelling_rule", "queries"):
        if values[name] and not values[name].isidentifier() and not Path(values[name]).is_file():
            raise InputError(f"The setting {name} names {values[name]}, which does not exist. Check the path.")
    expectations.read_suite(values["expectations"])


def prepare(project_version: str, raw: dict[str, Any]) -> dict[str, Any]:
    """The row of the `settings` model. Its `config` is the rest of it as JSON, which UDFs take as an argument."""
    if project_version != __version__:
        raise InputError(
            f"The dbt package neardup is version {project_version} and the Python package is {__version__}. "
            "Install the same version of both."
        )
    started_at = time.time()
    values = settings.validate(raw)
    workspace = Workspace(Path(values["workspace"]).absolute())
    workspace.check_format()
    _check_named_files(values)
    is_demo = _is_demo(values)
    state = workspace.open_state(is_demo=is_demo)
    publishing.recover(workspace)

    staged = stage_input(values)
    has_vectors = staged.has_vectors and not values["quick"]
    model = _model_and_chunker(values, has_vectors=has_vectors)
    _check_pin(values, model["model_name"], model["chunker"])
    demo_labels = sorted(_DEMO.glob("labels*.csv")) if is_demo else []
    notices = [
        *staged.notices,
        *labels.import_labels(demo_labels + _answer_files(workspace, values["labels"]), state),
        *labels.import_overrides(_answer_files(workspace, values["overrides"]), state),
    ]
    rules = dict.fromkeys(values["rules"] + values["extra_rules"])
    row = values | model
    row |= {
        "workspace": str(workspace.root),
        "threads": values["threads"] or os.cpu_count() or 1,
        "version": __version__,
        "is_demo": is_demo,
        "state_path": str(state),
        "text_column_used": staged.text_column,
        "has_vectors": has_vectors,
        "active_rules": [rule for rule in rules if rule not in values["skip_rules"]],
        "started_at": started_at,
    }
    needed = ["workspace", "quick", "model", "prefix", "model_key", "chunk_limit", "overlap", "is_demo"]
    needed += ["threads", "time_budget", "started_at", "ray_address"]
    return row | {"notices": notices, "config": json.dumps({name: row[name] for name in needed})}
