"""What `summary` and `net_return` give. None means unknown, and is never shown as 0."""

from dataclasses import dataclass
from decimal import Decimal

from neuradesk.insights.periods import Period


@dataclass(frozen=True)
class Figure:
    """A number of tickets."""

    key: str  # See `definitions`.
    label: str
    count: int
    url: str  # The page that lists exactly these.


@dataclass(frozen=True)
class Stretch:
    """One bar of the chart: a day, week, month or year."""

    period: Period
    received: Figure
    automatic: Figure


@dataclass(frozen=True)
class Timing:
    tickets: Figure
    median_seconds: int | None
    p90_seconds: int | None


@dataclass(frozen=True)
class Attainment:
    label: str
    decided: Figure
    met: Figure
    missed: Figure
    share: float | None


@dataclass(frozen=True)
class Ratings:
    rated: Figure
    scores: list[Figure]  # Best first.
    mean: float | None


@dataclass(frozen=True)
class Tool:
    """Tickets with this operation. One that was tried twice may be in two columns."""

    operation: str
    label: str
    proposed: Figure
    run: Figure
    simulated: Figure
    manual: Figure
    failed: Figure
    rejected: Figure


@dataclass(frozen=True)
class Summary:
    """Of the tickets received in the period, as they stand now. Only the backlog includes older ones."""

    period: Period
    received: Figure
    sample: Figure
    handled: Figure  # Received, less imported history.
    resolved: Figure
    automatic: Figure  # Confirmed, assumed and waiting. Not reopened.
    simulated: Figure  # Those of the automatic ones whose action ran on the mock.
    outcomes: dict[str, Figure]  # By `facts.Outcome`. They add up to `received`.
    step: str  # Of the timeline: day, week, month or year. Its first and last may be cut short.
    timeline: list[Stretch]
    categories: list[Figure]  # Largest first, and none that is empty. So are the channels.
    channels: list[Figure]
    first_reply: Timing
    resolution: Timing
    staff_first_reply: Timing
    staff_resolution: Timing
    backlog: Figure  # Open at the period's end.
    backlog_sample: Figure
    backlog_ages: list[Figure]
    sla: dict[str, Attainment]  # By `sla.models.Target`.
    ratings: Ratings
    tools: list[Tool]
    articles: Figure

    @property
    def funnel(self) -> list[Figure]:
        return [self.received, self.handled, self.resolved, self.automatic, self.outcomes["confirmed"]]


@dataclass(frozen=True)
class Line:
    """One category of a saving."""

    category: str
    tickets: Figure
    minutes: int
    hours: Decimal
    dollars: Decimal


@dataclass(frozen=True)
class Saving:
    tickets: Figure
    lines: list[Line]
    hours: Decimal
    dollars: Decimal


@dataclass(frozen=True)
class Cost:
    calls: int
    unpriced_calls: int  # These cost something too, which `dollars` lacks.
    dollars: Decimal


@dataclass(frozen=True)
class NetReturn:
    period: Period
    hourly_rate: Decimal
    minutes: dict[str, int]
    net: Decimal  # `confirmed`, less both costs.
    confirmed: Saving
    assumed: Saving  # This and the next two are in no total.
    waiting: Saving
    simulated: Saving
    reopened: Figure
    sample: Figure
    consulted: Figure  # The tickets behind `ticket_cost`.
    ticket_cost: Cost
    other_cost: Cost  # Calls in the period for no ticket, or for one that was merged away.

    @property
    def cost(self) -> Cost:
        one, other = self.ticket_cost, self.other_cost
        unpriced = one.unpriced_calls + other.unpriced_calls
        return Cost(one.calls + other.calls, unpriced, one.dollars + other.dollars)
