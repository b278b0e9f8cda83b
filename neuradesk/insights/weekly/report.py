"""One week's report, worked out afresh from what its reader may see."""

from collections.abc import Iterator
from itertools import dropwhile

from django.utils.translation import gettext as _

from neuradesk.core.models import Member
from neuradesk.insights.figures import overview, returns
from neuradesk.insights.figures.counting import Counter
from neuradesk.insights.figures.templatetags.insights import dollars, duration, number, percent
from neuradesk.insights.periods import Period
from neuradesk.insights.weekly import anomalies, weeks
from neuradesk.insights.weekly.tally import REPORTED, Tally
from neuradesk.insights.weekly.values import Comparison, Highlight, WeeklyReport
from neuradesk.sla.models import Target
from tickets.models import Ticket

WEEKS_COMPARED = 8
TOTALS = ("received", "automatic", "reopened", "backlog")


def weekly_report(viewer: Member, period: Period) -> WeeklyReport:
    days = (period.first - weeks.WEEK * ago for ago in range(WEEKS_COMPARED + 1, -1, -1))
    *earlier, week = (Tally(Counter(viewer, weeks.of(day))) for day in days)
    # Not the weeks before the desk's first ticket, nor that one's, which may be only part of a week.
    baseline = list(dropwhile(lambda each: not each["received"].count, earlier))[1:]

    def compared(key: str) -> Comparison:
        return Comparison(week[key].label, week[key], earlier[-1][key])

    categories = (compared(f"category:{category}") for category in Ticket.Category.values)
    return WeeklyReport(
        week=period,
        received=week["received"],
        sample=week["sample"],
        earlier_sample=sum(each["sample"].count for each in baseline or earlier[-1:]),
        weeks_compared=len(baseline),
        anomalies=anomalies.find(week, baseline),
        highlights=list(_highlights(week)),
        totals=list(map(compared, TOTALS)),
        categories=sorted(
            (each for each in categories if each.tickets.count or each.week_before.count),
            key=lambda each: -each.tickets.count,
        ),
    )


def _highlights(week: Tally) -> Iterator[Highlight]:
    """What is unknown gets no sentence."""
    if (automatic := week["automatic"]).count:
        counts = map(number, (week[key].count for key in ("automatic", "received", "confirmed", "assumed")))
        text = _("The desk resolved {} of {} by itself: {} confirmed, {} assumed after silence.").format(
            *counts
        )
        if simulated := week["automatic,simulated"].count:
            text += " " + _("Of the %s, %s acted only on the mock.") % (
                number(automatic.count),
                number(simulated),
            )
        yield Highlight(text, automatic)
    yield from _saving(week)
    reply = overview.timing(week.counter, f"{REPORTED},people,replied", "first_reply")
    if reply.tickets.count:
        text = _("Where a person was needed, the median first reply took %s, with nights and weekends.")
        yield Highlight(text % duration(reply.median_seconds), reply.tickets)
    for target in Target:
        if (decided := week[f"sla:{target.value}"]).count:
            met = week[f"met:{target.value}"].count
            words = (target.label, number(met), number(decided.count), percent(met / decided.count))
            yield Highlight(_("%s: %s of %s met the SLA (%s).") % words, decided)
    if (rated := week["rated"]).count:
        mean = week.counter.rows(rated.key)["rating"].mean()
        yield Highlight(_("Ratings average %.1f of 5, from %s.") % (mean, number(rated.count)), rated)


def _saving(week: Tally) -> Iterator[Highlight]:
    assumed = returns.assumptions()
    saved = returns.saving(week.counter, f"{REPORTED},real,confirmed", assumed)
    if saved.tickets.count:
        text = _(
            "Confirmed resolutions saved about %.1f hours, by the assumed minutes for each category and "
            "without work on the mock. That is %s at %s an hour, before any cost of a language model."
        )
        yield Highlight(
            text % (saved.hours, dollars(saved.dollars), dollars(assumed.hourly_rate)), saved.tickets
        )
