"""Proposing a change to the CRM, on any subject. Those of the revenue team who work on it decide."""

from django.db import transaction
from django.utils.translation import gettext as _

from neuradesk.approvals import gate
from neuradesk.approvals.arguments import crm_arguments
from neuradesk.approvals.drafting import Drafter
from neuradesk.approvals.models import Proposal
from neuradesk.approvals.subjects import Subject
from neuradesk.connectors.base import Arguments
from neuradesk.connectors.operations import Operation
from neuradesk.core import revenue
from neuradesk.core.errors import Conflict
from neuradesk.core.models import Member


@transaction.atomic
def propose(
    subject: Subject, requester: Member, operation: Operation, given: Arguments, by: Member | None = None
) -> Proposal:
    """`given` fits `crm_calls.NewTask` or `DealUpdate`. It calls nothing outside, and may raise a `Refusal`.

    The same call is never open twice on one subject. `by` is whoever made it up, if not the desk.
    """
    if not revenue.is_enabled():
        raise Conflict("revenue_desk_off", _("The revenue desk is off."))
    drafter = Drafter(subject.locked(), requester, made_by=by)
    draft = drafter.draft(operation.name, crm_arguments(operation, given))
    waiting = Proposal.objects.filter(subject_id=subject.pk, status__in=Proposal.OPEN)
    if same := next((each for each in waiting if each.digest == draft.digest), None):
        return same
    gate.submit(draft)
    return draft
