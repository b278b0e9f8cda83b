"""Export by OpenTelemetry, to a real receiver."""

import json
import os
import subprocess
import sys
from dataclasses import replace
from datetime import timedelta
from uuid import UUID

import environ
import pytest
from django.core.exceptions import ImproperlyConfigured
from django.urls import reverse
from django.utils import timezone

from agents import knowledge
from knowledge.passages import Findings
from neuradesk.audit import sealing
from neuradesk.insights.traces import exporting
from neuradesk.insights.traces.models import ExportedRun
from neuradesk.llm.models import Call
from neuradesk.operations.doctor import traces as doctor
from neuradesk.settings import traces
from tests.llm.test_programs import COMPLAINT, QUESTION
from tests.traces.collector import Collector
from tickets import privacy
from tickets.models import Run, Step
from tickets.opening import open_ticket

MOUSE = "My zebrafish mouse is broken"


def configured(**variables):
    env = environ.Env()
    env.ENVIRON = variables
    return traces.configured(env)


def export():
    sealing.seal()
    exporting.sweep()


def page(acme, ticket):
    return acme.browser("admin").get(reverse("ticket-trace", args=[ticket.pk])).text


@pytest.fixture
def collector(acme, settings):
    with Collector() as server:
        settings.TRACES = configured(
            OTEL_EXPORTER_OTLP_ENDPOINT=f"{server.url}/otel/",
            OTEL_EXPORTER_OTLP_HEADERS="Authorization=Basic%20cGs6c2s=,Langsmith-Project=desk",
            NEURADESK_TRACE_URL="https://traces.example/{trace_id}/r/{span_uuid}",
        )
        export()
        yield server


def test_a_run_arrives_once_as_a_tree_and_its_page_links_to_it(acme, model, collector):
    ticket = acme.ask(QUESTION)
    assert "traces.example" not in page(acme, ticket)
    export(), export()
    ((path, headers),) = collector.requests
    assert (path, headers["Authorization"], headers["Langsmith-Project"]) == (
        "/otel/v1/traces",
        "Basic cGs6c2s=",
        "desk",
    )
    (root,), (answer,), chats = (collector.named(name) for name in ("invoke_agent", "answer", "chat"))
    steps = [
        (span.name, pytest.approx(span.milliseconds, abs=0.01))
        for span in collector.spans
        if span.parent == root.id
    ]
    assert list(Step.objects.values_list("node", "milliseconds")) == steps
    assert (root.parent, root.resource["service.name"]) == ("", "neuradesk")
    assert {span.trace for span in collector.spans} == {root.trace}
    calls = list(Call.objects.filter(step="answer").order_by("pk"))
    assert len(calls) == 2
    for call, span in zip(calls, [span for span in chats if span.parent == answer.id], strict=True):
        assert span.name == f"chat {call.model}"
        assert span.attributes["gen_ai.usage.input_tokens"] == call.tokens_in
        assert span.attributes["gen_ai.usage.output_tokens"] == call.tokens_out
        assert json.loads(span.attributes["langfuse.observation.cost_details"]) == {"total": float(call.cost)}
    assert f"https://traces.example/{root.trace}/r/{UUID(root.id.zfill(32))}" in page(acme, ticket)


def test_no_words_are_sent_by_default(acme, articles, collector, monkeypatch):
    def broken(*context, **inputs) -> Findings:
        raise ValueError(MOUSE)

    (
        acme.ask(MOUSE),
        acme.ask("How do I connect to the guest Wi-Fi?"),
        acme.ask("Please give me access to Salesforce"),
    )
    monkeypatch.setattr(knowledge, "look_up", broken)
    acme.ask(MOUSE)
    export()
    assert len(collector.named("invoke_agent")) == 4
    assert [span.attributes["error.type"] for span in collector.spans if span.failed] == [
        "step_failed",
        "ValueError",
    ]
    for word in ("zebrafish", "mouse", "wi-fi", "guest", "salesforce", "dana", "okafor"):
        assert word.encode() not in collector.raw.lower()


