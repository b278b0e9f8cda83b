"""Writes the history in bulk, in the order in which it happened. It sets off no mail and no action."""

from collections.abc import Iterable
from datetime import datetime
from operator import attrgetter

from django.db import transaction
from django.utils import timezone

from neuradesk.approvals.models import Approval, Approver, Proposal
from neuradesk.audit import following, sealing
from neuradesk.core import calendars, events
from neuradesk.core.models import Event, Organisation
from neuradesk.core.scope import current_organisation
from neuradesk.core.tenancy import Row, TenantModel
from neuradesk.demo.history import recent, topics
from neuradesk.demo.history.cast import Cast
from neuradesk.demo.history.stories import Story
from neuradesk.sla import history, reckoning
from neuradesk.sla.models import Clock, Policy
from tickets.models import Feedback, Message, Rating, Ticket
from tickets.queueing.models import Tag

FOLLOWERS = ("sla", "notifications")  # The others skip the past when they are switched on.
by_time = attrgetter("created_at")


@transaction.atomic
def add_history() -> None:
    now = timezone.now()
    stories = _told(Cast(recent.members_by_mailbox(), topics.load().colleagues), now)
    _store(stories, now)
    Organisation.objects.filter(pk=current_organisation().pk).update(last_ticket_number=len(stories))
    sealing.seal()
    for follower in FOLLOWERS:
        following.skip_ahead(follower)
    events.record("solutions.stale")
    recent.add_recent()


def _told(cast: Cast, now: datetime) -> list[Story]:
    """Only those that have ended by now."""
    calendar, stories = calendars.current(), list[Story]()
    for arrival in topics.arrivals(current_organisation().today(), calendar.zone):
        story = Story(arrival, cast, calendar, number=len(stories) + 1)
        if arrival.is_imported:
            story.tell_as_imported()
        else:
            story.tell(until=now)
        if story.now < now:
            stories.append(story)
    return stories


def _store(stories: list[Story], now: datetime) -> None:
    rest = [row for story in stories for row in story.rest]
    _create_dated(Proposal, rest, "created_at")
    Ticket.objects.bulk_create(story.ticket for story in stories)
    Message.objects.bulk_create(sorted((row for story in stories for row in story.messages), key=by_time))
    for model in (Approver, Feedback, Tag):
        _create(model, rest)
    _create_dated(Approval, rest, "created_at")
    _create_dated(Rating, rest, "rated_at")
    policies = {policy.priority: policy for policy in Policy.objects.all()}
    Clock.objects.bulk_create(
        clock for story in stories if story.events for clock in _clocks(story, policies, now)
    )
    log = sorted((event for story in stories for event in story.events), key=by_time)
    for event in log:
        if "message" in event.facts:
            event.facts["message"] = event.facts["message"].pk
    Event.objects.bulk_create(log)


def _clocks(story: Story, policies: dict[str, Policy], now: datetime) -> list[Clock]:
    ticket, replies = story.ticket, [each.created_at for each in story.messages if each.author]
    past = history.told_by(ticket, story.events, replies)
    clocks = reckoning.reckon(ticket, past, policies[ticket.priority], {}, now)
    for clock in clocks:
        if clock.due_at:  # A stopped clock has one only if it ran out.
            story.now = clock.breached_at = clock.due_at
            story.record("sla.breached", target=clock.target, member=ticket.assignee_id)
    return clocks


def _create(model: type[TenantModel], among: Iterable[object]) -> None:
    model.objects.bulk_create(row for row in among if isinstance(row, model))


def _create_dated(model: type[Row], among: Iterable[object], field: str) -> None:
    """For a field that Django sets to the present."""
    rows = [row for row in among if isinstance(row, model)]
    moments = [getattr(row, field) for row in rows]
    for row, moment in zip(model.objects.bulk_create(rows), moments, strict=True):
        setattr(row, field, moment)
    model.objects.bulk_update(rows, [field])
