"""Fits the learned score: a logistic regression, once for each fold, on the labels of the other folds."""

from collections.abc import Mapping, Sequence

import numpy as np

# With a hundred labels and as many signals, many are noise. The L1 part of the penalty gives those no weight.
# The L2 part spreads the weight over signals that agree, so that no merge rests on one that happened to fit the labels.
_INVERSE_PENALTY, _L1_SHARE = 0.4, 0.4
# Fewer labels than this cannot say how much a signal varies, or what it is worth.
_FEWEST_VALUES = 5
_DIGITS = 6


def cross_fit(
    folds: np.ndarray, answers: np.ndarray, pairs: Sequence[Mapping[str, float | None]], *, fold_count: int
) -> list[tuple[int, str, float, float]]:
    """Rows of fold, signal, centre and weight. A signal adds weight * (value - centre), and a missing one nothing.

    `pairs` has each labelled pair's signals by name. The value of `intercept` is 1. There are no rows unless every fold
    has both answers to learn from.
    """
    # Importing scikit-learn takes a second, which a run without labels need not pay.
    from sklearn.linear_model import LogisticRegression

    names = sorted({name for pair in pairs for name in pair})
    signals = np.array([[pair.get(name) for name in names] for pair in pairs], float)
    rows = []
    for fold in range(fold_count):
        known, own_answers = np.ma.masked_invalid(signals[folds != fold]), answers[folds != fold]
        if len(set(own_answers)) < 2:
            return []
        centres, spreads = known.mean(axis=0).filled(0), known.std(axis=0).filled(0)
        spreads[(spreads < 1e-9) | (known.count(axis=0) < _FEWEST_VALUES)] = np.inf
        fit = LogisticRegression(
            C=_INVERSE_PENALTY, l1_ratio=_L1_SHARE, solver="saga", tol=1e-3, max_iter=10_000, random_state=0
        )
        fit.fit((known - centres).filled(0) / spreads, own_answers)
        terms = [("intercept", 0.0, fit.intercept_[0]), *zip(names, centres, fit.coef_[0] / spreads, strict=True)]
        rows += [
            (fold, name, float(f"{centre:.{_DIGITS}g}"), float(f"{weight:.{_DIGITS}g}"))
            for name, centre, weight in terms
        ]
    return rows
