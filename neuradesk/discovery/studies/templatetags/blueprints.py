from django import template
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from neuradesk.discovery.studies import evidence, wording
from neuradesk.discovery.values import Figure, Input, Source

register = template.Library()

register.filter("evidence_id", evidence.id_of)
register.filter("money", wording.money)
register.filter("beyond_quotes", wording.beyond_quotes)
register.filter("worth", wording.worth)
register.filter("claim_title", wording.title)
register.filter("dropped", wording.dropped)


@register.filter
def number(value: float | None) -> str:
    return "" if value is None else f"{value:.10g}"


@register.filter
def label(given: Input) -> object:
    return wording.INPUTS[given.name]


@register.filter
def basis(given: Input) -> object:
    return wording.BASES[given.basis]


@register.filter
def where(source: Source) -> str:
    return evidence.place(source.file, source.locator)


@register.filter
def measured(figure: Figure) -> str:
    return {
        "count": ngettext("%s passage counted", "%s passages counted", int(figure.value)),
        "distinct": _("%s different"),
        "days_spanned": _("%s days spanned"),
        "median_minutes": _("median of %s minutes"),
    }[figure.how] % number(figure.value)
