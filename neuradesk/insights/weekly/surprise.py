"""Whether one week's count is out of line with earlier weeks. It knows nothing of tickets."""

from collections.abc import Sequence
from math import log, sqrt
from typing import NamedTuple

LEAST_WEEKS = 4
LEAST_DEVIATIONS = 3.5  # High, since some twenty counts are looked at every week.
LEAST_TICKETS, LEAST_FACTOR = 5, 1.25  # A difference must also be large enough to matter.


class Count(NamedTuple):
    found: int
    among: int  # Working days, or the tickets of which it is a share.


def expected_instead(week: Count, earlier: Sequence[Count]) -> float | None:
    """What the earlier weeks' rate would have given, if this week is too far from that to be chance.

    A likelihood-ratio test of two Poisson rates, made less eager by how much the earlier weeks vary.
    """
    earlier = [each for each in earlier if each.among]
    if len(earlier) < LEAST_WEEKS or not week.among:
        return None
    before = Count(sum(each.found for each in earlier), sum(each.among for each in earlier))
    expected = week.among * before.found / before.among
    low, high = sorted([week.found, expected])
    if high - low < LEAST_TICKETS or high < LEAST_FACTOR * low:
        return None
    deviations = sqrt(_deviance(week, before) / _dispersion(earlier, before.found / before.among))
    return expected if deviations >= LEAST_DEVIATIONS else None


def _deviance(*counts: Count) -> float:
    rate = sum(each.found for each in counts) / sum(each.among for each in counts)
    return 2 * sum(found * log(found / (rate * among)) for found, among in counts if found)


def _dispersion(weeks: Sequence[Count], rate: float) -> float:
    """How many times more they vary than independent tickets would, and at least once."""
    if not rate:
        return 1
    return max(
        1, sum((found - rate * among) ** 2 / (rate * among) for found, among in weeks) / (len(weeks) - 1)
    )
