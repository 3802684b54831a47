"""Finds a model's own files and identifies them, without the network."""

import hashlib
import json
import os
import re
from pathlib import Path
from typing import Any

from neardup_udfs.common.errors import InputError

DEFAULT_OWNER = "sentence-transformers"
_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?")
_E5_NAME = re.compile(r"(^|[/_-])e5([_-]|$)", re.IGNORECASE)
_KNOWN_CODE = re.compile(r"sentence_transformers\.")
_SETTINGS = (
    "modules.json",
    "config.json",
    "*_bert_config.json",
    "config_sentence_transformers.json",
    "tokenizer*.json",
)


def canonical_name(name: str) -> str:
    """A folder's absolute path, or a hub name. A bare name gains the owner under which it was downloaded."""
    folder = Path(name).expanduser()
    if name and folder.is_dir():
        return str(folder.resolve())
    if not _HUB_NAME.fullmatch(name):
        raise InputError(f"Model '{name}' is neither a folder nor a hub name. Give one of the two with --model.")
    return _with_owner(name)


def _with_owner(name: str) -> str:
    """Most bare names mean a model of sentence-transformers, but the oldest, such as bert-base-uncased, have none."""
    owned = f"{DEFAULT_OWNER}/{name}"
    return owned if "/" not in name and _downloaded(owned, "config.json", "modules.json") else name


def is_folder(name: str) -> bool:
    return Path(name).is_absolute()


def hub_cache() -> str | None:
    """Where sentence-transformers keeps downloads, if not in the hub's own cache."""
    return os.environ.get("SENTENCE_TRANSFORMERS_HOME") or None


def _downloaded(name: str, *files: str) -> Path | None:
    """The hub's snapshot that holds one of these files. Its name is the revision."""
    from huggingface_hub import try_to_load_from_cache

    found = (try_to_load_from_cache(name, file, hub_cache()) for file in files)
    return next((Path(path).parent for path in found if isinstance(path, str)), None)


def find_transformer(name: str) -> Path | None:
    """The folder of a hub model that has no modules, or None unless it has been downloaded."""
    folder = _downloaded(name, "config.json")
    return folder if folder and _weights_of(folder) else None


def find(name: str) -> Path | None:
    """The folder that holds a model, or None when a hub model has not been downloaded in full."""
    if is_folder(name):
        _refuse_own_code(name, Path(name))
        if not _weights_of(Path(name)):
            raise InputError(f"{name} holds no model weights. Give --model a folder saved by sentence-transformers.")
        return Path(name)

    from huggingface_hub import try_to_load_from_cache

    name = _with_owner(name)
    folder = _downloaded(name, "modules.json", "config.json")
    # None means never asked for. Without modules.json the model would silently get the wrong pooling.
    if folder is None or try_to_load_from_cache(name, "modules.json", hub_cache()) is None:
        return None
    _refuse_own_code(name, folder)
    return folder if _weights_of(folder) else None


def defining_files(folder: Path) -> list[Path]:
    """The files that decide a model's vectors."""
    settings = {file for part in _module_folders(folder) for pattern in _SETTINGS for file in part.glob(pattern)}
    return sorted(settings | set(_weights_of(folder)))


def stamp(folder: Path) -> str:
    """Changes whenever a defining file is touched. Far cheaper than `digest`."""
    stats = [(str(file), file.stat()) for file in defining_files(folder)]
    seen = [(file, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for file, stat in stats]
    return hashlib.sha256(repr(seen).encode()).hexdigest()


def digest(folder: Path) -> str:
    """A hash of the defining files' content, equal on every machine."""
    total = hashlib.sha256()
    for file in defining_files(folder):
        with file.open("rb") as stream:
            total.update(file.relative_to(folder).as_posix().encode() + hashlib.file_digest(stream, "sha256").digest())
    return total.hexdigest()[:24]


def truncation(folder: Path) -> int | None:
    """How many of a vector's numbers the model keeps, if not all."""
    return _own_config(folder).get("truncate_dim") or None


def default_prefix(name: str, folder: Path) -> str:
    """For comparing texts: the model's default prompt. E5 models ship none, but were trained to see `query: `."""
    config = _own_config(folder)
    return config.get("prompts", {}).get(config.get("default_prompt_name")) or "query: " * _is_e5(name, folder)


def passage_prefix(name: str, folder: Path) -> str:
    """For texts that queries will search. The prompts' names are those of `SentenceTransformer.encode_document`."""
    config = _own_config(folder)
    prompts = config.get("prompts", {})
    if prompt := next(filter(None, map(prompts.get, ("document", "passage", "corpus"))), None):
        return str(prompt)
    if _is_e5(name, folder):
        return "passage: "
    return "" if config.get("default_prompt_name") == "query" else default_prefix(name, folder)


def _is_e5(name: str, folder: Path) -> bool:
    card = folder / "README.md"
    titles = re.findall(r"^#+ (\S+)$", card.read_text("utf-8", "replace"), re.MULTILINE) if card.exists() else []
    names = [] if static_folder(folder) else [Path(name).name, *titles[:1]]
    return any(_E5_NAME.search(each) and "instruct" not in each.lower() for each in names)


def _own_config(folder: Path) -> dict[str, Any]:
    return dict(_read_json(folder / "config_sentence_transformers.json", {}))


def static_folder(folder: Path) -> Path | None:
    """Where the token vectors lie, if the model does nothing but average them."""
    modules = _read_json(folder / "modules.json", [])
    kinds = [module["type"].rpartition(".")[2] for module in modules]
    if kinds in (["StaticEmbedding"], ["StaticEmbedding", "Normalize"]):
        return folder / modules[0]["path"]
    if not modules and _read_json(folder / "config.json", {}).get("model_type") == "model2vec":
        return folder
    return None


def _refuse_own_code(name: str, folder: Path) -> None:
    """Without its code, such a model may load as a plain one of its family, with random weights where they differ."""
    kinds = [module["type"] for module in _read_json(folder / "modules.json", [])]
    configs = [_read_json(part / "config.json", {}) for part in _module_folders(folder)]
    if any("AutoModel" in config.get("auto_map", ()) for config in configs) or not all(map(_KNOWN_CODE.match, kinds)):
        raise InputError(
            f"Model '{name}' needs code of its own (trust_remote_code), which neardup does not run. Choose another "
            "model, or embed with it yourself and give the vectors in a column called embedding."
        )


def _module_folders(folder: Path) -> set[Path]:
    return {folder, *(folder / module["path"] for module in _read_json(folder / "modules.json", []))}


def _weights_of(folder: Path) -> list[Path]:
    parts = _module_folders(folder)
    return [file for part in parts for file in list(part.glob("*.safetensors")) or part.glob("pytorch_model*.bin")]


def _read_json(file: Path, default: Any) -> Any:
    try:
        return json.loads(file.read_bytes())
    except FileNotFoundError:
        return default
    except ValueError as error:
        raise InputError(f"{file} is not valid JSON. Download or save the model again.") from error
