"""Simulated weeks of steady traffic, with no database. The benchmark uses these too."""

import numpy as np

from neuradesk.insights.figures.values import Figure
from neuradesk.insights.weekly.anomalies import find
from tickets.models import Channel, Ticket

REPORTS = 1_000
CATEGORIES = np.array([11, 10, 8, 7, 16, 1.5, 0.6, 0.6, 29, 0, 11])  # As in the demo, and in its order.
CHANNELS = np.array([46, 5, 18, 28, 3, 0])


class Week:
    """Counts as a `Tally` gives them. `swing` is how much the true volume differs from week to week."""

    working_days = 5

    def __init__(self, dice: np.random.Generator, tickets: int, swing: float, spike: float = 1) -> None:
        means = CATEGORIES / CATEGORIES.sum() * tickets * dice.lognormal(0, swing)
        means[Ticket.Category.values.index("incident_report")] *= spike
        kinds = dice.poisson(means)
        total = kinds.sum()
        ways = dice.multinomial(total, CHANNELS / CHANNELS.sum())
        automatic, reopened, _rest = dice.multinomial(total, [0.55, 0.05, 0.4])
        rated = dice.binomial(total, 0.3)
        self.counts = {"received": total, "automatic": automatic, "reopened": reopened, "rated": rated}
        self.counts["rating:poor"] = dice.binomial(rated, 0.08)
        self.counts |= {f"category:{name}": n for name, n in zip(Ticket.Category.values, kinds, strict=True)}
        self.counts |= {f"channel:{name}": n for name, n in zip(Channel.values, ways, strict=True)}
        for target in ("first_reply", "resolution"):
            self.counts |= {f"sla:{target}": total, f"missed:{target}": dice.binomial(total, 0.08)}

    def __getitem__(self, key: str) -> Figure:
        return Figure(key, key, int(self.counts[key]), "")


def flagged(tickets: int, swing: float, weeks: int = 8, spike: float = 1, reports: int = REPORTS) -> float:
    """The share of reports that name the spike or, with none, anything at all."""
    dice, hits = np.random.default_rng(1), 0
    for _ in range(reports):
        earlier = [Week(dice, tickets, swing) for _ in range(weeks)]
        found = find(Week(dice, tickets, swing, spike), earlier)
        hits += any(spike == 1 or each.tickets.key == "category:incident_report" for each in found)
    return hits / reports
