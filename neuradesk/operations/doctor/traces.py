"""Checks the collector of traces, by sending it one empty span."""

from collections.abc import Iterator
from urllib.parse import urlsplit

from django.conf import settings

from neuradesk.insights.traces import exporting
from neuradesk.operations.doctor.findings import Finding, Level

SECONDS = 4


def collector() -> Iterator[Finding]:
    if not settings.TRACES.endpoint:
        yield Finding(Level.OK, "Traces are not exported.")
        return
    try:
        from neuradesk.insights.traces import spans
    except ImportError:
        yield Finding(Level.FAIL, "Exporting traces needs a library: pip install 'neuradesk[otel]'.")
        return
    host, waiting = urlsplit(settings.TRACES.endpoint).hostname, exporting.waiting().count()
    if spans.send([spans.probe()], SECONDS):
        text = "with" if settings.TRACES.with_text else "without"
        yield Finding(Level.OK, f"{host} takes traces, {text} ticket text. Runs waiting: {waiting}.")
    else:
        yield Finding(
            Level.WARN,
            f"{host} did not take a trace in {SECONDS} seconds. Tickets are not affected, and each run "
            f"is tried for a day. Runs waiting: {waiting}. Check OTEL_EXPORTER_OTLP_ENDPOINT, which must "
            "speak OTLP over HTTP, and OTEL_EXPORTER_OTLP_HEADERS.",
        )
