"""One ticket's unsaved rows. Its moves mirror `tickets.lifecycle`, at a time of the story's choosing."""

from datetime import datetime
from typing import Any

from neuradesk.approvals.models import Approval, Approver, Proposal
from neuradesk.core.models import Event, Member, Queue
from tickets.models import Feedback, Message, Rating, Ticket
from tickets.queueing.models import Tag

Status = Ticket.Status

SUMMARY = "Sample history: this ticket did not go through the agents."
FOR_A_PERSON = "This is a job for a person."


class Script:
    def __init__(self, ticket: Ticket) -> None:
        self.ticket = ticket
        self.now: datetime = ticket.created_at
        self.messages: list[Message] = []
        self.events: list[Event] = []  # Until it is stored, a `message` fact is the row itself.
        self.rest: list[Proposal | Approver | Approval | Feedback | Rating | Tag] = []

    def record(self, kind: str, by: Member | None = None, **facts: Any) -> None:
        self.events.append(
            Event(kind=kind, subject=self.ticket.pk, actor=by, facts=facts, created_at=self.now)
        )

    def message(self, text: str, author: Member | None = None, **more: Any) -> Message:
        self.messages.append(
            Message(ticket=self.ticket, author=author, text=text, created_at=self.now, **more)
        )
        return self.messages[-1]

    def say(self, text: str, author: Member) -> None:
        self.record("message.added", author, message=self.message(text, author))

    def change(
        self, kind: str, status: str, by: Member | None = None, telling: Message | None = None, **values: Any
    ) -> None:
        ticket, was_finished = self.ticket, self.ticket.status in Ticket.FINISHED
        values |= {
            "status": status,
            "updated_at": self.now,
            "resolved_at": (ticket.resolved_at or self.now) if status in Ticket.FINISHED else None,
            "silent_since": self.now if status == Status.RESOLVED else None,
        }
        for name, value in values.items():
            setattr(ticket, name, value)
        told = {"message": telling} if telling else {}
        self.record(f"ticket.{kind}", by, status=status, queue=ticket.queue_id, ended_run=None, **told)
        if was_finished and status not in Ticket.FINISHED:
            self.record("ticket.reopened", by)

    def resolve(self, resolution: str, **values: Any) -> None:
        telling = self.message(resolution, citations=values.get("citations", []))
        self.change("resolved", Status.RESOLVED, None, telling, resolution=resolution, **values)

    def hand_off(self, reason: str, by: Member | None = None) -> None:
        queue = self.ticket.queue
        team = "HR" if queue and queue.slug == Queue.HR else queue
        telling = self.message(f"{reason} I've passed this to {team}, who will reply here.")
        values = {"escalation_reason": reason, "resolution": "", "citations": []}
        self.change("escalated", Status.ESCALATED, by, telling, **values)
