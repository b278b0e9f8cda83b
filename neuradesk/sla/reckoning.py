"""Works out a ticket's clocks from its history and its policy. It writes nothing."""

from datetime import datetime, timedelta

from neuradesk.core.business_time import Calendar
from neuradesk.core.prepared import Prepared
from neuradesk.sla import policies
from neuradesk.sla.history import History, Span, history_of, until
from neuradesk.sla.models import Clock, Policy, Target
from tickets.models import Ticket

State = Clock.State

_stored = Prepared(lambda ticket: Clock.objects.filter(ticket=ticket))


def clocks_of(ticket: Ticket, now: datetime) -> list[Clock]:
    """As they stand. `breached_at`, `is_warned` and `alarm_at` are as stored, for `keeping` to move on."""
    if (history := history_of(ticket)) is None:
        return []
    stored = {clock.target: clock for clock in _stored(ticket.pk)}
    return reckon(ticket, history, policies.policy_of(ticket), stored, now)


def reckon(
    ticket: Ticket, history: History, policy: Policy | None, stored: dict[str, Clock], now: datetime
) -> list[Clock]:
    resolved_at = None if ticket.merged_into_id else ticket.resolved_at  # A merge resolves nothing.
    clocks = []
    for target, stop in {Target.FIRST_REPLY: history.answered_at, Target.RESOLUTION: resolved_at}.items():
        clock, allowed = stored.get(target), policy and getattr(policy, target)
        if clock and _is_final(clock, ticket):
            pass
        elif policy and allowed and (stop or not ticket.resolved_at):
            clock = clock or Clock(ticket=ticket, target=target)
            clock.policy, clock.allowed, clock.stopped_at = policy, allowed, stop
            _measure(clock, policies.calendar_of(policy), until(history.spans, stop), now)
        elif clock:
            clock.state, clock.due_at, clock.stopped_at = State.DROPPED, None, None
        clocks += [clock] if clock else []
    return clocks


def _is_final(clock: Clock, ticket: Ticket) -> bool:
    """A result stands, whatever becomes of the policy. Only reopening undoes a resolution."""
    stands = clock.target == Target.FIRST_REPLY or clock.stopped_at == ticket.resolved_at
    return clock.state == State.STOPPED and stands


def _measure(clock: Clock, calendar: Calendar, spans: list[Span], now: datetime) -> None:
    is_running = bool(spans) and spans[-1][1] is None
    clock.state = State.STOPPED if clock.stopped_at else State.RUNNING if is_running else State.PAUSED
    clock.taken = sum((calendar.between(start, end or now) for start, end in spans), timedelta())
    clock.due_at = _when(calendar, spans, clock.allowed)
    lead = _lead(clock.policy, clock.allowed)
    clock.warn_at = _when(calendar, spans, clock.allowed - lead) if lead else None


def _lead(policy: Policy, allowed: timedelta) -> timedelta:
    return min(policy.warning or timedelta(), allowed / 2)


def _when(calendar: Calendar, spans: list[Span], amount: timedelta) -> datetime | None:
    """When that much time is used up. None if the clock is held before then."""
    for start, end in spans:
        moment = calendar.after(start, amount)
        if end is None or moment < end:
            return moment
        amount -= calendar.between(start, end)
    return None
