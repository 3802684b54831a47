"""Fits the learned score: a logistic regression, once for each fold, on the labels of the other folds."""

import numpy as np

# With a few hundred labels and thirty signals, many are noise. The L1 part of the penalty gives those no weight.
# The L2 part spreads the weight over signals that agree, so that no merge rests on one that happened to fit the labels.
_INVERSE_PENALTY, _L1_SHARE = 0.5, 0.8
_DIGITS = 6


def cross_fit(
    folds: np.ndarray, answers: np.ndarray, signals: np.ndarray, *, fold_count: int
) -> list[tuple[int, int, float, float]]:
    """Rows of fold, place, centre and weight. A signal adds weight * (value - centre), and a missing one nothing.

    Signals have places from 1. Place 0 is the intercept, whose value is 1. There are no rows unless every fold has
    both answers to learn from.
    """
    # Importing scikit-learn takes a second, which a run without labels need not pay.
    from sklearn.linear_model import LogisticRegression

    rows = []
    for fold in range(fold_count):
        known, own_answers = np.ma.masked_invalid(signals[folds != fold]), answers[folds != fold]
        if len(set(own_answers)) < 2:
            return []
        centres, spreads = known.mean(axis=0).filled(0), known.std(axis=0).filled(0)
        spreads[spreads < 1e-9] = np.inf
        fit = LogisticRegression(C=_INVERSE_PENALTY, l1_ratio=_L1_SHARE, solver="saga", max_iter=10_000, random_state=0)
        fit.fit((known - centres).filled(0) / spreads, own_answers)
        terms = [(0.0, fit.intercept_[0]), *zip(centres, fit.coef_[0] / spreads, strict=True)]
        rows += [
            (fold, place, float(f"{centre:.{_DIGITS}g}"), float(f"{weight:.{_DIGITS}g}"))
            for place, (centre, weight) in enumerate(terms)
        ]
    return rows
