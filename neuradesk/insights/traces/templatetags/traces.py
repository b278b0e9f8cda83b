from decimal import Decimal
from typing import Any

from django import template
from django.utils.translation import gettext as _

from neuradesk.insights.traces.values import Stage, Trace

register = template.Library()


@register.filter
def cost(dollars: Decimal | None, unpriced: int = 0) -> str:
    """A call costs a fraction of a cent, so small sums keep two figures that count."""
    if dollars is None:
        return _("Unknown")
    shown = f"${dollars:,.{max(2, 1 - dollars.adjusted())}f}" if dollars else "$0"
    return _("At least %s") % shown if unpriced else shown


@register.filter
def took(milliseconds: float) -> str:
    if milliseconds >= 1000:
        return _("%.1f s") % (milliseconds / 1000)
    return _("%.1f ms") % milliseconds if milliseconds < 10 else _("%.0f ms") % milliseconds


@register.filter
def findings(stage: Stage) -> list[tuple[str, Any]]:
    """The gist of a step's output, for those who do not read JSON."""
    output = stage.step.output if stage.step else {}
    sureness = output.get("confidence")
    facts = {
        _("Read as"): output.get("kind", "").replace("_", " "),
        _("Confidence"): None if sureness is None else f"{sureness:.0%}",
        _("Priority"): output.get("priority"),
        _("Account"): output.get("person"),
        _("Resource"): output.get("resource"),
        _("Operation"): output.get("operation"),
        _("Question"): (output.get("question") or {}).get("text"),
        _("Verdict"): output.get("verdict", "").replace("_", " "),
        _("Text"): output.get("text"),
        _("Tools called"): ", ".join(output.get("tools", [])).replace("_", " "),
        _("Queue"): output.get("queue"),
        _("Reason"): output.get("reason"),
        _("Error"): output.get("error"),
    }
    return [(label, value) for label, value in facts.items() if value]


@register.filter
def bar(stage: Stage, trace: Trace) -> dict[str, str]:
    """Where a step lies between its run's first and last, in hundredths."""
    first = trace.steps[0].started_at
    whole = max((trace.ended_at - first).total_seconds(), 1e-6)
    start = min((stage.started_at - first).total_seconds() / whole * 100, 99.5)
    return {"x": f"{start:.1f}", "width": f"{max(stage.milliseconds / 10 / whole, 0.5):.1f}"}
