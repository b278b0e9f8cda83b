"""What the tools do: thin calls of the services and selectors behind REST."""

import re
from typing import Any
from uuid import UUID

from django.http import Http404
from django.utils.translation import gettext as _
from pydantic import BaseModel, Field

from knowledge.passages import Passage
from knowledge.search import MAX_QUERY_CHARACTERS, search
from neuradesk.core import limits
from neuradesk.core.errors import Invalid
from neuradesk.core.key_scopes import Scope
from neuradesk.core.text import checked_text
from neuradesk.identity.callers import Caller
from neuradesk.mcp import categories
from tickets import selectors
from tickets.models import Channel, Ticket
from tickets.opening import open_ticket
from tickets.wire import ticket_json

BEST_PASSAGES = 3


class Passages(BaseModel):
    results: list[Passage] = Field(description="Best first, one for each article. Empty if none is related.")


class Categories(BaseModel):
    results: list[categories.Category]


class TicketStatus(BaseModel):
    ticket_id: str
    number: int
    status: str = Field(
        description="pending or processing: ask again in a moment. needs_info: see last_reply. "
        "awaiting_confirmation: a person must confirm the proposal at the desk. "
        "escalated: staff have it. resolved or closed: finished."
    )
    channel: str
    raw_text: str
    category: str
    intent: str
    priority: str
    assignee_group: str | None
    resolution: str | None
    escalation_reason: str | None
    last_reply: str | None = Field(description="The newest message that the requester did not write.")
    confidential: bool
    citations: list[dict[str, Any]] = Field(description="The passages behind a confident answer.")
    suggestions: list[dict[str, Any]] = Field(description="Passages that may help.")
    proposal: dict[str, Any] | None = Field(description="The change that the desk proposes, and its status.")
    url: str = Field(description="Where a person replies or confirms.")
    created_at: str


def search_knowledge(caller: Caller, query: str, limit: int = 10) -> Passages:
    caller.require(Scope.KNOWLEDGE_READ)
    found = search(checked_text(query, MAX_QUERY_CHARACTERS), caller.member, limit)
    return Passages(results=[passage.linked_from(caller.desk_url) for passage in found])


def resolve_ticket_info(caller: Caller, category: str) -> Passages:
    caller.require(Scope.KNOWLEDGE_READ)
    return search_knowledge(caller, categories.named(category).question, BEST_PASSAGES)


def list_ticket_categories(caller: Caller) -> Categories:
    caller.require(Scope.KNOWLEDGE_READ)
    return Categories(results=categories.listed())


def get_ticket_status(caller: Caller, ticket_id: str | int) -> TicketStatus:
    caller.require(Scope.TICKETS_READ)
    return _status(caller, selectors.get_ticket(caller.member, _id_of(str(ticket_id).strip())))


def create_ticket(caller: Caller, text: str) -> TicketStatus:
    caller.require(Scope.TICKETS_WRITE)
    limits.count_request(caller.member, writes=True)
    return _status(caller, open_ticket(caller.member, text, channel=Channel.MCP))


def _id_of(given: str) -> UUID:
    if number := re.fullmatch("#?([0-9]{1,9})", given):
        if pk := Ticket.objects.filter(number=number[1]).values_list("pk", flat=True).first():
            return pk
        raise Http404
    try:
        return UUID(given)
    except ValueError:
        raise Invalid("invalid", _("Give the ticket's id, or its number.")) from None


def _status(caller: Caller, ticket: Ticket) -> TicketStatus:
    def linked(thing: dict[str, Any]) -> dict[str, Any]:
        return thing | {"url": caller.desk_url + thing["url"]}

    shown = linked(ticket_json(ticket, caller.member))
    shown |= {name: list(map(linked, shown[name])) for name in ("citations", "suggestions")}
    shown["proposal"] = shown["proposal"] and linked(shown["proposal"])
    replies = [
        message.text
        for message in selectors.messages_for(caller.member, ticket, with_crm=True)
        if not message.internal and message.author_id != ticket.requester_id
    ]
    return TicketStatus(**shown, last_reply=replies[-1] if replies else None)
