"""A natural language inference model, run by transformers."""

import os
import re
from collections.abc import Sequence

from neardup_udfs.common.errors import InputError
from neardup_udfs.verifying.claims import Claim

_MOST_TOKENS = 512
# A model cuts the words of a language that it does not know into many pieces, and then takes likeness for support.
_MOST_TOKENS_A_WORD = 1.6
_LETTERS = re.compile(r"[^\W\d_]+")
# Padding and the order of sums move a score in its later digits.
_DECIMALS = 4


class EntailmentModel:
    def __init__(self, name: str, threads: int | None, *, may_use_gpu: bool = True) -> None:
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        import torch
        from transformers import AutoModelForSequenceClassification, AutoTokenizer
        from transformers.utils import logging

        logging.set_verbosity_error()
        logging.disable_progress_bar()
        try:
            self._tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            model = AutoModelForSequenceClassification.from_pretrained(
                name, dtype=torch.float32, trust_remote_code=False
            )
        except (OSError, ValueError) as error:
            raise InputError(
                f"The verifier {name!r} could not be loaded ({str(error).strip().splitlines()[0]}). "
                "Check the network, or set verifier_model to a folder that holds an entailment model."
            ) from error
        labels = {label.lower(): index for index, label in model.config.id2label.items()}
        if "entailment" not in labels:
            raise InputError(f"{name!r} has no label called entailment. Set verifier_model to an entailment model.")
        self._threads = threads
        self._label = labels["entailment"]
        self._model = model.to("cuda" if may_use_gpu and torch.cuda.is_available() else "cpu").eval()

    def scores(self, claims: Sequence[Claim]) -> list[float]:
        """How likely each premise is to entail its sentence: 0 where the model cannot read them whole."""
        import torch

        scores = dict.fromkeys(claims, 0.0)
        if readable := list(filter(self._is_readable, claims)):
            premises, sentences = map(list, zip(*readable, strict=True))
            batch = self._tokenizer(premises, sentences, padding=True, return_tensors="pt").to(self._model.device)
            if self._threads:
                torch.set_num_threads(self._threads)
            with torch.inference_mode():
                found = self._model(**batch).logits.softmax(dim=1)[:, self._label].tolist()
            scores |= zip(readable, found, strict=True)
        return [round(scores[claim], _DECIMALS) for claim in claims]

    def _is_readable(self, claim: Claim) -> bool:
        ids = self._tokenizer(*claim)["input_ids"]
        words = _LETTERS.findall(" ".join(claim))
        is_known = len(self._tokenizer.tokenize(" ".join(words))) <= _MOST_TOKENS_A_WORD * len(words)
        return is_known and len(ids) <= _MOST_TOKENS and self._tokenizer.unk_token_id not in ids
