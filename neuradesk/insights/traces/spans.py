"""Traces as OpenTelemetry spans, and the call that sends them. Import it only once export is on.

Without the opt-in, every name and value here is a number, an id or a word from a fixed list.
"""

import json
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cache
from secrets import randbits
from typing import Any

from django.conf import settings
from django.utils import timezone
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import ReadableSpan
from opentelemetry.sdk.trace.export import SpanExportResult
from opentelemetry.sdk.util.instrumentation import InstrumentationScope
from opentelemetry.trace import SpanContext, SpanKind, Status, StatusCode, TraceFlags
from opentelemetry.util.re import parse_env_headers

from neuradesk.insights.traces.identifiers import span_id, trace_id
from neuradesk.insights.traces.values import Stage, Trace, has_failed
from neuradesk.llm.models import Call
from tickets import quoting
from tickets.models import Run, Step

LONGEST_TEXT = 20_000
# Of a step's output. Each is an enumeration or a number. `intent` and `reason` hold the requester's words.
PLAIN_OUTPUTS = ("kind", "priority", "confidence", "verdict", "decision", "operation")

Attributes = dict[str, Any]


def send(spans: Sequence[ReadableSpan], seconds: float | None = None) -> bool:
    """Whether the collector took them. The exporter logs why not."""
    headers = parse_env_headers(settings.TRACES.headers, liberal=True)
    exporter = OTLPSpanExporter(settings.TRACES.endpoint, headers=dict(headers), timeout=seconds)
    try:
        return exporter.export(spans) is SpanExportResult.SUCCESS
    finally:
        exporter.shutdown()  # type: ignore[no-untyped-call]


def probe() -> ReadableSpan:
    return _span("neuradesk doctor", _context(randbits(128), randbits(64)), None, timezone.now(), 0, {})


def of_run(trace: Trace) -> Iterator[ReadableSpan]:
    run, ticket = trace.run, trace.run.ticket
    attributes = {
        "gen_ai.operation.name": "invoke_agent",
        "gen_ai.agent.name": "neuradesk",
        "gen_ai.conversation.id": str(ticket.pk),
        "session.id": str(ticket.pk),
        "langsmith.span.kind": "chain",
        "neuradesk.organisation": ticket.organisation.slug,
        "neuradesk.run.id": run.pk,
        "neuradesk.ticket.number": ticket.number,
        "neuradesk.ticket.channel": ticket.channel,
        "neuradesk.ticket.sample": ticket.is_sample,
    }
    took = (trace.ended_at - run.created_at).total_seconds() * 1000
    error = "step_failed" if any(step.failed for step in trace.steps) else ""
    yield _span("invoke_agent neuradesk", _part(run, "run"), None, run.created_at, took, attributes, error)
    yield from (_of_step(run, stage, stage.step) for stage in trace.stages if stage.step)


def of_call(trace: Trace, call: Call) -> ReadableSpan:
    cost = None if call.cost is None else float(call.cost)
    attributes = {
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": call.provider,
        "gen_ai.system": call.provider,  # The older name, which LangSmith reads.
        "gen_ai.request.model": call.model,
        "gen_ai.usage.input_tokens": call.tokens_in,
        "gen_ai.usage.output_tokens": call.tokens_out,
        "langfuse.observation.cost_details": None if cost is None else json.dumps({"total": cost}),
        "neuradesk.cost": cost,
        "neuradesk.program": call.program,
        "neuradesk.step": call.step,
    }
    run, error = trace.run, call.outcome if has_failed(call) else ""
    parent = _part(run, call.step if any(step.node == call.step for step in trace.steps) else "run")
    own, name = _part(run, f"call {call.pk}"), f"chat {call.model}"
    return _span(name, own, parent, call.created_at, call.milliseconds, attributes, error, SpanKind.CLIENT)


def _of_step(run: Run, stage: Stage, step: Step) -> ReadableSpan:
    attributes = {f"neuradesk.{name}": step.output.get(name) for name in PLAIN_OUTPUTS}
    attributes["langsmith.span.kind"] = "retriever" if step.node == "knowledge" else "chain"
    if stage.passages:
        attributes["neuradesk.passages.articles"] = [passage["article"] for passage in stage.passages]
        attributes["neuradesk.passages.scores"] = [float(passage["score"]) for passage in stage.passages]
    if settings.TRACES.with_text:
        attributes |= {"input.value": _text(step.inputs), "output.value": _text(step.output)}
    error = step.output["error"] if step.failed else ""  # The exception's class. Its message is never kept.
    own, parent = _part(run, step.node), _part(run, "run")
    return _span(step.node, own, parent, step.started_at, step.milliseconds, attributes, error)


def _text(value: Any) -> str:
    return json.dumps(quoting.unquoted(value), ensure_ascii=False)[:LONGEST_TEXT]


def _span(
    name: str,
    context: SpanContext,
    parent: SpanContext | None,
    started_at: datetime,
    milliseconds: float,
    attributes: Attributes,
    error: str = "",
    kind: SpanKind = SpanKind.INTERNAL,
) -> ReadableSpan:
    start = round(started_at.timestamp() * 1e6) * 1000
    attributes = attributes | {"error.type": error or None}
    return ReadableSpan(
        name,
        context,
        parent,
        resource=_resource(settings.TRACES.service),
        attributes={key: value for key, value in attributes.items() if value is not None},
        kind=kind,
        status=Status(StatusCode.ERROR if error else StatusCode.UNSET),
        start_time=start,
        end_time=start + round(milliseconds * 1e6),
        instrumentation_scope=InstrumentationScope("neuradesk"),
    )


def _part(run: Run, part: str) -> SpanContext:
    return _context(trace_id(run), span_id(run, part))


def _context(trace: int, span: int) -> SpanContext:
    return SpanContext(trace, span, is_remote=False, trace_flags=TraceFlags(TraceFlags.SAMPLED))


@cache
def _resource(service: str) -> Resource:
    return Resource.create({"service.name": service})
