"""Prepares a model, downloading it if need be. Runs as a process of its own: `python -m ... NAME FOLDER`."""

import contextlib
import sys
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from neardup_udfs.common.errors import is_full_disk
from neardup_udfs.embedding import source
from neardup_udfs.embedding.encoders import (
    PROBES,
    SENTENCE,
    OnnxEncoder,
    TorchEncoder,
    agree,
    plain_copy,
    special_tokens,
    unit,
)
from neardup_udfs.embedding.prepared import GRAPH, TOKEN_VECTORS, TOKENIZER, Facts, write_manifest

STATIC_TOKEN_LIMIT = 256
# Models with rotary positions claim limits at which attention would not fit in memory.
LONGEST_WINDOW = 8192
_HUB_TIMEOUT = 60
_PROBE_PREFIX = "query: "


def export(name: str, target: Path) -> None:
    original = source.find(name)
    if original is None:
        _check_hub(name)
    if original and source.static_folder(original):
        write_manifest(target, _export_static(original, target))
    else:
        write_manifest(target, _export_transformer(name, target))


def _check_hub(name: str) -> None:
    """Fail now on a wrong name or a missing network. The loader would retry each of a dozen files first."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url
    from huggingface_hub.errors import EntryNotFoundError

    if "/" not in name:
        from sentence_transformers.util import ORIGINAL_TRANSFORMER_MODELS

        name = name if name.lower() in ORIGINAL_TRANSFORMER_MODELS else f"{source.DEFAULT_OWNER}/{name}"
    with contextlib.suppress(EntryNotFoundError):
        get_hf_file_metadata(hf_hub_url(name, "modules.json"), timeout=_HUB_TIMEOUT)


def _export_static(original: Path, target: Path) -> Facts:
    from safetensors.numpy import load_file

    folder = source.static_folder(original) or original
    tensors = load_file(folder / "model.safetensors")
    vectors = tensors["embedding.weight" if "embedding.weight" in tensors else "embeddings"].astype(np.float32)
    if "mapping" in tensors:
        vectors = vectors[tensors["mapping"]]
    if "weights" in tensors:
        vectors = vectors * tensors["weights"].astype(np.float32)[:, None]
    vectors = np.ascontiguousarray(vectors[:, : source.truncation(original)])
    np.save(target / TOKEN_VECTORS, vectors)
    _save_tokenizer(plain_copy(Tokenizer.from_file(str(folder / "tokenizer.json"))), target)
    return Facts("static", vectors.shape[1], STATIC_TOKEN_LIMIT)


def _export_transformer(name: str, target: Path) -> Facts:
    model = _load(name)
    original = source.find(name)
    if original is None:
        raise ValueError("it has no weights that sentence-transformers saved")
    if source.static_folder(original):
        return _export_static(original, target)

    model.max_seq_length = min(model.max_seq_length, LONGEST_WINDOW)
    tokenizer = plain_copy(model.tokenizer.backend_tokenizer)
    _save_tokenizer(tokenizer, target)
    token_vectors = model[0].auto_model.get_input_embeddings().weight
    np.save(target / TOKEN_VECTORS, token_vectors.detach().numpy().astype(np.float16))

    expected = unit(np.stack([model.encode(probe, prompt="") for probe in PROBES]))
    # Weights that the files lack are drawn at random, and so differ at each load.
    if not agree(unit(_load(name).encode([SENTENCE], prompt="")), expected[2]):
        raise ValueError("its files lack some of its weights")
    tokenizer.enable_truncation(model.max_seq_length)
    windows = [tokenizer.encode(probe).ids for probe in PROBES]
    before = set(target.iterdir())
    try:
        _write_graph(model, windows[2], target / GRAPH)
        faithful = agree(OnnxEncoder(target / GRAPH).encode(windows), expected)
    except Exception as error:  # An architecture that cannot be traced still runs on sentence-transformers.
        if is_full_disk(error):
            raise
        faithful = False
    if not faithful:
        for file in set(target.iterdir()) - before:
            file.unlink()
    pools_prefix = all(getattr(module, "include_prompt", True) for module in model)
    if not (faithful and pools_prefix):
        _check_torch(model, original, tokenizer)
    return Facts("onnx" if faithful else "torch", expected.shape[1], model.max_seq_length, pools_prefix)


def _check_torch(model: Any, original: Path, tokenizer: Tokenizer) -> None:
    """A run gives the model token ids, and so bypasses whatever else its own `encode` does to a text."""
    for prefix in ("", _PROBE_PREFIX):
        prefix_tokens = len(tokenizer.encode(prefix).ids) - len(special_tokens(tokenizer)[1]) if prefix else 0
        windows = [tokenizer.encode(prefix + probe).ids for probe in PROBES[1:]]
        expected = unit(model.encode(list(PROBES[1:]), prompt=prefix))
        if not agree(TorchEncoder(original, "cpu", prefix_tokens).encode(windows), expected):
            raise ValueError("neardup cannot reproduce its vectors: give them in a column called embedding")


def _load(name: str) -> Any:
    from sentence_transformers import SentenceTransformer

    def load(local: bool) -> Any:
        # Eager attention traces to plain matrix products, without the masking steps that one unpadded text never needs.
        options = {"attn_implementation": "eager"}
        place = {"cache_folder": source.hub_cache(), "local_files_only": local}
        return SentenceTransformer(name, device="cpu", model_kwargs=options, **place).float().eval()

    if source.find(name):
        try:
            return load(local=True)
        except Exception:  # A download that was cut short goes on below.
            if source.is_folder(name):
                raise
    return load(local=False)


def _save_tokenizer(tokenizer: Tokenizer, target: Path) -> None:
    (target / TOKENIZER).write_text(tokenizer.to_str(), encoding="utf-8")


def _write_graph(model: Any, example: list[int], file: Path) -> None:
    import torch

    class Pooled(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.model = model

        def forward(self, ids: Any) -> Any:
            features = self.model({"input_ids": ids, "attention_mask": torch.ones_like(ids)})
            return features["sentence_embedding"][:, : self.model.truncate_dim]

    torch.onnx.export(
        Pooled().eval(),
        (torch.tensor([example]),),
        str(file),
        input_names=["ids"],
        dynamic_axes={"ids": {1: "tokens"}},
        opset_version=17,
        dynamo=False,
    )


if __name__ == "__main__":
    try:
        export(sys.argv[1], Path(sys.argv[2]))
    except Exception as failure:
        sys.exit(f"\n{type(failure).__name__}: {str(failure).strip().partition(chr(10))[0]}")
