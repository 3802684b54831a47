"""Divides vectors into shards by their nearest centre, so that a query need visit only a few."""

import warnings

import numpy as np

SHARD_SIZE = 30_000
_SAMPLE_A_SHARD = 256
_ROWS_AT_ONCE = 8192


def fit(matrix: np.ndarray) -> np.ndarray:
    """The centres of about one shard for each SHARD_SIZE rows. Each is the nearest of some row."""
    from scipy.cluster.vq import kmeans2

    count = -(-len(matrix) // SHARD_SIZE)
    sample = np.array(matrix[:: max(1, SHARD_SIZE // _SAMPLE_A_SHARD)])
    with warnings.catch_warnings(action="ignore"):  # of a centre that is left without rows
        centres, _ = kmeans2(sample, sample[:: len(sample) // count][:count], minit="matrix")
    return centres[np.unique(nearest(centres, sample, 1))]


def nearest(centres: np.ndarray, vectors: np.ndarray, count: int) -> np.ndarray:
    """Each vector's `count` nearest centres, the nearest first."""
    halves = (centres * centres).sum(axis=1) / 2
    blocks = np.split(vectors, range(_ROWS_AT_ONCE, len(vectors), _ROWS_AT_ONCE))
    return np.concatenate(
        [np.argsort(halves - block @ centres.T, axis=1, kind="stable")[:, :count].copy() for block in blocks]
    )


def visited(centres: np.ndarray, queries: np.ndarray) -> np.ndarray:
    """The shards that each query visits: three, and one more for each tenfold of them."""
    return nearest(centres, queries, 2 + len(str(len(centres))))
