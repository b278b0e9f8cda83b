"""Getting the models ready before a process takes work."""

from collections.abc import Callable
from contextlib import suppress

from agents.intake import agent as intake
from knowledge import encoders
from knowledge.encoders import ModelsUnavailable
from neuradesk.core.models import Organisation


def prepare_models(report: Callable[[str], None], for_revenue: bool = False) -> None:
    """Without models the desk still starts, and hands every ticket to a person."""
    has_encoders = False
    try:
        encoders.prepare(report)
        has_encoders = True
    except ModelsUnavailable as error:
        report(f"{error}\nUntil then, every ticket goes straight to a person.")
    with suppress(ModelsUnavailable):
        intake.prepare(report)  # Its privacy check needs no download.
    if has_encoders and (for_revenue or Organisation.objects.filter(has_revenue_desk=True).exists()):
        from agents.revenue import recognising

        with suppress(ModelsUnavailable):
            recognising.prepare(report)
