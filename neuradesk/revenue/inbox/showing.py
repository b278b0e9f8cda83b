"""What is shown with a finding, on its page and over REST."""

from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from neuradesk.connectors.reading import crm_connection
from neuradesk.core.models import Member
from neuradesk.revenue import deciding, nudges, selectors
from neuradesk.revenue.models import Finding
from neuradesk.revenue.precedents import precedents
from neuradesk.revenue.rules.values import Action

MOST_OTHERS = 20
WITH = ("proposal", "decided_by", "last_run__new")


@dataclass(frozen=True)
class Offer:
    action: Action
    text: str
    effect: str  # What approving it does, or why it cannot be done.
    is_possible: bool = True


def finding_of(member: Member, pk: object) -> Finding:
    return get_object_or_404(selectors.findings(member).select_related(*WITH), pk=pk)


def offers(finding: Finding) -> list[Offer]:
    """The recommended one first, unless the playbook now withholds it."""
    choices = deciding.choices(finding) if finding.is_waiting else []
    return [_offer(finding, each) for each in sorted(choices, key=lambda each: each.action != finding.action)]


def others(finding: Finding, member: Member) -> QuerySet[Finding]:
    """The deal's other tracked findings."""
    same = selectors.findings(member).filter(deal_id=finding.deal_id, account=finding.account)
    # Asked for `resolution=""`, SQLite would read every row through an index, ten times more slowly.
    return same.exclude(resolution__in=Finding.Resolution.values).exclude(pk=finding.pk)


def details(finding: Finding, member: Member) -> dict[str, Any]:
    on_offer = offers(finding)
    return {
        "finding": finding,
        "offers": on_offer,
        "recommended": next((each for each in on_offer if each.action == finding.action), None),
        "others": others(finding, member)[:MOST_OTHERS],
        "precedents": precedents([finding])[finding.pk],
    }


def _offer(finding: Finding, choice: deciding.Choice) -> Offer:
    if choice.action == Action.INSIGHT:
        effect = _("It is noted, and tracked until a later snapshot resolves it. Nothing is sent or changed.")
        return Offer(choice.action, "", effect)
    if choice.action == Action.NUDGE:
        route = nudges.route(finding)
        text = "" if route.way is nudges.Way.REMINDER else choice.text
        return Offer(choice.action, text, route.sentence, route.way is not None)
    if (crm := crm_connection()) is None:
        effect = _("No CRM is connected, so the desk cannot write this. Someone must change it by hand.")
    else:
        effect = _("This one field is written to %s, once, unless it has been changed there meanwhile.") % crm
    return Offer(choice.action, choice.text, effect)
