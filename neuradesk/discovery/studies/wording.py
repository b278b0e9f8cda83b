"""What the page and the Markdown both say."""

import re
from collections.abc import Sequence

from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from neuradesk.discovery.values import Blueprint, Bottleneck, Claim, Dropped, Opportunity

INPUTS = {
    "frequency": _("Times a month"),
    "minutes": _("Minutes each time"),
    "rate": _("Hourly rate"),
    "share": _("Share automatable"),
    "effort": _("Hours of effort"),
}
TROUBLES = {"wait": _("Waiting"), "manual": _("Work by hand"), "complaint": _("Complaints")}
BASES = {"cited": _("Cited"), "assumed": _("Assumption"), "edited": _("Your assumption")}


def money(amount: float) -> str:
    """In whole dollars, since it is an estimate."""
    sign = "\N{MINUS SIGN}" if round(amount) < 0 else ""
    return f"{sign}${abs(amount):,.0f}"


def beyond_quotes(claim: Claim) -> str:
    """Its text, less the sentences that only repeat a quote which is listed under it."""
    text = claim.text
    for source in claim.sources:
        text = re.sub(rf"(?:^|(?<=[.”]) )\s*“{re.escape(source.quote)}”(?= “|$)", "", text)
    return "" if text in [source.quote for source in claim.sources] else text.strip()


def headline(blueprint: Blueprint) -> str:
    paying = [each.returns for each in blueprint.opportunities if each.returns.net > 0]
    if not (blueprint.opportunities or sections(blueprint)):
        return gettext("Nothing found: no recurring work, workflow, complaint or lead.")
    if not paying:
        return gettext("On these figures, nothing would pay for itself within a year.")
    return ngettext(
        "{count} opportunity would free {hours:,.10g} hours a month, and net {net} in the first year.",
        "{count} opportunities would free {hours:,.10g} hours a month, and net {net} in the first year.",
        len(paying),
    ).format(
        count=len(paying),
        hours=round(sum(each.hours_a_month for each in paying), 1),
        net=money(sum(each.net for each in paying)),
    )


def worth(opportunity: Opportunity) -> str:
    worked = opportunity.returns
    if worked.payback_months is None:
        return gettext("It frees no time.")
    sentence = (
        gettext("It frees {hours:.10g} hours a month, pays back within a month and nets {net}.")
        if worked.payback_months <= 1
        else gettext("It frees {hours:.10g} hours a month, pays back in {months:.10g} months and nets {net}.")
    )
    return sentence.format(hours=worked.hours_a_month, months=worked.payback_months, net=money(worked.net))


def sections(blueprint: Blueprint) -> list[tuple[str, Sequence[Claim]]]:
    every: list[tuple[str, Sequence[Claim]]] = [
        (gettext("Where the sources disagree"), blueprint.disagreements),
        (gettext("Bottlenecks"), blueprint.bottlenecks),
        (gettext("Workflows"), blueprint.workflows),
        (gettext("Sales leads"), blueprint.leads),
    ]
    return [(heading, claims) for heading, claims in every if claims]


def title(claim: Claim) -> str:
    if isinstance(claim, Bottleneck) and claim.kind in TROUBLES:
        return f"{TROUBLES[claim.kind]}: {claim.title}"
    return getattr(claim, "title", "") or getattr(claim, "company", "") or gettext("A possible customer")


def dropped(claim: Dropped) -> str:
    place = ", ".join(filter(None, [claim.file, claim.where]))
    return f"{claim.what.capitalize()}{f' ({place})' if place else ''}: {claim.why}"
