"""Weeks run from Monday to Sunday, in the organisation's time zone."""

from datetime import date, timedelta

from django.utils.translation import gettext as _

from neuradesk.core.errors import Invalid
from neuradesk.core.scope import current_organisation
from neuradesk.insights.periods import DAY, Period

WEEK = timedelta(weeks=1)
EARLIEST = date(1990, 1, 1)  # A Monday.


def of(day: date) -> Period:
    monday = day - DAY * day.weekday()
    return Period(monday, monday + DAY * 6)


def latest() -> Period:
    """The last one that has ended."""
    return of(current_organisation().today() - WEEK)


def parse(text: str) -> Period:
    """From any of its days. With none, the latest."""
    try:
        day = date.fromisoformat(text) if text else latest().last
    except ValueError:
        raise Invalid("invalid_week", _("Give any day of the week, as 2026-01-31.")) from None
    if not EARLIEST <= day <= latest().last:
        raise Invalid("invalid_week", _("Choose a week that has ended, in %d or later.") % EARLIEST.year)
    return of(day)
