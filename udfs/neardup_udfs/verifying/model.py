"""A natural language inference model, run by transformers."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from neardup_udfs.common.errors import InputError
from neardup_udfs.embedding import gpus, source
from neardup_udfs.embedding.fastest import give_up
from neardup_udfs.verifying.claims import Claim

_MOST_TOKENS = 512
# A model cuts the words of a language that it does not know into many pieces, and then takes likeness for support.
_MOST_TOKENS_A_WORD = 1.6
_LETTERS = re.compile(r"[^\W\d_]+")
# Padding and the order of sums move a score in its later digits.
_DECIMALS = 4


def locate(name: str) -> Path:
    """A model's folder. A hub model is downloaded once, and stays at that revision, after which the folder is named."""
    if Path(name).is_dir():
        return Path(name)
    try:
        if not source.find_transformer(name):
            _load(name)
    except ValueError as error:
        raise _unloadable(name, error) from error
    return source.find_transformer(name) or Path(name)


def _unloadable(name: str, error: Exception) -> InputError:
    return InputError(
        f"The verifier {name!r} could not be loaded ({str(error).strip().splitlines()[0]}). "
        "Check the network, or set verifier_model to a folder that holds an entailment model."
    )


def _load(name: str) -> tuple[Any, Any]:
    """The tokenizer and the model. The weights come last, so a download that has them is whole."""
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    options = {"cache_dir": source.hub_cache(), "trust_remote_code": False}
    try:
        tokenizer = AutoTokenizer.from_pretrained(name, **options)
        model = AutoModelForSequenceClassification.from_pretrained(name, dtype=torch.float32, **options)
    except (OSError, ValueError) as error:
        raise _unloadable(name, error) from error
    return tokenizer, model.eval()


class EntailmentModel:
    def __init__(self, name: str, threads: int | None, *, may_use_gpu: bool = True) -> None:
        self._folder = str(locate(name))
        self._tokenizer, self._model = _load(self._folder)
        labels = {label.lower(): index for index, label in self._model.config.id2label.items()}
        if "entailment" not in labels:
            raise InputError(f"{name!r} has no label called entailment. Set verifier_model to an entailment model.")
        self._threads = threads
        self._label = labels["entailment"]
        self._device = next((device for device in gpus.devices() if device != "mps"), "cpu") if may_use_gpu else "cpu"

    def scores(self, claims: Sequence[Claim]) -> list[float]:
        """How likely each premise is to entail its sentence: 0 where the model cannot read them whole."""
        scores = dict.fromkeys(claims, 0.0)
        if readable := list(filter(self._is_readable, claims)):
            scores |= zip(readable, self._entailments(readable), strict=True)
        return [round(scores[claim], _DECIMALS) for claim in claims]

    def _entailments(self, claims: list[Claim]) -> list[float]:
        import torch

        premises, sentences = map(list, zip(*claims, strict=True))
        batch = self._tokenizer(premises, sentences, padding=True, return_tensors="pt")
        if self._threads:
            torch.set_num_threads(self._threads)
        try:
            self._model.to(self._device)
            with torch.inference_mode():
                return list(self._model(**batch.to(self._device)).logits.softmax(dim=1)[:, self._label].tolist())
        except RuntimeError as error:
            if self._device == "cpu":
                raise
            give_up("the GPU", error)
        # A GPU that has failed may not give the weights back.
        self._device, (_, self._model) = "cpu", _load(self._folder)
        return self._entailments(claims)

    def _is_readable(self, claim: Claim) -> bool:
        ids = self._tokenizer(*claim)["input_ids"]
        words = _LETTERS.findall(" ".join(claim))
        is_known = len(self._tokenizer.tokenize(" ".join(words))) <= _MOST_TOKENS_A_WORD * len(words)
        return is_known and len(ids) <= _MOST_TOKENS and self._tokenizer.unk_token_id not in ids
