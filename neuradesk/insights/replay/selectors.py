"""A replay's figures, counted afresh for each reader, so a ticket that has become a case is in none."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, F, Min, Q, QuerySet

from agents.autonomy.models import Intention
from neuradesk.core.models import Member, Queue
from neuradesk.insights.replay.models import Replayed
from tickets import quoting
from tickets.models import Message, Ticket

Act = Intention.Act

MOST_REASONS = 8
WITH_KNOWN_QUEUE = Q(act=Act.HAND_OVER, ticket__confirmed_queue__isnull=False)
SAME_QUEUE = Q(queue=F("ticket__confirmed_queue__slug"))
QUEUES = {"same": WITH_KNOWN_QUEUE & SAME_QUEUE, "other": WITH_KNOWN_QUEUE & ~SAME_QUEUE}


@dataclass(frozen=True)
class Comparison:
    replayed: Replayed
    text: str
    citations: list[Any]
    queue: str
    real_reply: str


def shown_to(reader: Member) -> QuerySet[Replayed]:
    return Replayed.objects.filter(ticket__in=Ticket.ordinary_worked_by(reader))


def acts_by_category(rows: QuerySet[Replayed]) -> dict[str, Counter[str]]:
    found: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for category, act, count in rows.values_list("category", "act").annotate(count=Count("pk")):
        found[category][act] = count
    return {category: found[category] for category in Ticket.Category.values if category in found}


def reasons(rows: QuerySet[Replayed]) -> list[Any]:
    """Why it handed over, the commonest first. `like` is one row that has the reason."""
    counted = rows.filter(act=Act.HAND_OVER).values("text").annotate(count=Count("pk"), like=Min("pk"))
    return list(counted.order_by("-count", "like")[:MOST_REASONS])


def queues(rows: QuerySet[Replayed]) -> dict[str, int]:
    return {name: rows.filter(condition).count() for name, condition in QUEUES.items()}


def compared(rows: Iterable[Replayed], reader: Member) -> list[Comparison]:
    """Each beside the last reply that it really got or, failing that, the last note."""
    rows = list(rows)
    replies = Message.objects.filter(ticket__in=[row.ticket_id for row in rows], for_hr=False, held=False)
    # Whoever has no sign-in here writes as one stand-in, so an imported reply of theirs may be anybody's.
    by_others = replies.exclude(author=F("ticket__requester"), author__is_active=True)
    last = {message.ticket_id: message for message in by_others.order_by("-internal", "created_at", "pk")}
    names = dict(Queue.objects.values_list("slug", "name"))

    def compare(row: Replayed) -> Comparison:
        reply = last.get(row.ticket_id)
        real = quoting.quoted(reply.text, reply.citations, row.ticket, reader)[0] if reply else ""
        text, citations = quoting.quoted(row.text, row.citations, row.ticket, reader)
        return Comparison(row, text, citations, names.get(row.queue, row.queue), real)

    return list(map(compare, rows))
