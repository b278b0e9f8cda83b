"""Brings the stored findings into line with a screening: in short transactions, and safe to repeat."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import NamedTuple
from uuid import UUID, uuid5

from django.db import transaction
from django.db.models import Q, QuerySet

from neuradesk.approvals.models import Proposal
from neuradesk.revenue.models import Finding, Run
from neuradesk.revenue.odds.stakes import Stake
from neuradesk.revenue.reviewing.resolving import Resolver, topic
from neuradesk.revenue.rules import findings
from neuradesk.revenue.rules.values import Action, Code
from neuradesk.revenue.storing import batches

Resolution = Finding.Resolution
State = Finding.State

BATCH = 400
HELD = "held"
UNDECIDED = (State.OPEN, State.CLEARED)
REFRESHED = ["facts", "account", "owner", "risk", "action", "probability", "at_risk", "is_estimate"]


class Raised(NamedTuple):
    """One thing that a run's rules found, and what had become of it when the run ended."""

    deal_id: str
    code: str
    field: str
    state: str  # A `Finding.State`, or `HELD`.
    is_new: bool
    account: str
    risk: str
    at_risk: float
    sentence: str


def of_pipeline(run: Run) -> QuerySet[Finding]:
    return Finding.objects.filter(first_run__pipeline=run.pipeline)


def track(
    run: Run, found: Sequence[findings.Finding], stakes: Sequence[Stake], resolver: Resolver
) -> list[Raised]:
    still_rejected = Q(state=State.REJECTED) & ~Q(resolution=Resolution.FIXED)
    rows = list(of_pipeline(run).filter(Q(resolution="") | still_rejected).order_by("-resolution"))
    known = {row.fingerprint: row for row in rows}
    waiting = {topic(row) for row in rows if row.is_waiting}
    raised, added, refreshed, reopened = [], [], [], []
    for each, stake in zip(found, stakes, strict=True):
        row = known.pop(each.fingerprint, None)
        if _is_held(run, each):
            pass
        elif row is None:
            added.append(row := _row(run, each, stake))
            # What takes the place of a finding that nobody has seen must be seen.
            row.state = State.CLEARED if each.clears_itself and topic(each) not in waiting else State.OPEN
        elif row.status in UNDECIDED:
            refreshed.append((row, _row(run, _continued(row.found, each, run.as_of), stake)))
            if row.state == State.CLEARED and not each.clears_itself:
                row.state = State.OPEN
                reopened.append(row.pk)
        state, is_new = (row.state, row.first_run_id == run.pk) if row else (HELD, False)
        shown = (each.deal.account, each.risk, float(stake.at_risk), each.sentence)
        raised.append(Raised(each.deal_id, each.code, each.field, state, is_new, *shown))
    if run.doubt == Run.Doubt.LATE:
        return raised

    ended = defaultdict[Resolution, list[UUID]](list)
    for row in known.values():
        if row.resolution:
            continue
        if resolution := resolver(row):
            ended[resolution].append(row.pk)
        elif row.is_waiting and row.deal_id in resolver.deals and row.deal_id not in resolver.unjudged:
            deal = resolver.deals[row.deal_id]  # It may have a new owner to nudge.
            refreshed.append((row, _row(run, replace(row.found, deal=deal), None, like=row)))
    if run.is_trusted:
        others = Finding.objects.filter(resolution="").exclude(first_run__pipeline=run.pipeline)
        ended[Resolution.GONE] += others.values_list("pk", flat=True)

    for batch in batches(added, BATCH):
        Finding.objects.bulk_create(batch, ignore_conflicts=True)
    for pairs in batches(refreshed, BATCH):
        _refresh(run, pairs)
    for keys in batches(reopened, BATCH):
        Finding.objects.filter(pk__in=keys, state=State.CLEARED).update(state=State.OPEN)
    for resolution, every in ended.items():
        for keys in batches(every, BATCH):
            _resolve(run, keys, resolution)
    return raised


def _is_held(run: Run, found: findings.Finding) -> bool:
    return run.doubt == Run.Doubt.LATE or (
        run.doubt == Run.Doubt.PARTIAL and found.code is Code.DEAL_VANISHED
    )


def _row(run: Run, found: findings.Finding, stake: Stake | None, like: Finding | None = None) -> Finding:
    weight = stake or like
    assert weight is not None
    return Finding(
        id=uuid5(run.pk, fingerprint := found.fingerprint),
        fingerprint=fingerprint,
        deal_id=found.deal_id,
        account=found.deal.account,
        owner=found.deal.owner,
        code=found.code,
        field=found.field,
        risk=found.risk,
        action=found.action,
        facts=Finding.facts_of(found),
        probability=weight.probability,
        at_risk=float(weight.at_risk),
        is_estimate=weight.is_estimate,
        first_run=run,
        last_run=run,
    )


def _continued(first: findings.Finding, again: findings.Finding, today: date) -> findings.Finding:
    """Only the snapshot before the first knew what the field held, and so what to put back."""
    again = replace(again, before=first.before)
    has_lapsed = isinstance(first.value, date) and first.value < today
    if first.action is Action.UPDATE and again.action is Action.NUDGE and not has_lapsed:
        return replace(again, action=first.action, value=first.value)
    return again


def _refresh(run: Run, pairs: list[tuple[Finding, Finding]]) -> None:
    changed = []
    for row, fresh in pairs:
        if any(getattr(row, name) != getattr(fresh, name) for name in REFRESHED):
            fresh.pk = row.pk
            fresh.explanation = row.explanation if row.facts["deal"] == fresh.facts["deal"] else ""
            changed.append(fresh)
    with transaction.atomic():
        # Someone may have decided one meanwhile, on the facts as they were.
        undecided = Finding.objects.filter(pk__in=[row.pk for row, _ in pairs], decided_at=None)
        keys = set(undecided.select_for_update(no_key=True).values_list("pk", flat=True))
        undecided.update(last_run=run)
        Finding.objects.bulk_create(
            [fresh for fresh in changed if fresh.pk in keys],
            update_conflicts=True,
            unique_fields=["id"],
            update_fields=[*REFRESHED, "explanation"],
        )


def _resolve(run: Run, keys: list[UUID], resolution: Resolution) -> None:
    rows = Finding.objects.filter(pk__in=keys)
    if resolution == Resolution.SETTLED:  # What was approved may yet fail, and come back.
        rows = rows.exclude(state=State.OPEN).exclude(proposal__status__in=Proposal.OPEN)
    rows.update(resolution=resolution, resolved_in=run)
