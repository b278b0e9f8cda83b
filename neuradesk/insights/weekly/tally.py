"""The overview's figures for one week, less what no report may hold."""

from functools import cached_property

from neuradesk.core import calendars
from neuradesk.insights.figures.counting import Counter
from neuradesk.insights.figures.values import Figure

REPORTED = "reported"


class Tally:
    """Cases are left out even for an admin on their team, since a report is mailed and printed."""

    def __init__(self, counter: Counter) -> None:
        self.counter = counter

    def __getitem__(self, key: str) -> Figure:
        return self.counter.figure(f"{REPORTED},{key}")

    @cached_property
    def working_days(self) -> int:
        return calendars.working_days(self.counter.period.first, self.counter.period.last)
