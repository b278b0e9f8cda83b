"""How long the pipeline review keeps deals. A run's counts, which name none, stay."""

from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from neuradesk.approvals.models import Proposal
from neuradesk.core.scope import current_organisation
from neuradesk.revenue.models import Chunk, Finding, Run, StoredSnapshot
from neuradesk.revenue.reviewing.comparing import monthly, sound
from neuradesk.revenue.storing import batches

LATEST_KEPT = 30
UNUSED_KEPT = timedelta(hours=1)  # A snapshot is stored just before its run starts.


def thin() -> None:
    """After each run. What stays: the latest runs, each pipeline's last, and one a month for a year."""
    last = {run.pipeline: run for run in sound().reverse()}
    kept = [*Run.objects.order_by("-created_at", "-pk")[:LATEST_KEPT], *last.values()]
    kept += monthly(sound(), current_organisation().today())
    in_use = {key for run in kept for key in (run.pk, run.old_id, run.new_id) if key}
    earlier = Q(created_at__lt=timezone.now() - UNUSED_KEPT)
    _empty({*_holders(earlier)} - in_use)


def delete_made_before(moment: datetime) -> None:
    """For a retention rule. A finding that is still tracked stays, as an open ticket does."""
    running = Run.objects.filter(state=Run.State.RUNNING).values_list("pk", "old", "new")
    _empty({*_holders(Q(created_at__lt=moment))} - {key for keys in running for key in keys})
    ended = Finding.objects.filter(resolved_in__created_at__lt=moment)
    for keys in batches(list(ended.exclude(proposal__status__in=Proposal.OPEN).values_list("pk")), 400):
        _delete([key for (key,) in keys])


def _holders(which: Q) -> list[UUID]:
    return [
        pk
        for table in (Run, StoredSnapshot)
        for pk in table.objects.filter(which).values_list("pk", flat=True)
    ]


def _empty(holders: set[UUID]) -> None:
    for holder in holders & set(Chunk.objects.values_list("holder", flat=True).distinct()):
        StoredSnapshot.objects.filter(pk=holder).update(first_corrupt=[], notes=[])
        Chunk.objects.filter(holder=holder).delete()


@transaction.atomic
def _delete(findings: list[UUID]) -> None:
    Finding.objects.filter(pk__in=findings).delete()
    proposals = Proposal.objects.filter(subject_id__in=findings)
    proposals.update(follows=None)
    proposals.delete()
