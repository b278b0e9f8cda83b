"""REST: the overview, the net return, and the tickets behind each figure."""

from dataclasses import fields, is_dataclass
from datetime import date
from decimal import Decimal
from functools import cache
from types import NoneType, UnionType
from typing import Any, get_args, get_origin

from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.response import Response
from rest_framework.views import APIView

from neuradesk.core.api import ApiRequest, Shape, require_admin, validated
from neuradesk.core.paging import Page, PageQuery, page_of
from neuradesk.insights.figures import overview, returns
from neuradesk.insights.figures.counting import Counter
from neuradesk.insights.figures.values import Figure, NetReturn, Summary
from neuradesk.insights.periods import Period, PeriodQuery
from tickets.models import Ticket

SCALARS: dict[type, Any] = {
    int: serializers.IntegerField,
    float: serializers.FloatField,
    Decimal: serializers.FloatField,
    str: serializers.CharField,
    date: serializers.DateField,
}


@cache
def shape_of(value: type) -> type[Shape]:
    """The shape of `as_json` for one of the dataclasses in `values`."""
    parts = {each.name: _field(each.type) for each in fields(value)}
    return type(f"Metrics{value.__name__}", (Shape,), parts)


def _field(kind: Any, **options: Any) -> Any:
    origin, inner = get_origin(kind), [each for each in get_args(kind) if each is not NoneType]
    if origin is UnionType:
        return _field(inner[0], allow_null=True)
    if origin:
        return (serializers.ListField if origin is list else serializers.DictField)(child=_field(inner[-1]))
    return (SCALARS.get(kind) or shape_of(kind))(**options)


def as_json(value: Any) -> Any:
    """A figure's `url` becomes that of its list over REST."""
    return _json(value, reverse("api-metrics-tickets"))


def _json(value: Any, listing: str) -> Any:
    if isinstance(value, Figure):
        return vars(value) | {"url": f"{listing}?{value.url.partition('?')[2]}"}
    if is_dataclass(value):
        return _json(vars(value), listing)
    if isinstance(value, dict):
        return {name: _json(each, listing) for name, each in value.items()}
    if isinstance(value, list):
        return [_json(each, listing) for each in value]
    return float(value) if isinstance(value, Decimal) else value


class FigureQuery(PeriodQuery, PageQuery):
    figure = serializers.CharField(default="received", max_length=200, help_text="A figure's `key`.")


class CountedTicket(Shape):
    ticket_id = serializers.UUIDField()
    number = serializers.IntegerField()
    title = serializers.CharField()
    status = serializers.ChoiceField(Ticket.Status.values)
    category = serializers.ChoiceField(Ticket.Category.values)
    is_sample = serializers.BooleanField()
    created_at = serializers.DateTimeField()


class SummaryView(APIView):
    area = "insights"

    @extend_schema(parameters=[PeriodQuery], responses=shape_of(Summary))
    def get(self, request: ApiRequest) -> Response:
        """Give the overview's figures, for admins. Each count has the `url` of the tickets behind it."""
        return Response(as_json(overview.summary(request.member, _period(request))))


class ReturnView(APIView):
    area = "insights"

    @extend_schema(parameters=[PeriodQuery], responses=shape_of(NetReturn))
    def get(self, request: ApiRequest) -> Response:
        """Give the net return in dollars, for admins: `confirmed`, less `ticket_cost` and `other_cost`."""
        return Response(as_json(returns.net_return(request.member, _period(request))))


class TicketsView(APIView):
    area, shows = "insights", "tickets"  # A title is a ticket's own words.

    @extend_schema(parameters=[FigureQuery], responses=page_of(CountedTicket))
    def get(self, request: ApiRequest) -> Response:
        """List the tickets behind a figure, newest first, for admins."""
        require_admin(request)
        page = Page(request, FigureQuery)
        counter = Counter(request.member, Period.parse(page.filters))
        numbers = counter.numbers(page.filters["figure"])
        numbers = numbers[numbers < int(page.after[0])] if page.after else numbers
        tickets = page.of(counter.tickets(numbers[: page.limit + 1]), ["-number"])
        return page.answer([_ticket_json(ticket) for ticket in tickets])


def _period(request: ApiRequest) -> Period:
    require_admin(request)
    return Period.parse(validated(PeriodQuery, request.query_params))


def _ticket_json(ticket: Ticket) -> dict[str, Any]:
    names = ("number", "title", "status", "category", "is_sample")
    return {name: getattr(ticket, name) for name in names} | {
        "ticket_id": str(ticket.pk),
        "created_at": ticket.created_at.isoformat(),
    }