def test_the_opt_in_adds_words_but_no_article_secret_or_case(acme, articles, collector, settings):
    settings.TRACES = replace(settings.TRACES, with_text=True)
    acme.ask(f"{MOUSE}. My password is Tr0ub4dor&3xq")
    answered = acme.ask("How do I connect to the guest Wi-Fi?")
    acme.ask(COMPLAINT), acme.ask("My quokka screen is broken", confidential=True)
    acme.ask("Please remove Jordan Reyes's access to GitHub", "manager")  # It is kept from Jordan.
    privacy.make_confidential(acme.ask("My quokka keyboard is broken"))
    acme.work()
    export()
    assert len(collector.named("invoke_agent")) == ExportedRun.objects.count() == 2
    assert MOUSE in collector.named("intake")[0].attributes["input.value"]
    for word in ("Tr0ub4dor", "bullying", "quokka", "Jordan", answered.citations[0]["title"]):
        assert word.encode() not in collector.raw


def test_a_run_waits_until_its_ticket_is_checked_and_history_stays(acme, settings):
    acme.ask(MOUSE)
    with Collector() as collector:
        settings.TRACES = configured(OTEL_EXPORTER_OTLP_TRACES_ENDPOINT=collector.url)
        export()
        ticket = open_ticket(acme["employee"], MOUSE)
        export()
        assert collector.spans == []
        acme.work()
        export()
    assert [span.attributes["session.id"] for span in collector.named("invoke_agent")] == [str(ticket.pk)]


def test_a_later_call_joins_its_trace_once_it_has_finished(acme, model, collector):
    ticket = acme.ask(QUESTION)
    export()
    (root,), before = collector.named("invoke_agent"), len(collector.spans)
    acme.browser("admin").post(reverse("ticket-write-reply", args=[ticket.pk]))
    drafting = Call.objects.filter(step="reply")
    drafting.update(outcome="started")
    export()
    assert len(collector.spans) == before
    drafting.update(outcome="ok")
    export(), export()
    assert [(span.trace, span.parent) for span in collector.spans[before:]] == [(root.trace, root.id)] * 2


@pytest.mark.parametrize("trouble", [{"status": 401}, {"hangs": True}], ids=str)
def test_a_collector_in_trouble_costs_only_a_delay(acme, collector, monkeypatch, trouble):
    vars(collector).update(trouble)
    with monkeypatch.context() as impatient:
        impatient.setenv("OTEL_EXPORTER_OTLP_TIMEOUT", "0.2")
        impatient.setattr(doctor, "SECONDS", 0.2)
        ticket = acme.ask(MOUSE)
        export(), export()
        (finding,) = doctor.collector()
    assert (ticket.status, ExportedRun.objects.get().failures) == ("escalated", 1)
    assert (finding.level, "Tickets are not affected" in finding.text, "waiting: 1" in finding.text) == (
        "warn",
        True,
        True,
    )
    assert "traces.example" not in page(acme, ticket)
    collector.status, collector.hangs = 200, False
    ExportedRun.objects.update(due_at=timezone.now())
    export()
    assert "traces.example" in page(acme, ticket)
    assert [finding.level for finding in doctor.collector()] == ["ok"]


def test_a_run_is_given_up_after_a_day(acme, collector):
    collector.status = 400
    acme.ask(MOUSE)
    export()
    Run.objects.update(created_at=timezone.now() - timedelta(hours=25))
    ExportedRun.objects.update(due_at=timezone.now())
    export()
    assert (exporting.waiting().count(), ExportedRun.objects.get().sent_at) == (0, None)


def test_settings():
    on = {"OTEL_EXPORTER_OTLP_ENDPOINT": "https://collector.example"}
    assert not configured(**on).with_text
    assert configured(**on, NEURADESK_TRACE_TEXT="on").with_text
    assert (
        configured()
        == configured(**on, OTEL_SDK_DISABLED="true")
        == configured(**on, OTEL_TRACES_EXPORTER="none")
    )
    for link in ("javascript:{trace_id}", "https://traces.example/"):
        with pytest.raises(ImproperlyConfigured):
            configured(**on, NEURADESK_TRACE_URL=link)


@pytest.mark.slow
def test_the_exporter_is_not_imported_while_export_is_off():
    code = (
        "import django, sys; django.setup(); import neuradesk.urls, neuradesk.operations.doctor.checks;"
        "from neuradesk.insights.traces import exporting; exporting.sweep();"
        "sys.exit('opentelemetry.exporter' in sys.modules)"
    )
    subprocess.run(
        [sys.executable, "-c", code],
        check=True,
        env=os.environ | {"DJANGO_SETTINGS_MODULE": "neuradesk.settings"},
    )
