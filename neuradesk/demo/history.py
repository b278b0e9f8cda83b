"""Acme's earlier tickets, all fictional. They are written down, not run through the agents."""

import tomllib
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.db import transaction
from django.utils import timezone

from neuradesk.core.models import Member, Queue
from tickets import lifecycle, staffwork
from tickets.models import CannedReply, Ticket
from tickets.opening import open_ticket
from tickets.queueing import tags


@transaction.atomic
def add_history() -> None:
    members = members_by_mailbox()
    sample = tomllib.loads(Path(__file__).with_name("history.toml").read_text("utf-8"))
    for entry in sample["ticket"]:
        add(entry, members)
    for canned in sample["canned"]:
        CannedReply.objects.create(author=members["it"], is_shared=True, **canned)


def members_by_mailbox() -> dict[str, Member]:
    return {member.user.email.split("@")[0]: member for member in Member.objects.select_related("user")}


def add(entry: dict[str, Any], members: dict[str, Member]) -> Ticket:
    opened = timezone.now() - timedelta(hours=entry["hours_ago"])
    ticket = open_ticket(members[entry["from"]], entry["text"], entry["category"] == "hr_case")
    lifecycle.hand_off(
        ticket,
        "This is a job for a person.",
        queue=Queue.objects.get(slug=entry["queue"]),
        category=entry["category"],
        priority=entry.get("priority", "medium"),
        summary="Sample history: this ticket did not go through the agents.",
        created_at=opened,
        is_sample=True,
    )
    staff = members["hr" if entry["queue"] == Queue.HR else "it"]
    for name in entry.get("tags", ()):
        tags.add(ticket, staff, name)
    if "reply" in entry:
        staffwork.resolve(ticket, staff, entry["reply"])
        Ticket.objects.filter(pk=ticket.pk).update(resolved_at=opened + timedelta(minutes=40))
    ticket.messages.filter(author=None).update(created_at=opened)
    ticket.messages.exclude(author=None).update(created_at=opened + timedelta(minutes=40))
    return ticket
