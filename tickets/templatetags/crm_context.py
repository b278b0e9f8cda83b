from typing import Any

from django import template

from neuradesk.approvals.models import Proposal
from neuradesk.connectors import crm_wording
from neuradesk.connectors.crm import AccountOverview
from neuradesk.connectors.operations import CREATE_TASK
from tickets import crm, quoting
from tickets.models import Ticket

register = template.Library()


@register.inclusion_tag("tickets/staff/_crm.html", takes_context=True)
def crm_context(context: template.RequestContext, ticket: Ticket) -> dict[str, Any]:
    member = context["request"].member
    if (gathered := crm.latest(ticket, member)) is None:
        return {}
    tasks = Proposal.objects.filter(subject_id=ticket.pk, operation=CREATE_TASK.name)
    shown = {
        "gathered": gathered,
        "playbooks": quoting.readable(gathered.playbooks, ticket, member),
        "task": tasks.order_by("created_at", "pk").last(),
    }
    if gathered.overview is None:
        return shown
    overview = AccountOverview.model_validate(gathered.overview)
    account = crm_wording.of_account(overview.account)
    return shown | {"account": account, "sections": crm_wording.sections(overview).items()}
