"""REST: the list of runs, and one run's trace."""

from decimal import Decimal
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.response import Response
from rest_framework.views import APIView

from neuradesk.core.api import ApiRequest, require_admin
from neuradesk.core.paging import Page, PageQuery
from neuradesk.insights.periods import Period
from neuradesk.insights.traces import selectors, shapes
from neuradesk.insights.traces.filters import RunFilter, runs_for
from neuradesk.insights.traces.values import Stage, Trace, Usage
from neuradesk.llm.models import Call

Json = dict[str, Any]


class RunsQuery(RunFilter, PageQuery):
    pass


class RunsView(APIView):
    area = "insights"

    @extend_schema(parameters=[RunsQuery], responses=shapes.RunPage)
    def get(self, request: ApiRequest) -> Response:
        """List the agents' runs, newest first, with their average cost, for admins.

        Confidential cases are left out.
        """
        require_admin(request)
        page = Page(request, RunsQuery)
        period, runs = runs_for(request.member, page.filters)
        shown = page.of(runs.select_related("ticket"), ["-pk"])
        answer = page.answer([_run_json(trace) for trace in selectors.outlines(shown)])
        answer.data["totals"] = None if page.after else _totals_json(selectors.totals(runs), period)
        return answer


class RunView(APIView):
    area = "insights"

    @extend_schema(responses=shapes.RunDetail)
    def get(self, request: ApiRequest, pk: int) -> Response:
        """Read a run's steps, passages and model calls, for an admin who works its ticket."""
        require_admin(request)
        trace = selectors.trace_for(request.member, pk)
        exported = selectors.exports_of(trace.run.ticket_id).get(pk)
        steps = [_stage_json(stage) for stage in trace.stages]
        return Response(
            _run_json(trace) | {"steps": steps, "exported_url": (exported and exported.url) or None}
        )


def _run_json(trace: Trace) -> Json:
    run, ticket = trace.run, trace.run.ticket
    return {
        "id": run.pk,
        "ticket_id": str(ticket.pk),
        "ticket_number": ticket.number,
        "category": ticket.category,
        "is_sample": ticket.is_sample,
        "outcome": trace.outcome,
        "failed": trace.failed,
        "milliseconds": trace.milliseconds,
        **_usage_json(trace.usage),
        "trace_url": trace.url,
        "created_at": run.created_at.isoformat(),
    }


def _totals_json(totals: selectors.Totals, period: Period) -> Json:
    return {
        "first_day": period.first.isoformat(),
        "last_day": period.last.isoformat(),
        "runs": totals.runs,
        "sample_runs": totals.sample_runs,
        "runs_with_model": totals.runs_with_model,
        **_usage_json(totals.usage),
        "average_cost": _number(totals.average_cost),
        "assumptions": list(map(str, selectors.ASSUMPTIONS)),
    }


def _usage_json(usage: Usage) -> Json:
    return {
        "model_calls": usage.calls,
        "unpriced_calls": usage.unpriced,
        "tokens_in": usage.tokens_in,
        "tokens_out": usage.tokens_out,
        "cost": _number(usage.known_cost),
    }


def _stage_json(stage: Stage) -> Json:
    return {
        "name": stage.name,
        "sentence": stage.sentence,
        "failed": stage.failed,
        "inputs": stage.step and stage.step.inputs,
        "output": stage.step and stage.step.output,
        "passages": stage.passages,
        "calls": [_call_json(call) for call in stage.calls],
        "milliseconds": stage.milliseconds,
        "started_at": stage.started_at.isoformat(),
    }


def _call_json(call: Call) -> Json:
    plain = ("program", "provider", "model", "outcome", "tokens_in", "tokens_out", "milliseconds")
    named = {name: getattr(call, name) for name in plain}
    return named | {"cost": _number(call.cost), "started_at": call.created_at.isoformat()}


def _number(dollars: Decimal | None) -> float | None:
    return None if dollars is None else float(dollars)
