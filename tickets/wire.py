"""Tickets and messages as JSON, for the REST API and the socket alike."""

from typing import Any

from django.urls import reverse

from knowledge.access import Access
from neuradesk.approvals.selectors import load_plans
from neuradesk.approvals.wire import proposal_json
from neuradesk.core.models import Member
from tickets import quoting
from tickets.models import Attachment, Message, Ticket

Json = dict[str, Any]


def tickets_json(tickets: list[Ticket], reader: Member) -> list[Json]:
    """In a fixed number of queries, if they come with their queue and proposal."""
    load_plans([ticket.proposal for ticket in tickets if ticket.proposal])
    access = quoting.access_to(tickets, reader)
    return [ticket_json(ticket, reader, access) for ticket in tickets]


def ticket_json(ticket: Ticket, reader: Member, access: Access | None = None) -> Json:
    resolution, citations = quoting.quoted(ticket.resolution, ticket.citations, ticket, reader, access)
    return {
        "ticket_id": str(ticket.pk),
        "number": ticket.number,
        "requester_id": ticket.requester_id,
        "status": ticket.status,
        "channel": ticket.channel,
        "raw_text": ticket.text,
        "quoted": ticket.quoted,
        "category": ticket.category,
        "intent": ticket.intent,
        "confidence": ticket.confidence,
        "priority": ticket.priority,
        "assignee_group": ticket.queue.slug if ticket.queue else None,
        "resolution": resolution or None,
        "escalation_reason": ticket.escalation_reason or None,
        "confidential": ticket.confidential,
        "citations": citations,
        "suggestions": quoting.readable(ticket.suggestions, ticket, reader, access),
        "solved_by": str(ticket.solved_by) if ticket.solved_by else None,
        "closed_as": ticket.closed_as or None,
        "proposal": proposal_json(ticket.proposal, reader) if ticket.proposal else None,
        "trace_url": reverse("ticket-trace", args=[ticket.pk]),
        "url": ticket.get_absolute_url(),
        "created_at": ticket.created_at.isoformat(),
    }


def message_json(message: Message) -> Json:
    return {
        "id": message.pk,
        "text": message.text,
        "quoted": message.quoted,
        "author": message.author.name if message.author else None,
        "channel": message.channel,
        "internal": message.internal,
        "citations": message.citations,
        "created_at": message.created_at.isoformat(),
    }


def attachment_json(attachment: Attachment) -> Json:
    return {
        "id": str(attachment.pk),
        "name": attachment.name,
        "size": attachment.size,
        "content_type": attachment.content_type,
        "sha256": attachment.sha256,
        "author": attachment.author.name,
        "message_id": attachment.message_id,
        "url": reverse("api-attachment", args=[attachment.ticket_id, attachment.pk]),
        "created_at": attachment.created_at.isoformat(),
    }


def person_json(member: Member) -> Json:
    return {"id": member.pk, "name": member.name}
