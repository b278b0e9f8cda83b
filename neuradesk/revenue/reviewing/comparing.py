"""Places a snapshot among the earlier ones. It goes by finished runs only, so a resumed run decides alike."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from uuid import UUID

from django.db.models import Max, QuerySet

from neuradesk.revenue import storing
from neuradesk.revenue.models import Chunk, Run, StoredSnapshot
from neuradesk.revenue.packing import unpack_deal
from neuradesk.revenue.rules.memory import Memory
from neuradesk.revenue.rules.playbook import Playbook
from neuradesk.revenue.snapshots.matching import are_related
from neuradesk.revenue.snapshots.values import Deal, Snapshot

MOST_PIPELINES = 5  # That a snapshot is tried against.
FEWEST_BACKWARDS = 3  # Deals whose last activity went back, before a snapshot counts as older.
MOST_FOR_ODDS = 500_000  # Deals of earlier snapshots.


@dataclass(frozen=True)
class Comparison:
    old: Snapshot  # Empty if there is nothing to compare with.
    new: Snapshot
    history: dict[str, Memory]


def sound() -> QuerySet[Run]:
    """Those that showed a pipeline whole and as it stood, latest first."""
    done = Run.objects.filter(state=Run.State.DONE).exclude(doubt__in=[Run.Doubt.PARTIAL, Run.Doubt.LATE])
    return done.select_related("new").order_by("-created_at", "-pk")


def monthly(runs: QuerySet[Run], today: date) -> list[Run]:
    """The first of each month of the last year, latest first."""
    recent = runs.filter(as_of__range=(today - timedelta(365), today))
    return list({run.as_of.replace(day=1): run for run in recent}.values())


def last_seen(playbook: Playbook) -> Iterator[Snapshot]:
    """Each of the latest pipelines as it stood. One is loaded only when it is asked for."""
    return (_with_unread(storing.load(run.snapshot, playbook), run) for run in _anchors())


def compare(run: Run) -> Comparison:
    """Sets the run's `pipeline`, `old`, `follows` and `doubt`, without saving them."""
    loaded: dict[UUID, Snapshot] = {}

    def load(stored: StoredSnapshot) -> Snapshot:
        if stored.pk not in loaded:
            loaded[stored.pk] = storing.load(stored, run.revision.playbook)
        return loaded[stored.pk]

    def continues(earlier: Run) -> bool:
        known = _with_unread(load(earlier.snapshot), earlier).deals
        return any(are_related(known, each.deals) for each in given)

    new, anchors = load(run.snapshot), _anchors()
    given = [new, load(run.old)] if run.old else [new]
    anchor = next(filter(continues, anchors), None)
    run.pipeline = anchor.pipeline if anchor else run.pk
    base = sound().filter(pipeline=run.pipeline).first()
    if base and run.old is None:
        run.old = base.new
    if (
        base
        and not (run.is_trusted or run.snapshot.is_from_crm)
        and _is_late(run, base, load(base.snapshot), new)
    ):
        run.doubt = Run.Doubt.LATE
    elif anchors and not (anchor or run.is_trusted):
        run.doubt = Run.Doubt.UNRELATED

    old = load(run.old) if run.old else Snapshot("", [])
    if not (follows := _to_follow(run, base)):
        return Comparison(old, new, {})
    run.follows = follows
    memory = storing.get(follows.pk, Chunk.Kind.MEMORY)
    history = {deal_id: Memory.from_json(rest) for deal_id, *rest in memory}
    if run.old and follows.snapshot.digest == run.old.digest:
        # So that what happened behind a corrupt row shows as soon as the row can be read.
        return Comparison(_with_unread(old, follows), new, history)
    same = _unmoved(load(follows.snapshot), old)
    return Comparison(old, new, {deal_id: each for deal_id, each in history.items() if deal_id in same})


def timeline(run: Run, comparison: Comparison) -> list[tuple[date, list[Deal]]]:
    """The snapshots to learn win probabilities from, with their days, oldest first."""
    days, room = [(run.as_of, comparison.new.deals)], MOST_FOR_ODDS
    if (
        old := comparison.old.deals
    ):  # A file does not say when it was made, but its latest activity hints at it.
        active = max((deal.last_activity_date or date.min for deal in old), default=date.min)
        days.append((run.as_of if active == date.min else min(active, run.as_of), old))
    for earlier in monthly(sound().filter(pipeline=run.pipeline), run.as_of):
        if earlier.as_of < days[-1][0] and (room := room - earlier.snapshot.deals) >= 0:
            days.append((earlier.as_of, storing.load(earlier.snapshot, run.revision.playbook).deals))
    return days[::-1]


def _anchors() -> list[Run]:
    """For each of the latest pipelines, the run that shows it best."""
    placed = Run.objects.filter(pipeline__isnull=False).exclude(state=Run.State.RUNNING)
    latest = placed.values("pipeline").annotate(at=Max("created_at")).order_by("-at", "pipeline")
    return [
        sound().filter(pipeline=pipeline).first() or placed.filter(pipeline=pipeline).latest("created_at")
        for pipeline in latest.values_list("pipeline", flat=True)[:MOST_PIPELINES]
    ]


def _with_unread(snapshot: Snapshot, run: Run) -> Snapshot:
    """The run's snapshot, with the last sound row of each deal whose row was corrupt."""
    unread = map(unpack_deal, storing.get(run.pk, Chunk.Kind.UNREAD))
    return replace(snapshot, deals=[*snapshot.deals, *unread])


def _unmoved(last: Snapshot, old: Snapshot) -> set[str]:
    """A pair may start from a file that no run saw. Only a deal that is as it was left keeps its past."""
    one, other = (
        {(deal.deal_id, deal.account, deal.stage, deal.close_date) for deal in each.deals}
        for each in (last, old)
    )
    return {deal_id for deal_id, *_ in one & other}


def _is_late(run: Run, base: Run, current: Snapshot, new: Snapshot) -> bool:
    if run.as_of < base.as_of:
        return True
    assert run.old is not None
    pair = {"old__digest": run.old.digest, "new__digest": run.snapshot.digest}
    if base.snapshot.digest not in pair.values() and sound().filter(**pair).exists():
        return True
    active = {deal.deal_id: deal.last_activity_date for deal in current.deals}
    moves = [
        deal.last_activity_date < was
        for deal in new.deals
        if (was := active.get(deal.deal_id)) and deal.last_activity_date not in (None, was)
        if deal.last_activity_date
    ]
    return sum(moves) >= FEWEST_BACKWARDS and 2 * sum(moves) > len(moves)


def _to_follow(run: Run, base: Run | None) -> Run | None:
    """Whose memory is that of the old snapshot. So a pair raises the same however often it is reviewed."""
    if run.old is None:
        return None
    done = Run.objects.filter(state=Run.State.DONE, pipeline=run.pipeline).order_by("-created_at", "-pk")
    if led_to_it := done.filter(new__digest=run.old.digest, as_of__lte=run.as_of).first():
        return led_to_it
    sibling = done.filter(old__digest=run.old.digest).first()
    found = sibling.follows if sibling else base
    return found if found and found.as_of <= run.as_of else None
