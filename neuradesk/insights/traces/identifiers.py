"""A run's ids in OpenTelemetry. They are derived, so a run that is sent twice is still one trace."""

from hashlib import sha256
from uuid import UUID

from django.conf import settings

from tickets.models import Run


def trace_id(run: Run) -> int:
    return int.from_bytes(_digest(run, "trace")[:16])


def span_id(run: Run, part: str = "run") -> int:
    return int.from_bytes(_digest(run, part)[:8])


def link_to(run: Run) -> str:
    """Empty unless the operator said where traces are shown."""
    link: str = settings.TRACES.link.replace("{trace_id}", f"{trace_id(run):032x}")
    return link.replace("{span_uuid}", str(UUID(int=span_id(run))))  # As LangSmith names a span.


def _digest(run: Run, part: str) -> bytes:
    return sha256(f"{run.ticket_id}:{run.pk}:{part}".encode()).digest()
