"""Approve and Reject. A button gives no right: the gate decides afresh, for whoever clicked."""

from uuid import UUID

from django.db import transaction
from django.utils.translation import gettext as _

from neuradesk.approvals import gate
from neuradesk.approvals.models import Proposal
from neuradesk.core.errors import Conflict, Forbidden, Refusal
from neuradesk.core.models import Member
from neuradesk.slack import home, people
from neuradesk.slack.buttons import cards, showing
from neuradesk.slack.buttons.models import Card
from neuradesk.slack.incoming import Incoming
from neuradesk.slack.models import Workspace


def decide(workspace: Workspace, click: Incoming) -> None:
    member = people.require_member(workspace, click.user)
    action, _colon, bound = click.name.partition(":")
    proposal = _drawn_for(member, bound)
    try:
        with transaction.atomic():
            proposal = _decidable(proposal, member)
            if action == showing.APPROVE:
                gate.confirm(proposal, gate.Confirmation.in_slack(member))
            else:
                gate.reject(proposal, member, click.data.get("selected_option", {}).get("value", ""))
    except Refusal as refusal:
        for pk in Card.objects.filter(proposal=proposal, member=member).values_list("pk", flat=True):
            cards.redraw(pk)
        if click.channel:
            raise
        home.publish(workspace, click.user, notice=str(refusal))
    else:  # Nothing from here on may run the job again. `cards` follows the log.
        home.refresh(workspace, click.user)


def _drawn_for(member: Member, bound: str) -> Proposal:
    if not bound.endswith(f":{member.pk}"):
        raise Forbidden("not_yours", _("That button was sent to someone else, so I have done nothing."))
    proposal = Proposal.objects.filter(pk=UUID(bound.partition(":")[0])).first()
    if proposal is None or showing.binding(proposal, member) != bound:
        message = _("That is no longer what is proposed, so I have done nothing.")
        raise Conflict("stale_proposal", message)
    return proposal


def _decidable(proposal: Proposal, member: Member) -> Proposal:
    """Held until the transaction ends."""
    if proposal.subject.locked().confidential:  # Even how it ended is not for Slack.
        raise Forbidden("web_confirmation_required", _("This is decided on the help desk."))
    proposal = gate.still_waiting(proposal)
    gate.require_approver(proposal, member)
    if not proposal.is_visible_to(member):
        raise Forbidden("not_an_approver", _("This no longer waits for you."))
    if reason := showing.why_on_the_page(proposal, member):
        raise Forbidden("web_confirmation_required", reason)
    return proposal
