"""The filters of the list of runs, for its page and for REST alike."""

from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers

from neuradesk.core.api import Id
from neuradesk.core.models import Member
from neuradesk.insights.periods import Period, PeriodQuery
from neuradesk.insights.traces import selectors
from tickets.models import Run, Ticket


class RunFilter(PeriodQuery):
    category = serializers.ChoiceField(
        Ticket.Category.choices, required=False, help_text="The ticket's, today."
    )
    ticket = Id(required=False, help_text="Its number.")
    failed = serializers.BooleanField(
        default=False, help_text="True keeps those with a failed step or model call."
    )
    used_model = serializers.BooleanField(
        default=False, help_text="True keeps those that asked a language model."
    )


def runs_for(viewer: Member, filters: dict[str, Any]) -> tuple[Period, QuerySet[Run]]:
    period = Period.parse(filters)
    chosen = {
        name: filters[name] for name in ("category", "ticket", "failed", "used_model") if name in filters
    }
    return period, selectors.matching(viewer, period, **chosen)
