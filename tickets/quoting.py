"""A ticket quotes what its requester could read. Anyone else sees only what they could open themselves."""

from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext as _

from knowledge.access import Access
from neuradesk.core.models import Member
from tickets.models import Ticket


def access_to(tickets: list[Ticket], reader: Member) -> Access:
    """For a page of tickets, so that it asks once."""
    quotes = [[each.citations, each.suggestions] for each in tickets if each.requester_id != reader.pk]
    return Access(reader, _articles_in(quotes))


def readable(value: Any, ticket: Ticket, reader: Member, access: Access | None = None) -> Any:
    """Stored JSON without the passages, at any depth, that are not for this reader."""
    if reader.pk == ticket.requester_id:
        return value
    closed = (access or Access(reader, _articles_in(value))).closed(since=ticket.created_at)
    return _without(closed, value) if closed else value


def quoted(
    text: str, citations: list[Any], ticket: Ticket, reader: Member, access: Access | None = None
) -> tuple[str, list[Any]]:
    """A text and its citations. With any, the text is their words, so it is withheld along with them."""
    if len(readable(citations, ticket, reader, access)) == len(citations):
        return text, citations
    return _("This quotes an article that you cannot open."), []


def unquoted(value: Any) -> Any:
    """Stored JSON without any passage, for readers whose rights the desk cannot know."""
    return _without(set(_articles_in(value)), value)


def _article_of(value: Any) -> str | None:
    return value.get("article") if isinstance(value, dict) else None


def _articles_in(value: Any) -> Iterator[str]:
    if article := _article_of(value):
        yield article
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _articles_in(part)


def _without(closed: set[str], value: Any) -> Any:
    if isinstance(value, list):
        return [_without(closed, part) for part in value if _article_of(part) not in closed]
    if isinstance(value, dict):
        if not closed.isdisjoint(_articles_in(value.get("citations"))):
            value = value | {"text": ""}  # It was written from them.
        return {name: _without(closed, part) for name, part in value.items()}
    return value
