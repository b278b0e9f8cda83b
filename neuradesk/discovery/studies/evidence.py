"""What lies behind a claim: the span that a citation points at, or the passages that a figure counts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.http import Http404
from django.urls import reverse
from django.utils.translation import gettext as _
from pydantic import BaseModel

from neuradesk.discovery.checking.library import Library, Span
from neuradesk.discovery.figures import digest
from neuradesk.discovery.studies import excerpts, own_tickets, saved
from neuradesk.discovery.studies.models import Study
from neuradesk.discovery.values import TICKETS, Figure, Passage, Source
from neuradesk.documents.locators import Locator, Row

Places = Sequence[tuple[str, Locator]]


@dataclass(frozen=True)
class Cited:
    source: Source
    span: Span | None  # None once an erasure has changed the words.
    earlier: Passage | None = None
    later: Passage | None = None


def id_of(evidence: Source | Figure) -> str:
    """It stays the same when the blueprint is ranked again, and gives away no words in an address."""
    return digest(evidence.model_dump_json())


def ticket_number(file: str, locator: Locator) -> int | None:
    return locator.number if file == TICKETS and isinstance(locator, Row) else None


def place(file: str, locator: Locator) -> str:
    number = ticket_number(file, locator)
    return f"{file}, {locator}" if number is None else _("Ticket #%d") % number


def within(value: object) -> Iterator[Source | Figure]:
    if isinstance(value, Source | Figure):
        yield value
    elif isinstance(value, BaseModel | list):
        for each in value if isinstance(value, list) else vars(value).values():
            yield from within(each)


def find(study: Study, wanted: str) -> Source | Figure:
    for each in within(saved.blueprint_of(study)):
        if id_of(each) == wanted:
            return each
    raise Http404


def cited(study: Study, source: Source) -> Cited:
    parsed = excerpts.around(study, source.file, source.locator)
    try:
        span = Library([parsed]).span(source)
    except LookupError:
        return Cited(source, None)
    if parsed.shape == "records":  # The next record is another matter.
        return Cited(source, span)
    index = [each.locator for each in parsed.passages].index(source.locator)
    padded = [None, *parsed.passages, None]
    return Cited(source, span, padded[index], padded[index + 2])


def links(places: Places) -> list[str]:
    """To each one that is a ticket."""
    numbers = [ticket_number(*each) for each in places]
    tickets = (
        own_tickets.ordinary().filter(number__in=list(filter(None, numbers))).values_list("number", "pk")
    )
    found = {number: reverse("admin:tickets_ticket_change", args=[pk]) for number, pk in tickets}
    return [found.get(number or 0, "") for number in numbers]


def passages(study: Study, places: Places) -> Iterator[tuple[str, str, Passage]]:
    """Each with its place in words, and its link."""
    known: dict[tuple[str, Locator], Passage] = {}
    for (file, locator), link in zip(places, links(places), strict=True):
        if (file, locator) not in known:
            known |= {(file, each.locator): each for each in excerpts.around(study, file, locator).passages}
        if passage := known.get((file, locator)):
            yield place(file, locator), link, passage
