"""Whether and where traces are exported. The exporter reads the other `OTEL_*` variables itself."""

from dataclasses import dataclass, field
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured


@dataclass(frozen=True)
class Traces:
    endpoint: str = ""  # Empty while export is off.
    headers: str = field(default="", repr=False)
    service: str = "neuradesk"
    link: str = ""
    with_text: bool = False


def configured(env: environ.Env) -> Traces:
    def read(name: str) -> str:
        return str(env.str(name, default="")).strip()

    base = read("OTEL_EXPORTER_OTLP_ENDPOINT").rstrip("/")
    endpoint = read("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT") or (base and f"{base}/v1/traces")
    if not endpoint or read("OTEL_SDK_DISABLED").lower() == "true" or read("OTEL_TRACES_EXPORTER") == "none":
        return Traces()
    link = read("NEURADESK_TRACE_URL")
    if link and (
        urlsplit(link).scheme not in ("http", "https") or not ("{trace_id}" in link or "{span_uuid}" in link)
    ):
        raise ImproperlyConfigured(
            "NEURADESK_TRACE_URL must be a web address with {trace_id} or {span_uuid}."
        )
    return Traces(
        endpoint=endpoint,
        headers=read("OTEL_EXPORTER_OTLP_TRACES_HEADERS") or read("OTEL_EXPORTER_OTLP_HEADERS"),
        service=read("OTEL_SERVICE_NAME") or Traces.service,
        link=link,
        with_text=read("NEURADESK_TRACE_TEXT").lower() == "on",
    )
