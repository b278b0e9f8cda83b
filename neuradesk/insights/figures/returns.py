"""The net return: staff time saved, at an hourly rate, less what the language model cost."""

from decimal import ROUND_HALF_UP, Decimal

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Sum

from neuradesk.core import events
from neuradesk.core.models import Member
from neuradesk.insights.figures.counting import CONSULTED, Counter
from neuradesk.insights.figures.models import Assumptions
from neuradesk.insights.figures.values import Cost, Line, NetReturn, Saving
from neuradesk.insights.periods import Period
from neuradesk.llm.models import Call
from tickets.models import HiddenFrom, Ticket

Category = Ticket.Category

# Guesses to start from, and no measurement. An HR case always goes to a person.
USUAL_MINUTES: dict[str, int] = {
    Category.PASSWORD_RESET.value: 10,
    Category.ACCESS_REQUEST.value: 15,
    Category.SOFTWARE_INSTALL.value: 15,
    Category.LEAVE_APPROVAL.value: 5,
    Category.INCIDENT_REPORT.value: 10,
    Category.ACCESS_REVOKE.value: 10,
    Category.ACCOUNT_LOCK.value: 10,
    Category.ACCOUNT_DELETE.value: 15,
    Category.QUESTION.value: 8,
    Category.UNKNOWN.value: 5,
}
CENT = Decimal("0.01")


def assumptions() -> Assumptions:
    chosen = Assumptions.objects.first() or Assumptions()
    chosen.minutes = USUAL_MINUTES | chosen.minutes
    return chosen


@transaction.atomic
def assume(hourly_rate: Decimal, minutes: dict[str, int], by: Member) -> None:
    before = assumptions()
    was, now = (
        {"hourly_rate": f"{r:.2f}"} | m
        for r, m in [(before.hourly_rate, before.minutes), (hourly_rate, minutes)]
    )
    if changed := [name for name in now if now[name] != was[name]]:
        Assumptions.objects.update_or_create(
            {"hourly_rate": hourly_rate, "minutes": before.minutes | minutes}
        )
        facts = {
            "before": {name: was[name] for name in changed},
            "after": {name: now[name] for name in changed},
        }
        events.record("assumptions.changed", None, by, **facts)


def net_return(viewer: Member, period: Period) -> NetReturn:
    counter, assumed = Counter(viewer, period), assumptions()
    confirmed = saving(counter, "real,confirmed", assumed)
    ticket_cost = _cost(Call.objects.filter(subject__in=counter.received_tickets().values("pk")))
    other_cost = _cost(_other_calls(viewer, period))
    return NetReturn(
        period=period,
        hourly_rate=assumed.hourly_rate,
        minutes=assumed.minutes,
        net=confirmed.dollars - ticket_cost.dollars - other_cost.dollars,
        confirmed=confirmed,
        assumed=saving(counter, "real,assumed", assumed),
        waiting=saving(counter, "real,waiting", assumed),
        simulated=saving(counter, "automatic,simulated", assumed),
        reopened=counter.figure("reopened"),
        sample=counter.figure("sample"),
        consulted=counter.figure(CONSULTED),
        ticket_cost=ticket_cost,
        other_cost=other_cost,
    )


def saving(counter: Counter, key: str, assumed: Assumptions) -> Saving:
    """Each line is rounded to the cent, so that the lines add up to the total."""
    lines, rows = [], counter.rows(key)
    for category in Category.values:
        tickets, minutes = (
            counter.figure(f"{key},category:{category}", rows),
            assumed.minutes.get(category, 0),
        )
        if tickets.count:
            dollars = (tickets.count * minutes * assumed.hourly_rate / 60).quantize(CENT, ROUND_HALF_UP)
            lines.append(Line(category, tickets, minutes, Decimal(tickets.count * minutes) / 60, dollars))
    hours = Decimal(sum(line.tickets.count * line.minutes for line in lines)) / 60
    return Saving(counter.figure(key), lines, hours, sum((line.dollars for line in lines), Decimal(0)))


def _other_calls(viewer: Member, period: Period) -> QuerySet[Call]:
    """An erased ticket's calls name no ticket any more. They stay out, since it may have been a case."""
    its_ticket = Ticket.objects.filter(pk=OuterRef("subject"))
    hidden = HiddenFrom.objects.filter(member=viewer).values("ticket")
    duplicate = its_ticket.filter(closed_as=Ticket.ClosedAs.MERGED, confidential=False).exclude(pk__in=hidden)
    calls = Call.objects.filter(created_at__gte=period.start, created_at__lt=period.end)
    return calls.filter(Q(~Exists(its_ticket), is_of_erased=False) | Q(Exists(duplicate)))


def _cost(calls: QuerySet[Call]) -> Cost:
    sums = calls.aggregate(calls=Count("pk"), priced=Count("cost"), dollars=Sum("cost", default=Decimal(0)))
    return Cost(sums["calls"], sums["calls"] - sums["priced"], sums["dollars"])
