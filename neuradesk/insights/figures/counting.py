"""One admin's tickets in one period: counted, or listed."""

from functools import cached_property, reduce
from operator import and_

import numpy as np
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from neuradesk.core.errors import Forbidden, Invalid
from neuradesk.core.models import Member
from neuradesk.insights.figures import blocks
from neuradesk.insights.figures.blocks import Table
from neuradesk.insights.figures.definitions import DEFINITIONS, Mask, Rows
from neuradesk.insights.figures.facts import Facts, minute
from neuradesk.insights.figures.values import Figure
from neuradesk.insights.periods import Period
from neuradesk.llm.models import Call
from tickets.models import HiddenFrom, Ticket

CONSULTED = "consulted"  # The one figure that is read from the ledger of calls, and not from the facts.
MOST_PARTS = 4


class Counter:
    """A key names a figure of `DEFINITIONS`, or several with commas between, all of which must hold."""

    def __init__(self, viewer: Member, period: Period) -> None:
        if not viewer.is_admin:
            raise Forbidden("admin_only", _("Only an admin can do this."))
        self.viewer, self.period, self._address = viewer, period, reverse("overview-tickets")
        self._table = blocks.current()
        self._end, self._query = minute(period.end), period.query
        self._as_of = min(self._end - 1, minute(timezone.now()))
        self._known = self._worked() & (self._fact("created") < self._end)

    @cached_property
    def received(self) -> Rows:
        return self._rows(self._fact("created") >= minute(self.period.start))

    @cached_property
    def backlog(self) -> Rows:
        return self._rows(self._fact("finished") >= self._end)

    def figure(self, key: str, among: Rows | None = None) -> Figure:
        """`among` only saves time, so it must hold every ticket that the key counts."""
        count = int(np.count_nonzero(self._mask(key, among or self._among(key))))
        return Figure(key, labels(key)[-1], count, self.link(key, self._query))

    def link(self, key: str, period_query: str) -> str:
        return f"{self._address}?figure={key}&{period_query}"

    def values(self, key: str, fact: str) -> Table:
        rows = self._among(key)
        return rows[fact].compress(self._mask(key, rows))

    def rows(self, key: str) -> Rows:
        rows = self._among(key)
        return rows.where(self._mask(key, rows))

    def numbers(self, key: str) -> Table:
        """Newest first."""
        return self.values(key, "number")[::-1]

    def tickets(self, numbers: Table) -> QuerySet[Ticket]:
        return Ticket.worked_by(self.viewer).filter(number__in=numbers.tolist()).order_by("-number")

    def received_tickets(self) -> QuerySet[Ticket]:
        return Ticket.worked_by(self.viewer).filter(
            created_at__gte=self.period.start, created_at__lt=self.period.end
        )

    def _among(self, key: str) -> Rows:
        is_backlog = any(DEFINITIONS[part].is_backlog for part in _parts(key) if part != CONSULTED)
        return self.backlog if is_backlog else self.received

    def _mask(self, key: str, rows: Rows) -> Mask:
        return reduce(and_, (self._test(part, rows) for part in _parts(key)))

    def _test(self, part: str, rows: Rows) -> Mask:
        if part != CONSULTED:
            return DEFINITIONS[part].test(rows)
        consulted = self.received_tickets().filter(pk__in=Call.objects.values("subject"))
        return np.isin(rows["number"], list(consulted.values_list("number", flat=True)))

    def _worked(self) -> Mask:
        """`Ticket.worked_by` an admin. Who is on a case, or kept from a ticket, is asked afresh each time."""
        cases = Ticket.worked_by(self.viewer).filter(confidential=True).values_list("number", flat=True)
        hidden = HiddenFrom.objects.filter(member=self.viewer).values_list("ticket__number", flat=True)
        worked: Mask = self._fact("confidential") == 0
        for numbers, is_worked in [(list(hidden), False), (list(cases), True)]:
            if numbers:
                worked[np.isin(self._fact("number"), numbers)] = is_worked
        return worked

    def _fact(self, name: str) -> Table:
        return self._table[Facts._fields.index(name), :]

    def _rows(self, mask: Mask) -> Rows:
        return Rows(self._table, np.flatnonzero(self._known & mask), self._as_of)


def labels(key: str) -> list[str]:
    return [
        _("Used a language model") if part == CONSULTED else str(DEFINITIONS[part].label)
        for part in _parts(key)
    ]


def _parts(key: str) -> list[str]:
    parts = key.split(",")
    if len(parts) > MOST_PARTS or not all(part in DEFINITIONS or part == CONSULTED for part in parts):
        raise Invalid("unknown_figure", _("There is no such figure. Follow a link from the overview."))
    return parts
