"""A logistic regression held as plain arrays, and its trial against the base rate."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from neuradesk.revenue.odds.features import Array, Features
from neuradesk.revenue.odds.history import Closed

STRENGTH = 0.1  # scikit-learn's C
MOST_DEVIATIONS = 3  # A deal unlike any in history gets no extreme probability for that.
Z_95 = 1.96


@dataclass(frozen=True)
class Model:
    means: Array
    scales: Array
    weights: Array
    intercept: float

    def predict(self, rows: Array) -> Array:
        logits = _standard(rows, self.means, self.scales) @ self.weights + self.intercept
        return np.asarray(1 / (1 + np.exp(-logits)), np.float64)


@dataclass(frozen=True)
class Trial:
    """Brier scores on later deals. Lower is better."""

    deals: int
    brier: float
    base_brier: float
    margin: float  # Half the 95% interval of `gain`.

    @property
    def gain(self) -> float:
        return self.base_brier - self.brier

    @property
    def is_passed(self) -> bool:
        return self.gain > self.margin


def train(closed: Sequence[Closed], features: Features, like: Model | None = None) -> Model:
    """It minimises log loss, with no weighting of the classes, so its outputs are probabilities.

    It leaves out the features that `like` had no values of, since no trial has covered those.
    """
    from sklearn.linear_model import LogisticRegression

    rows, won = examples(closed, features)
    if like:
        rows[:, like.weights == 0] = np.nan
    known = np.ma.masked_invalid(rows)
    means, spreads = known.mean(axis=0).filled(0), known.std(axis=0).filled(0)
    scales = np.where(spreads > 1e-9, spreads, 1)
    fitted = LogisticRegression(C=STRENGTH, max_iter=1000).fit(_standard(rows, means, scales), won)
    return Model(means, scales, fitted.coef_[0], float(fitted.intercept_[0]))


def examples(closed: Sequence[Closed], features: Features) -> tuple[Array, Array]:
    won = np.array([each.won for each in closed for _ in each.looks], dtype=float)
    return features.of(look for each in closed for look in each.looks), won


def trial(chances: Array, base_rate: float, later: Sequence[Closed]) -> Trial:
    """`chances` has one for each look. Looks at one deal share an outcome, so the interval counts deals."""
    looks = np.array([len(each.looks) for each in later])
    won = np.repeat([each.won for each in later], looks)
    errors, base_errors = (chances - won) ** 2, (base_rate - won) ** 2
    gains = base_errors - errors
    by_deal = np.add.reduceat(gains - gains.mean(), np.cumsum(looks) - looks)
    margin = Z_95 * np.linalg.norm(by_deal) / len(gains)
    return Trial(len(later), float(errors.mean()), float(base_errors.mean()), float(margin))


def _standard(rows: Array, means: Array, scales: Array) -> Array:
    return np.nan_to_num((rows - means) / scales).clip(-MOST_DEVIATIONS, MOST_DEVIATIONS)
