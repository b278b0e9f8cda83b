"""How the pipeline review's values are written."""

from django import template

from neuradesk.approvals.models import Proposal
from neuradesk.revenue.inbox.listing import CODES, TABS
from neuradesk.revenue.models import Finding
from neuradesk.revenue.rules.findings import shown
from neuradesk.revenue.rules.values import Code

register = template.Library()
register.filter(shown)


@register.filter
def at_risk(finding: Finding) -> str:
    """In the snapshot's currency, if it names one."""
    snapshot = finding.last_run.new
    currency = snapshot.currency if snapshot else ""
    space = "\N{NO-BREAK SPACE}" * currency.isalpha()
    return f"{'~' * finding.is_estimate}{currency}{space}{finding.at_risk:,.0f}"


@register.filter
def code_name(code: str) -> str:
    return str(CODES[Code(code)])


@register.filter
def tab_name(status: str) -> str:
    return str(TABS[status])


@register.filter
def field_name(field: str) -> str:
    return field.replace("_", " ").capitalize()


@register.filter
def reason_name(code: str) -> str:
    return str(Proposal.Reason(code).label)
