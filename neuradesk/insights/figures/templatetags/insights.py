"""How figures are written. Each filter writes None, which means unknown, as a dash."""

from decimal import ROUND_HALF_UP, Decimal

from django import template
from django.utils.html import format_html
from django.utils.translation import gettext as _

from neuradesk.insights.figures.values import Figure

register = template.Library()

UNKNOWN = "\N{EN DASH}"


@register.filter
def number(count: int | None) -> str:
    return UNKNOWN if count is None else f"{count:,}"


@register.filter
def linked(figure: Figure) -> str:
    """Its count, which opens its tickets."""
    kind = "figure" if figure.count else "figure none"
    return format_html('<a class="{}" href="{}">{}</a>', kind, figure.url, number(figure.count))


@register.filter
def percent(share: float | None) -> str:
    """Never rounded to all or nothing."""
    if share is None:
        return UNKNOWN
    return "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 else f"{share:.0%}"


@register.filter
def share_of(part: float, whole: float) -> float | None:
    return part / whole if whole else None


@register.filter
def size_in(part: float, whole: float) -> str:
    """For a style: `width: {{ count|size_in:largest }}`."""
    return f"{share_of(part, whole) or 0:.1%}"


@register.filter
def dollars(amount: Decimal | float | None) -> str:
    if amount is None:
        return UNKNOWN
    places = Decimal("0.0001" if 0 < abs(float(amount)) < 0.01 else "0.01")
    sign = "\N{MINUS SIGN}" if amount < 0 else ""
    return f"{sign}${abs(Decimal(amount)).quantize(places, ROUND_HALF_UP):,}"


@register.filter
def duration(seconds: float | None) -> str:
    if seconds is None:
        return UNKNOWN
    if seconds < 1:
        return _("<1 s")
    if seconds < 60:
        return _("%d s") % seconds
    if seconds < 3600:
        return _("%d min") % round(seconds / 60)
    return _("%.1f h") % (seconds / 3600) if seconds < 48 * 3600 else _("%.1f days") % (seconds / 86_400)
