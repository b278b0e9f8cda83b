"""Takes a ticket out of every blueprint that read it: its words, and its share of each figure."""

from collections.abc import Iterable
from uuid import UUID

from neuradesk.core.models import Event
from neuradesk.discovery.studies import running
from neuradesk.discovery.studies.models import Studied


def withdraw(tickets: Iterable[UUID | None]) -> None:
    """Call it in the transaction that erases them or makes them confidential."""
    noted = Studied.objects.filter(ticket__in=tickets)
    for study in list(noted.order_by("study").values_list("study", flat=True).distinct()):
        running.start_over(study)
        noted.filter(study=study).delete()


def follow_privacy(event: Event) -> None:
    withdraw([event.subject])
