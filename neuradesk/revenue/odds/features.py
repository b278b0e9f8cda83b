"""An open deal on one day, as numbers. What is missing is NaN, which the model takes as average."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from math import log1p, nan

import numpy as np
from numpy.typing import NDArray

from neuradesk.revenue.odds.history import LASTING, Closed
from neuradesk.revenue.snapshots.values import Deal

Array = NDArray[np.float64]

PRIOR_DEALS = 20  # A win rate starts as if this many deals had closed at the overall rate.


class Features:
    def __init__(self, closed: Sequence[Closed]) -> None:
        """`closed` is in order of closing."""
        self.stages = sorted({deal.stage for each in closed for _, deal in each.looks} - {""})
        self._all = _Tally()
        self._by = defaultdict[tuple[str, str], _Tally](_Tally)
        for each in closed:
            self._all.add(each)
            for name in LASTING:
                if value := getattr(each.looks[-1][1], name):
                    self._by[name, value].add(each)

    @property
    def names(self) -> list[str]:
        rates = [f"{name} win rate" for name in LASTING]
        return [*rates, "amount", "age", "days idle", *(f"stage {stage}" for stage in self.stages)]

    def of(self, looks: Iterable[tuple[date, Deal]]) -> Array:
        return np.array([self._row(*look) for look in looks], dtype=float).reshape(-1, len(self.names))

    def _row(self, day: date, deal: Deal) -> list[float]:
        wins, count = self._all.before(day)
        overall = wins / count if count else 0
        return [
            *(self._lead(name, getattr(deal, name), day, overall) for name in LASTING),
            nan if deal.amount is None else log1p(max(float(deal.amount), 0)),
            _since(deal.created_date, day),
            _since(deal.last_activity_date, day),
            *(float(deal.stage == stage) if deal.stage else nan for stage in self.stages),
        ]

    def _lead(self, name: str, value: str, day: date, overall: float) -> float:
        """How far its win rate is above the overall one, among deals closed before that day."""
        wins, count = tally.before(day) if (tally := self._by.get((name, value))) else (0, 0)
        return (wins - overall * count) / (count + PRIOR_DEALS)


class _Tally:
    def __init__(self) -> None:
        self.days: list[date] = []
        self.wins = [0]

    def add(self, closed: Closed) -> None:
        self.days.append(closed.closed_on)
        self.wins.append(self.wins[-1] + closed.won)

    def before(self, day: date) -> tuple[int, int]:
        count = bisect_left(self.days, day)
        return self.wins[count], count


def _since(then: date | None, day: date) -> float:
    return log1p(max((day - then).days, 0)) if then else nan
