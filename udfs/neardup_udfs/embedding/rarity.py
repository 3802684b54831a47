"""Weighs a vocabulary's tokens by how rare they are in text at large, without reading any."""

import numpy as np
from tokenizers import Tokenizer

# A token with this share of all text gets half the weight of a very rare one.
_SMOOTHING = 1e-4


def token_rarity(tokenizer: Tokenizer) -> np.ndarray:
    """Smooth inverse frequency, from 0 to 1. Special and unused tokens get 0.

    A vocabulary lists its common tokens first, so Zipf's law gives their frequencies.
    """
    pieces = tokenizer.decode_batch([[token] for token in range(tokenizer.get_vocab_size())])
    real = np.array([bool(piece) and not piece.startswith("[unused") for piece in pieces])
    # Single characters are listed for coverage, not for being common. They do not push words down the ranks.
    ranks = np.cumsum(real & np.array([len(piece.removeprefix("##")) > 1 for piece in pieces])) + 2
    shares = 1 / ranks / np.log(ranks[-1] + 1)
    return np.where(real, _SMOOTHING / (_SMOOTHING + shares), 0).astype(np.float32)
