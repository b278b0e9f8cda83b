"""Deletes tickets, with their files and everything that was made from them."""

from typing import Any
from uuid import UUID

from django.db import models, transaction
from django.db.models import Q, QuerySet

from agents.routing import learning
from agents.routing.models import Embedding, Router
from knowledge import articles
from knowledge.index import storing
from knowledge.models import Lesson
from neuradesk.approvals.models import Proposal
from neuradesk.audit.selectors import ERASED
from neuradesk.core import events
from neuradesk.core.caches import bump
from neuradesk.core.models import Event
from neuradesk.discovery.studies.withdrawing import withdraw
from neuradesk.llm.models import Call
from neuradesk.records import tables
from neuradesk.records.models import Export, Exported, Hold
from tickets.articles import drafts_from
from tickets.models import HiddenFrom, Ticket

BATCH = 200
Status = Proposal.Status


def unsettled() -> QuerySet[Proposal]:
    """Confirmed changes that are yet to happen or to be checked. The end of temporary access is one."""
    with_staff = Q(status__in=[Status.MANUAL, Status.UNKNOWN]) | Q(
        status=Status.FAILED, link=Proposal.Link.EXPIRY
    )
    unfinished = Ticket.objects.exclude(status__in=Ticket.FINISHED).values("pk")
    return Proposal.objects.filter(
        Q(status__in=[Status.SCHEDULED, *Proposal.UNDER_WAY]) | (with_staff & Q(subject_id__in=unfinished))
    )


def not_held(tickets: QuerySet[Ticket]) -> QuerySet[Ticket]:
    return tickets.exclude(pk__in=Hold.objects.values("ticket"))


def erasable(tickets: QuerySet[Ticket]) -> QuerySet[Ticket]:
    """A merged duplicate goes with the ticket that it became part of."""
    return not_held(tickets).filter(merged_into=None).exclude(pk__in=unsettled().values("subject_id"))


def erase(tickets: QuerySet[Ticket]) -> int:
    """Those that are `erasable`. Returns how many."""
    count = 0
    while ids := list(erasable(tickets).values_list("pk", flat=True)[:BATCH]):
        with transaction.atomic():
            list(Ticket.objects.select_for_update().filter(pk__in=ids).order_by("pk").values("pk"))
            # One may have been held or reopened before the lock was had.
            ids = list(erasable(tickets).filter(pk__in=ids).values_list("pk", flat=True))
            _erase(_with_duplicates(ids))
        count += len(ids)
    return count


def forget_routing() -> None:
    """A model cannot unlearn an example, so it goes, and another is trained from what is left."""
    blank: dict[str, Any] = {
        "weights": b"",
        "twin": b"",
        "figures": {},
        "trained_at": None,
        "tried_on": "",
        "rests_until": None,
    }
    if Router.objects.exclude(trained_at=None).update(**blank):
        bump("routing_version")
        learning.request_training()


def _with_duplicates(ids: list[UUID]) -> list[UUID]:
    merged = list(Ticket.objects.filter(merged_into__in=ids).values_list("pk", flat=True))
    return ids + _with_duplicates(merged) if merged else ids


def _erase(ids: list[UUID]) -> None:
    tickets = Ticket.objects.filter(pk__in=ids)
    _note_in_the_log(tickets)
    taught = tickets.filter(confidential=False, confirmed_queue__isnull=False)
    if taught.exists() or Embedding.objects.filter(ticket__in=ids).exists():
        forget_routing()
    if Lesson.objects.filter(subject__in=ids).exists():
        storing.announce()
    withdraw(ids)
    for draft in drafts_from(tickets):
        articles.delete(draft)
    Export.objects.filter(pk__in=Exported.objects.filter(ticket__in=ids).values("export")).delete()
    # A call holds no text, and counts against a budget.
    Call.objects.filter(subject__in=ids).update(subject=None, run=None, is_of_erased=True)
    delete(tickets)
    for table in tables.tables():  # What names its ticket without a key.
        for tie in () if table is Event else tables.ties(table):
            if tie.rpartition("__")[2] in tables.SUBJECTS:
                delete(table.objects.filter(**{f"{tie}__in": ids}))


def _note_in_the_log(tickets: QuerySet[Ticket]) -> None:
    """This decides who reads a ticket's entries from now on: see `audit.selectors.shown_to`."""
    logged = tickets.filter(pk__in=Event.objects.filter(subject__in=tickets.values("pk")).values("subject"))
    hidden = set(HiddenFrom.objects.filter(ticket__in=tickets).values_list("ticket", flat=True))
    for pk, number, confidential in logged.values_list("pk", "number", "confidential"):
        events.record(ERASED, pk, number=number, ordinary=not confidential and pk not in hidden)


def delete(rows: QuerySet[Any]) -> None:
    _unprotect(rows)
    rows.delete()


def _unprotect(rows: QuerySet[Any]) -> None:
    """What would stop the deletion lets go if it can, and otherwise goes too."""
    for key in tables.keys_into(rows.model):
        related = key.model._base_manager.filter(**{f"{key.name}__in": rows})
        if key.remote_field.on_delete is not models.PROTECT:
            if key.remote_field.on_delete is models.CASCADE and key.model is not rows.model:
                _unprotect(related)
        elif key.null:
            related.update(**{key.name: None})
        else:
            delete(related)
