"""What the agents do in place of acting: give the ticket to people, with what they would have done."""

from typing import Any

from django.utils.translation import gettext as _

from agents.autonomy import drafts
from agents.autonomy.models import Intention
from agents.autonomy.modes import Mode, mode_of
from tickets import lifecycle
from tickets.models import Ticket


def hold(ticket: Ticket, intention: Intention, **values: Any) -> None:
    """Expects a locked ticket. The requester hears the same whatever was intended."""
    reason = _("A person will help you with this.")
    if values.get("confidential", ticket.confidential):
        reason += " " + _("It is confidential.")
    values["suggestions"] = []
    lifecycle.hand_off(ticket, reason, **values)
    intention.ticket, intention.queue_id = ticket, ticket.queue_id or 0
    intention.category, intention.mode = (
        ticket.category,
        Mode.SHADOW if mode_of(ticket.category) is Mode.SHADOW else Mode.DRAFT,
    )
    if intention.mode is Mode.DRAFT:
        drafts.submit(intention)
    else:
        intention.save(force_insert=True)
