"""The few tickets that are open when the demo starts, and staff's canned replies."""

import tomllib
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.utils import timezone

from neuradesk.core.models import Member, Queue
from neuradesk.demo.history.script import FOR_A_PERSON, SUMMARY
from tickets import lifecycle
from tickets.models import CannedReply, Run, Ticket
from tickets.opening import open_ticket
from tickets.queueing import tags


def add_recent() -> None:
    members = members_by_mailbox()
    sample = tomllib.loads(Path(__file__).with_name("recent.toml").read_text("utf-8"))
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
        FOR_A_PERSON,
        queue=Queue.objects.get(slug=entry["queue"]),
        category=entry["category"],
        priority=entry.get("priority", "medium"),
        summary=SUMMARY,
        created_at=opened,
        is_sample=True,
    )
    Run.objects.filter(ticket=ticket).delete()  # No agent saw it, so it would only lower the average cost.
    staff = members["hr" if entry["queue"] == Queue.HR else "it"]
    for name in entry.get("tags", ()):
        tags.add(ticket, staff, name)
    ticket.messages.update(created_at=opened)
    return ticket
