"""Chooses where an organisation's win probabilities come from, and says so."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import date
from enum import StrEnum
from typing import Any

import numpy as np
from django.utils.translation import gettext as _

from neuradesk.revenue.odds import model as models
from neuradesk.revenue.odds.features import Features
from neuradesk.revenue.odds.history import Closed
from neuradesk.revenue.odds.model import Model, Trial
from neuradesk.revenue.snapshots.values import Deal

ASSUMED = 0.5
FEWEST_FOR_A_RATE, FEWEST_OF_EACH = 20, 3
FEWEST_TO_TRAIN, FEWEST_TO_TEST = 140, 60
TRAINING_SHARE = 0.7


class Basis(StrEnum):
    MODEL = "model"
    BASE_RATE = "base_rate"  # The model was no better.
    UNTESTED = "untested"  # The base rate: there is too little history to try a model.
    ASSUMED = "assumed"


@dataclass(frozen=True)
class Odds:
    basis: Basis
    won: int
    lost: int
    trial: Trial | None = None
    model: Model | None = None
    features: Features | None = None

    @property
    def base_rate(self) -> float:
        return ASSUMED if self.basis == Basis.ASSUMED else self.won / (self.won + self.lost)

    def of(self, deals: Sequence[Deal], as_of: date) -> list[float]:
        """The win probability of each open deal."""
        if not (self.model and self.features):
            return [self.base_rate] * len(deals)
        return list(map(float, self.model.predict(self.features.of((as_of, deal) for deal in deals))))

    @property
    def statement(self) -> str:
        """For the person who reads a run."""
        values = {"won": f"{self.won:,}", "lost": f"{self.lost:,}", "rate": f"{self.base_rate:.0%}"}
        if trial := self.trial:
            values |= {"brier": f"{trial.brier:.4f}", "base": f"{trial.base_brier:.4f}"}
            values |= {"tested": f"{trial.deals:,}"}
        return {
            Basis.MODEL: _(
                "Win probabilities come from a model of your closed deals ({won} won, {lost} lost). On the "
                "latest {tested} it beat the base rate: Brier score {brier} against {base}; lower is better."
            ),
            Basis.BASE_RATE: _(
                "Every deal gets your base rate of {rate} ({won} won, {lost} lost). On the latest {tested} "
                "closed deals a model did not beat it by more than chance: Brier score {brier} against "
                "{base}; lower is better."
            ),
            Basis.UNTESTED: _(
                "Every deal gets your base rate of {rate} ({won} won, {lost} lost). There is too little "
                "dated history to test a model."
            ),
            Basis.ASSUMED: _(
                "A win probability of {rate} is assumed, not measured: there is too little history "
                "({won} won, {lost} lost). Include won and lost deals in a snapshot to measure it."
            ),
        }[self.basis].format(**values)

    @property
    def record(self) -> dict[str, Any]:
        """As JSON, to keep with a run. It names no deal, account or owner."""
        record: dict[str, Any] = {"basis": self.basis.value, "won": self.won, "lost": self.lost}
        record |= {"base_rate": self.base_rate, "trial": self.trial and asdict(self.trial)}
        if self.model and self.features:
            arrays = {name: np.asarray(value).tolist() for name, value in asdict(self.model).items()}
            record["model"] = {"features": self.features.names, **arrays}
        return record


def fit(closed: Sequence[Closed]) -> Odds:
    """From `history.closed_deals`. A model is used only if it beats the base rate on the latest of them."""
    won, lost = _outcomes(closed)
    if len(closed) < FEWEST_FOR_A_RATE or min(won, lost) < FEWEST_OF_EACH:
        return Odds(Basis.ASSUMED, won, lost)
    earlier, later = split(closed)
    fewest = min(*_outcomes(earlier), *_outcomes(later))
    if len(earlier) < FEWEST_TO_TRAIN or len(later) < FEWEST_TO_TEST or fewest < FEWEST_OF_EACH:
        return Odds(Basis.UNTESTED, won, lost)
    features = Features(closed)
    tried = models.train(earlier, features)
    chances = tried.predict(models.examples(later, features)[0])
    trial = models.trial(chances, _outcomes(earlier)[0] / len(earlier), later)
    if not trial.is_passed:
        return Odds(Basis.BASE_RATE, won, lost, trial)
    return Odds(Basis.MODEL, won, lost, trial, models.train(closed, features, tried), features)


def split(closed: Sequence[Closed]) -> tuple[list[Closed], list[Closed]]:
    """By the day of closing. No day is on both sides."""
    cut = closed[int(len(closed) * TRAINING_SHARE)].closed_on
    earlier = [each for each in closed if each.closed_on < cut]
    return earlier, list(closed[len(earlier) :])


def _outcomes(closed: Sequence[Closed]) -> tuple[int, int]:
    won = sum(each.won for each in closed)
    return won, len(closed) - won
