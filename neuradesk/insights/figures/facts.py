"""What the figures need to know of a ticket, as one whole number per column.

Whatever is read here must be watched by `schema`, and a change of meaning needs a new `schema.VERSION`.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from neuradesk.approvals.models import Proposal
from neuradesk.connectors.operations import CATALOGUE
from neuradesk.core.models import Event
from neuradesk.sla.models import Clock, Target
from tickets.models import Channel, Message, Ticket

ClosedAs, Status = Ticket.ClosedAs, Proposal.Status


class Outcome(TextChoices):
    """Every ticket has exactly one."""

    CONFIRMED = "confirmed", _("Confirmed by the requester")
    ASSUMED = "assumed", _("Assumed after silence")
    WAITING = "waiting", _("Not confirmed yet")
    REOPENED = "reopened", _("Reopened")
    STAFF = "staff", _("Resolved by staff")
    REQUESTER = "requester", _("Closed by the requester")
    UNANSWERED = "unanswered", _("Closed for lack of an answer")
    OPEN = "open", _("Still open")
    IMPORTED = "imported", _("Imported history")


UNKNOWN, NEVER = -1, 2**31 - 1
MET, MISSED = 1, 2
OUTCOMES, CATEGORIES, CHANNELS = Outcome.values, Ticket.Category.values, Channel.values
OPERATIONS = [name for name, each in CATALOGUE.items() if not each.is_for_revenue]
RESOLVED, REOPENED = "ticket.resolved", "ticket.reopened"
STAFF_CAME = ("ticket.escalated", "ticket.claimed", "incident.linked")
ENDINGS: dict[str, str] = {
    Status.EXECUTED: "run",
    Status.MANUAL: "manual",
    Status.FAILED: "failed",
    Status.UNKNOWN: "failed",
    Status.REJECTED: "rejected",
}


class Facts(NamedTuple):
    number: int
    confidential: int
    sample: int
    category: int  # This and the next two are places in the lists above.
    channel: int
    outcome: int
    created: int  # This and the next are in minutes of the Unix clock.
    finished: int
    first_reply: int  # This and the next are in seconds.
    resolution: int
    sla_first_reply: int
    sla_resolution: int
    rating: int
    article: int
    proposed: int  # From here on, a bit for each of `OPERATIONS`.
    run: int = 0
    simulated: int = 0
    manual: int = 0
    failed: int = 0
    rejected: int = 0


def read(numbers: Collection[int]) -> list[Facts]:
    """Not a merged duplicate, which counts as its survivor, nor one that awaits its privacy check."""
    standing = Ticket.objects.filter(number__in=numbers, queue__isnull=False).exclude(
        closed_as=ClosedAs.MERGED
    )
    columns = ["number", "confidential", "is_sample", "category", "channel", "closed_as", "status"]
    tickets = list(
        standing.values_list("pk", *columns, "created_at", "resolved_at", "rating__score", named=True)
    )
    ids = [ticket.pk for ticket in tickets]
    moves = Event.objects.filter(subject__in=ids, kind__in=[RESOLVED, REOPENED, *STAFF_CAME]).order_by("pk")
    events = _by_ticket(moves.values_list("subject", "kind", "actor"))
    # The ids are ours already. Naming the organisation would let SQLite walk all its rows by another index.
    timed = Clock.across_organisations().filter(ticket__in=ids)
    clocks = _by_ticket(timed.values_list("ticket", "target", "state", "stopped_at", "breached_at"))
    proposed = Proposal.across_organisations().filter(subject_id__in=ids, operation__in=OPERATIONS)
    proposals = _by_ticket(proposed.values_list("subject_id", "operation", "status", "simulated"))
    answers = Message.objects.filter(ticket__in=ids, author=None).exclude(citations=[])
    answered = set(answers.order_by().values_list("ticket", flat=True))
    return [_facts(t, events[t.pk], clocks[t.pk], proposals[t.pk], t.pk in answered) for t in tickets]


def minute(moment: datetime) -> int:
    return min(int(moment.timestamp() // 60), NEVER - 1)


def _by_ticket(rows: Iterable[Any]) -> defaultdict[UUID, list[Any]]:
    grouped = defaultdict(list)
    for ticket, *rest in rows:
        grouped[ticket].append(rest)
    return grouped


def _facts(ticket: Any, events: list[Any], clocks: list[Any], proposals: list[Any], article: bool) -> Facts:
    outcome, is_finished = _outcome(ticket, events), ticket.status in Ticket.FINISHED
    is_resolved = is_finished and outcome != Outcome.IMPORTED and ticket.closed_as != ClosedAs.UNANSWERED
    stops = {target: stopped_at for target, _state, stopped_at, _breached_at in clocks}
    verdicts = {
        target: MISSED if breached_at else MET if state == Clock.State.STOPPED else 0
        for target, state, _stopped_at, breached_at in clocks
    }
    return Facts(
        number=ticket.number,
        confidential=ticket.confidential,
        sample=ticket.is_sample,
        category=CATEGORIES.index(ticket.category),
        channel=CHANNELS.index(ticket.channel),
        outcome=OUTCOMES.index(outcome),
        created=minute(ticket.created_at),
        finished=minute(ticket.resolved_at or ticket.created_at) if is_finished else NEVER,
        first_reply=_seconds(ticket.created_at, stops.get(Target.FIRST_REPLY)),
        resolution=_seconds(ticket.created_at, ticket.resolved_at if is_resolved else None),
        sla_first_reply=verdicts.get(Target.FIRST_REPLY, 0),
        sla_resolution=verdicts.get(Target.RESOLUTION, 0),
        rating=ticket.rating__score or 0,
        article=article,
        **_operations(proposals),
    )


def _outcome(ticket: Any, events: list[Any]) -> Outcome:
    """A resolution is automatic if it is the desk's own, and staff never had the ticket."""
    kinds = [kind for kind, _actor in events]
    by_the_desk = events[:1] == [[RESOLVED, None]]
    if ticket.channel == Channel.IMPORT:
        return Outcome.IMPORTED
    if by_the_desk and REOPENED in kinds:
        return Outcome.REOPENED
    if ticket.status not in Ticket.FINISHED:
        return Outcome.OPEN
    if by_the_desk and set(kinds).isdisjoint(STAFF_CAME):
        closings = {"": Outcome.WAITING, ClosedAs.CONFIRMED: Outcome.CONFIRMED}
        return closings.get(ticket.closed_as, Outcome.ASSUMED)
    if ticket.closed_as == ClosedAs.UNANSWERED:
        return Outcome.UNANSWERED
    staff_had_a_hand = RESOLVED in kinds or "ticket.claimed" in kinds
    return (
        Outcome.REQUESTER
        if ticket.closed_as == ClosedAs.CONFIRMED and not staff_had_a_hand
        else Outcome.STAFF
    )


def _operations(proposals: list[Any]) -> dict[str, int]:
    bits: defaultdict[str, int] = defaultdict(int, proposed=0)
    for operation, status, is_simulated in proposals:
        ending = "simulated" if is_simulated and status == Status.EXECUTED else ENDINGS.get(status)
        for column in filter(None, ["proposed", ending]):
            bits[column] |= 1 << OPERATIONS.index(operation)
    return bits


def _seconds(start: datetime, end: datetime | None) -> int:
    return min(max(int((end - start).total_seconds()), 0), NEVER) if end else UNKNOWN
