"""When a ticket's clocks ran, read from its events. So it is exact however late it is asked."""

from dataclasses import dataclass
from datetime import datetime

from neuradesk.core.models import Event, Member
from neuradesk.core.prepared import Prepared
from tickets.models import Message, Ticket

Status = Ticket.Status
Span = tuple[datetime, datetime | None]  # With no end while it lasts.

STAFF = (Member.Role.STAFF, Member.Role.ADMIN)
PAUSES = (Status.NEEDS_INFO, Status.AWAITING_CONFIRMATION, *Ticket.FINISHED)
ANSWERS = ("ticket.resolved", "incident.linked")  # Staff wrote the outage's notice.
END_A_SCHEDULE = ("ticket.confirmed", "ticket.escalated", "ticket.proposed", "ticket.resolved")

_events = Prepared(
    lambda ticket: Event.objects.filter(subject=ticket).only("kind", "facts", "actor", "created_at")
)
_staff_replies = Prepared(
    lambda ticket, requester: (
        Message.objects.filter(ticket=ticket, internal=False, author__role__in=STAFF)
        .exclude(author=requester)
        .only("created_at")
    )
)


@dataclass(frozen=True)
class History:
    spans: list[Span]  # In which the requester waited for the desk.
    answered_at: datetime | None


def history_of(ticket: Ticket) -> History | None:
    """None for imported history, which was never opened here."""
    events = sorted(_events(ticket.pk), key=lambda event: event.pk)
    if not any(event.kind == "ticket.opened" for event in events):
        return None
    said_here = {event.facts.get("message") for event in events}  # A merge brings in another's replies.
    replies = _staff_replies(ticket.pk, ticket.requester_id)
    return told_by(ticket, events, [reply.created_at for reply in replies if reply.pk in said_here])


def told_by(ticket: Ticket, events: list[Event], staff_replies: list[datetime]) -> History:
    answers = staff_replies + [event.created_at for event in events if event.kind in ANSWERS]
    spans = until(_spans(ticket, events), ticket.resolved_at)
    return History(spans, min(answers, default=None))


def until(spans: list[Span], stop: datetime | None) -> list[Span]:
    if stop is None:
        return spans
    return [(start, min(end or stop, stop)) for start, end in spans if start < stop]


def _spans(ticket: Ticket, events: list[Event]) -> list[Span]:
    spans: list[Span] = []
    since: datetime | None = ticket.created_at
    status: str = Status.PENDING
    is_scheduled = False
    for event in events:
        is_answer = event.kind.startswith("message.") and event.actor_id == ticket.requester_id
        if event.kind.startswith("ticket."):
            status = event.facts.get("status", status)
        elif status == Status.NEEDS_INFO and (is_answer or event.kind == "run.requested"):
            status = Status.PENDING
        is_scheduled = event.kind == "ticket.scheduled" or (is_scheduled and event.kind not in END_A_SCHEDULE)
        if not (is_scheduled or status in PAUSES):
            since = since or event.created_at
        elif since:
            spans.append((since, event.created_at))
            since = None
    return [*spans, (since, None)] if since else spans
