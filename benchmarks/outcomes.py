"""Gives the tickets of `history` what a desk's own would have: categories, closings, clocks and ratings.

It runs in the desk's shell.
"""

from collections import defaultdict
from datetime import timedelta
from itertools import islice
from random import Random
from typing import Any

from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.utils import timezone

from neuradesk.approvals.models import Proposal
from neuradesk.core.models import Event, Organisation, Queue
from neuradesk.core.scope import acting_for
from neuradesk.sla.models import Clock, Policy
from tickets.models import Message, Rating, Ticket

CATEGORIES = {"question": 35, "password_reset": 18, "access_request": 16, "incident_report": 10}
CATEGORIES |= {"software_install": 8, "leave_approval": 5, "access_revoke": 2, "unknown": 4, "hr_case": 2}
OPERATIONS = {"password_reset": "reset-password", "access_request": "provision-access"}
OPERATIONS |= {"incident_report": "create-incident", "leave_approval": "approve-leave"}
OPERATIONS |= {"access_revoke": "revoke-access"}
CHANNELS = {"portal": 45, "slack": 28, "mail": 22, "api": 4, "mcp": 1}
ENDINGS = {"confirmed": 22, "assumed": 16, "reopened": 4, "staff": 55, "unanswered": 3}
SCORES = {5: 55, 4: 25, 3: 10, 2: 5, 1: 5}
CHANGED = ["category", "channel", "confidential", "queue", "closed_as", "resolved_at"]

random = Random(0)


def fill() -> None:
    with acting_for(Organisation.objects.get(slug="acme")):
        policies = {policy.priority: policy for policy in Policy.objects.all()}
        hr = Queue.named(Queue.HR)
        tickets = iter(Ticket.objects.filter(requester__name__startswith="Person ").order_by("number"))
        while batch := list(islice(tickets, 1000)):
            made = defaultdict(list)
            for ticket in batch:
                for row in _story(ticket, policies[ticket.priority], hr):
                    made[type(row)].append(row)
            with transaction.atomic():
                Ticket.objects.bulk_create(
                    batch, update_conflicts=True, update_fields=CHANGED, unique_fields=["id"]
                )
                for model, rows in made.items():
                    model.objects.bulk_create(rows)


def _one_of(weights: dict[Any, int]) -> Any:
    return random.choices(list(weights), list(weights.values()))[0]


def _story(ticket: Ticket, policy: Policy, hr: Queue) -> list[Any]:
    ticket.category, ticket.channel = _one_of(CATEGORIES), _one_of(CHANNELS)
    ending = _one_of(ENDINGS) if ticket.resolved_at else "open"
    if ticket.category == "hr_case":
        ticket.confidential, ticket.queue, ending = True, hr, "staff" if ticket.resolved_at else "open"
    by_the_desk = ending in ("confirmed", "assumed", "reopened")
    reply = timedelta(seconds=random.lognormvariate(*((1, 2) if by_the_desk else (8, 1.2))))
    work = reply + timedelta(
        seconds=0 if ending in ("confirmed", "assumed") else random.lognormvariate(9.5, 1.2)
    )
    if ticket.resolved_at:
        ticket.resolved_at = min(ticket.created_at + work, timezone.now())
        ticket.closed_as = "staff" if ending == "reopened" else ending

    moves = [("resolved", None)] if by_the_desk else [("escalated", None), ("claimed", ticket.assignee_id)]
    moves += [("escalated", None), ("reopened", None)] * (ending == "reopened")
    moves += [("resolved", ticket.assignee_id)] * (ending in ("staff", "reopened"))
    rows: list[Any] = [Event(kind=f"ticket.{kind}", subject=ticket.pk, actor_id=by) for kind, by in moves]
    rows.append(_clock(ticket, policy, "first_reply", reply))
    if ending not in ("open", "unanswered"):
        rows.append(_clock(ticket, policy, "resolution", work))
        if random.random() < 0.25:
            rows.append(Rating(ticket=ticket, score=_one_of(SCORES)))
    if ticket.category in OPERATIONS:
        rows.append(_proposal(ticket, by_the_desk))
    elif by_the_desk:
        rows.append(Message(ticket=ticket, text="From an article.", citations=[{"title": "An article"}]))
    return rows


def _clock(ticket: Ticket, policy: Policy, target: str, taken: timedelta) -> Clock:
    allowed = getattr(policy, target)
    clock = Clock(ticket=ticket, target=target, policy=policy, state="stopped", allowed=allowed, taken=taken)
    clock.stopped_at = ticket.created_at + taken
    clock.breached_at = ticket.created_at + allowed if taken > allowed else None
    return clock


def _proposal(ticket: Ticket, is_done: bool) -> Proposal:
    return Proposal(
        subject_type=ContentType.objects.get_for_model(Ticket),
        subject_id=ticket.pk,
        operation=OPERATIONS[ticket.category],
        arguments={},
        requester_id=ticket.requester_id,
        status="executed" if is_done else _one_of({"manual": 5, "rejected": 2, "expired": 2, "failed": 1}),
        expires_at=ticket.created_at,
    )
