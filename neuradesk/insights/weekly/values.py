from dataclasses import dataclass

from neuradesk.insights.figures.values import Figure
from neuradesk.insights.periods import Period


@dataclass(frozen=True)
class Highlight:
    text: str
    tickets: Figure


@dataclass(frozen=True)
class Anomaly:
    text: str
    tickets: Figure
    expected: float


@dataclass(frozen=True)
class Comparison:
    label: str
    tickets: Figure
    week_before: Figure


@dataclass(frozen=True)
class WeeklyReport:
    """Of the tickets received in the week, as they stand now, without cases and imported history."""

    week: Period
    received: Figure
    sample: Figure
    earlier_sample: int  # Made-up tickets in the weeks that it is compared with.
    weeks_compared: int  # With fewer than `surprise.LEAST_WEEKS`, nothing is called unusual.
    anomalies: list[Anomaly]
    highlights: list[Highlight]
    totals: list[Comparison]
    categories: list[Comparison]
