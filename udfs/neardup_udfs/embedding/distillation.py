"""Makes a static model from a transformer: a table of token vectors, far faster and less accurate.

The recipe is Model2Vec's: embed each token alone, reduce with PCA, and weigh tokens down by how common they are.
"""

import json
import os
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from neardup_udfs.common.errors import InputError
from neardup_udfs.common.progress import Progress
from neardup_udfs.embedding import encoders, gpus, source
from neardup_udfs.embedding.prepared import prepare
from neardup_udfs.embedding.rarity import token_rarity

DIMENSIONS = 256
_TOKENS_AT_ONCE = 256
_MODULES = [{"idx": 0, "name": "0", "path": "", "type": "sentence_transformers.models.StaticEmbedding"}]


def distil(model_name: str, folder: Path) -> None:
    """Write a static model to `folder`, for `load_model` or sentence-transformers. It needs its own threshold."""
    folder = Path(folder)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} is not an empty folder. Give a new one for the distilled model.")
    name = source.canonical_name(model_name)
    original = source.find(name) or prepare(name).original
    if source.static_folder(original):
        raise InputError(f"{name} is a static model already. Give it to --model as it is.")

    teacher = encoders.TorchEncoder(original, next(iter(gpus.devices()), "cpu"))
    tokenizer = teacher.tokenizer
    weights = token_rarity(tokenizer)
    vectors = _embed_tokens(teacher, tokenizer)
    vectors -= np.average(vectors, axis=0, weights=weights > 0).astype(np.float32)
    axes = np.linalg.eigh(vectors.T @ vectors)[1][:, ::-1][:, :DIMENSIONS]
    _save((vectors @ axes * weights[:, None]).astype(np.float32), tokenizer, folder)


def _embed_tokens(teacher: encoders.TorchEncoder, tokenizer: Tokenizer) -> np.ndarray:
    opening, closing = encoders.special_tokens(tokenizer)
    size = tokenizer.get_vocab_size()
    with Progress("Distilling", size, "tokens") as progress, ThreadPoolExecutor(os.cpu_count()) as pool:

        def embed(first: int) -> np.ndarray:
            tokens = range(first, min(first + _TOKENS_AT_ONCE, size))
            vectors = teacher.encode([[*opening, token, *closing] for token in tokens])
            progress.advance(len(tokens))
            return vectors

        return np.concatenate(list(pool.map(embed, range(0, size, _TOKENS_AT_ONCE))))


def _save(table: np.ndarray, tokenizer: Tokenizer, folder: Path) -> None:
    from safetensors.numpy import save

    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch) / "model"
        draft.mkdir()
        (draft / "model.safetensors").write_bytes(save({"embedding.weight": np.ascontiguousarray(table)}))
        (draft / "tokenizer.json").write_text(tokenizer.to_str(), encoding="utf-8")
        (draft / "modules.json").write_text(json.dumps(_MODULES, indent=2))
        (draft / "config_sentence_transformers.json").write_text('{"similarity_fn_name": "cosine"}')
        if folder.exists():
            folder.rmdir()
        draft.rename(folder)
