"""A change that staff propose themselves. It goes through the gate as the agents' do."""

from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from neuradesk.approvals import followups, policy, vetting
from neuradesk.approvals.arguments import CHOICES, arguments_for
from neuradesk.approvals.drafting import Drafter
from neuradesk.approvals.models import Proposal
from neuradesk.connectors import operations
from neuradesk.connectors.models import Person
from neuradesk.connectors.operations import Operation
from neuradesk.core.errors import Conflict
from neuradesk.core.models import Member
from tickets import lifecycle, privacy, proposals, staffwork
from tickets.models import Ticket

REMOVALS = (operations.REVOKE_ACCESS, operations.LOCK_ACCOUNT, operations.DELETE_ACCOUNT, operations.OFFBOARD)


def possible_on(ticket: Ticket) -> list[Operation]:
    on_accounts = [operation for operation in CHOICES if not operation.is_crm]
    return [operations.APPROVE_LEAVE] if ticket.confidential else on_accounts


def propose(
    ticket: Ticket, member: Member, operation: Operation, person: Person, choices: dict[str, Any]
) -> Proposal:
    """It reads outside systems: hold no transaction."""
    with transaction.atomic():
        ticket = _held(ticket, member, operation)
    arguments = arguments_for(operation, person, ticket, choices)
    with followups.reading():
        draft = Drafter(ticket, ticket.requester, member, member).draft(operation.name, arguments)
        vetting.vet(draft)
    if member in policy.Quorum(draft).next_after(set()):
        raise Conflict("no_approver", _("That would be yours to confirm, so someone else must propose it."))
    with transaction.atomic():
        draft.subject_row = ticket = _held(ticket, member, operation)
        assignee = ticket.assignee or member
        if operation in REMOVALS and person.member:
            privacy.hide_from(ticket, [person.member])
        assigned = assignee if ticket.is_worked_by(assignee) else None
        lifecycle.update(ticket, taken_over=True, assignee=assigned, resolution="", citations=[])
        proposals.await_confirmation(ticket, draft, _("%s proposed a change.") % member)
    return draft


def _held(ticket: Ticket, member: Member, operation: Operation) -> Ticket:
    ticket = staffwork.held_for(member, ticket)
    if operation not in possible_on(ticket):
        raise Conflict("confidential", _("On a confidential ticket, only leave can be proposed."))
    if operation is operations.RESET_PASSWORD and ticket.filer_ids - {member.pk}:
        # A reset remembers one filer, who may not vouch for the owner when the password is handed over.
        raise Conflict(
            "filed_by_another", _("Only whoever filed this ticket can propose a new password on it.")
        )
    followups.require_idle(ticket)
    return ticket
