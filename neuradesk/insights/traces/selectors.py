"""Reading runs. A list holds no confidential case, even for an admin on its team."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any
from uuid import UUID

from django.db.models import Count, Q, QuerySet, Sum
from django.http import Http404
from django.utils.translation import gettext_lazy as _

from neuradesk.core.models import Member
from neuradesk.insights.periods import Period
from neuradesk.insights.traces.models import ExportedRun
from neuradesk.insights.traces.values import Trace, Usage, traces_of
from neuradesk.llm.models import Call
from neuradesk.llm.values import Outcome
from tickets import selectors as tickets
from tickets.models import HiddenFrom, Run, Step, Ticket

ASSUMPTIONS = [
    _("A model call costs the tokens that its provider reported, at the price set when it was made."),
    _("Runs that asked no language model count at no cost. Hosting and people's time are not included."),
    _("A run includes the summary, the drafts and the picture descriptions that were written for it."),
    _("Confidential cases, merged tickets and calls that belong to no run are left out."),
]


@dataclass(frozen=True)
class Totals:
    """Of all the runs that a list's filters leave, and not of one page."""

    runs: int
    sample_runs: int
    runs_with_model: int
    usage: Usage

    @property
    def average_cost(self) -> Decimal | None:
        cost = self.usage.known_cost
        return cost / self.runs if self.runs and cost is not None else None


def matching(
    admin: Member,
    period: Period,
    *,
    failed: bool = False,
    used_model: bool = False,
    category: str = "",
    ticket: int | None = None,
) -> QuerySet[Run]:
    runs = Run.objects.filter(created_at__gte=period.start, created_at__lt=period.end)
    runs = runs.exclude(pk__in=_runs_of(_left_out_for(admin)))
    if category:
        runs = runs.filter(pk__in=_runs_of(Ticket.objects.filter(category=category)))
    if ticket:
        runs = runs.filter(pk__in=_runs_of(Ticket.objects.filter(number=ticket)))
    if failed:
        steps = Step.objects.filter(failed=True)
        calls = Call.objects.exclude(outcome__in=[Outcome.OK, Outcome.STARTED])
        runs = runs.filter(pk__in=steps.order_by().values("run").union(calls.values("run"), all=True))
    return runs.filter(pk__in=Call.objects.values("run")) if used_model else runs


def _left_out_for(admin: Member) -> QuerySet[Any]:
    """What `Ticket.ordinary_worked_by` lacks. Each has an index, so no run needs its ticket read."""
    tickets = Ticket.across_organisations()
    few = [
        Ticket.objects.filter(confidential=True),
        tickets.filter(queue=None),
        tickets.filter(merged_into__gte=UUID(int=0)),  # SQLite uses no index for "is not null".
    ]
    kept_from = HiddenFrom.objects.filter(member=admin).values("ticket")
    return kept_from.union(*(each.values("pk") for each in few), all=True)


def _runs_of(tickets: QuerySet[Any]) -> QuerySet[Run]:
    return Run.across_organisations().filter(ticket__in=tickets)


def totals(runs: QuerySet[Run]) -> Totals:
    samples = runs.filter(pk__in=_runs_of(Ticket.objects.filter(is_sample=True)))
    sums = Call.objects.filter(run__in=runs).aggregate(
        runs_with_model=Count("run", distinct=True),
        calls=Count("pk"),
        unpriced=Count("pk", filter=Q(cost=None)),
        sent=Sum("tokens_in", default=0),
        received=Sum("tokens_out", default=0),
        dollars=Sum("cost", default=0),
    )
    usage = Usage(sums["calls"], sums["unpriced"], sums["sent"], sums["received"], sums["dollars"])
    return Totals(runs.count(), samples.count(), sums["runs_with_model"], usage)


def outlines(runs: list[Run]) -> list[Trace]:
    """For a list, which tells steps as the ticket's page does: without what they quote."""
    return traces_of(runs, Step.objects.filter(run__in=runs).defer("inputs"))


def traces_for(reader: Member, ticket: Ticket) -> list[Trace]:
    """Of a ticket that the reader works, oldest first."""
    runs = list(Run.objects.filter(ticket=ticket).select_related("ticket").order_by("pk"))
    return traces_of(runs, tickets.steps_for(reader, ticket))


def trace_for(reader: Member, pk: int) -> Trace:
    ticket = Ticket.worked_by(reader).filter(pk__in=Run.objects.filter(pk=pk).values("ticket")).first()
    if ticket is None:
        raise Http404
    return next(trace for trace in traces_for(reader, ticket) if trace.run.pk == pk)


def exports_of(ticket: UUID) -> dict[int, ExportedRun]:
    """By run, for those that the collector took."""
    return {row.run_id: row for row in ExportedRun.objects.filter(run__ticket=ticket, sent_at__isnull=False)}
