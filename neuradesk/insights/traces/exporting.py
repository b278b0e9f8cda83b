"""Trails the log and sends finished runs to a collector. Only the sweep's own thread ever waits for that."""

import random
from datetime import timedelta
from itertools import takewhile
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from neuradesk.audit.following import follow, skip_ahead
from neuradesk.audit.models import Cursor, Head
from neuradesk.core import bursts
from neuradesk.core.models import Event, Organisation
from neuradesk.core.scope import acting_for
from neuradesk.insights.traces.identifiers import link_to
from neuradesk.insights.traces.models import ExportedRun
from neuradesk.insights.traces.values import Trace, traces_of
from neuradesk.llm.models import Call
from neuradesk.llm.values import Outcome
from tickets.models import Run, Step, Ticket

FOLLOWER = "traces"
BATCH = 100
TRIED_FOR = timedelta(days=1)
FIRST_PAUSE, LONGEST_PAUSE = timedelta(seconds=30), timedelta(minutes=30)
LONGEST_CALL = timedelta(minutes=10)  # One that is still unfinished then has lost its worker.


def sweep() -> None:
    if not settings.TRACES.endpoint:
        return
    _start_newcomers()
    follow(FOLLOWER, ("ticket.opened", "run.requested"), _note)
    _note_later_calls()
    due = waiting().filter(due_at__lte=timezone.now()).values("organisation")
    for organisation in Organisation.objects.filter(pk__in=due).order_by("pk"):
        with acting_for(organisation):
            bursts.give_way()
            _send_some()


def waiting() -> QuerySet[ExportedRun]:
    return ExportedRun.across_organisations().filter(due_at__isnull=False)


def _start_newcomers() -> None:
    """Switching export on sends no history."""
    followed = Cursor.across_organisations().filter(follower=FOLLOWER).values("organisation")
    for head in Head.across_organisations().exclude(organisation__in=followed).select_related("organisation"):
        with acting_for(head.organisation):
            skip_ahead(FOLLOWER)


def _note(events: list[Event]) -> None:
    since = timezone.now() - TRIED_FOR
    runs = Run.objects.filter(pk__in=[event.facts.get("run") for event in events], created_at__gte=since)
    ExportedRun.objects.bulk_create([ExportedRun(run=run) for run in runs], ignore_conflicts=True)


def _note_later_calls() -> None:
    """A summary or a draft may come after its run was sent. Calls are not in the log, so look for them."""
    calls = Call.across_organisations().filter(created_at__gte=timezone.now() - LONGEST_CALL)
    # Naming the organisations lets the database use its index on them and the time.
    recent = calls.filter(organisation__in=Organisation.objects.values("pk"))
    unsent = recent.filter(
        organisation=OuterRef("organisation"), run=OuterRef("run"), pk__gt=OuterRef("last_call")
    )
    settled = ExportedRun.across_organisations().filter(run__in=recent.values("run"), due_at=None)
    settled = settled.exclude(sent_at=None)
    if behind := list(settled.filter(Exists(unsent)).values_list("pk", flat=True)[:BATCH]):
        ExportedRun.across_organisations().filter(pk__in=behind).update(due_at=timezone.now())


def _send_some() -> None:
    from neuradesk.insights.traces import spans

    # While any run is live, the ticket has words that were not yet checked for privacy.
    due = ExportedRun.objects.filter(due_at__lte=timezone.now(), run__ticket__live_run=None)
    rows = list(due.select_related("run__ticket__organisation").order_by("due_at", "pk")[:BATCH])
    if not rows:
        return
    runs = [row.run for row in rows]
    traces = traces_of(runs, Step.objects.filter(run__in=runs))
    ordinary = _ordinary(runs)  # Read last, so that nothing above is newer than this check.
    batch, sending, barred = [], [], []
    for row, trace in zip(rows, traces, strict=True):
        if trace.run.ticket_id not in ordinary:
            barred.append(row.pk)
            continue
        calls = _finished_after(row.last_call, trace)
        batch += [
            *([] if row.sent_at else spans.of_run(trace)),
            *(spans.of_call(trace, call) for call in calls),
        ]
        sending.append((row, trace, calls[-1].pk if calls else row.last_call))
    was_taken = not batch or spans.send(batch)
    with transaction.atomic():
        ExportedRun.objects.filter(pk__in=barred).delete()
        for row, trace, last_call in sending:
            if was_taken:
                _mark_sent(row, trace, last_call)
            else:
                _put_off(row)


def _ordinary(runs: list[Run]) -> set[UUID]:
    tickets = Ticket.fit_to_send_out()
    return set(tickets.filter(pk__in=[run.ticket_id for run in runs]).values_list("pk", flat=True))


def _finished_after(last_call: int, trace: Trace) -> list[Call]:
    lost_before = timezone.now() - LONGEST_CALL
    unsent = (call for call in trace.calls if call.pk > last_call)
    return list(
        takewhile(lambda call: call.outcome != Outcome.STARTED or call.created_at < lost_before, unsent)
    )


def _mark_sent(row: ExportedRun, trace: Trace, last_call: int) -> None:
    now, more_to_come = timezone.now(), any(call.pk > last_call for call in trace.calls)
    ExportedRun.objects.filter(pk=row.pk).update(
        due_at=now if more_to_come else None,
        failures=0,
        last_call=last_call,
        sent_at=row.sent_at or now,
        url=row.url or link_to(row.run),
    )


def _put_off(row: ExportedRun) -> None:
    """The pauses differ, so a run that the collector will never take parts from the rest of its batch."""
    now = timezone.now()
    pause = min(FIRST_PAUSE * 2 ** min(row.failures, 10), LONGEST_PAUSE) * random.uniform(0.5, 1)
    due_at = now + pause if row.run.created_at > now - TRIED_FOR else None
    ExportedRun.objects.filter(pk=row.pk).update(due_at=due_at, failures=row.failures + 1)
