"""What differs for a ticket that was said in a watched channel, and not to the desk."""

from collections.abc import Collection
from uuid import UUID

from django.utils.translation import gettext as _

from agents.intake.values import Kind, Understanding
from agents.knowledge import ANSWERABLE
from knowledge.answering import consult
from knowledge.passages import Findings
from neuradesk.core.models import Queue
from tickets.models import Ticket

ESCALATION = Ticket.Overheard.ESCALATION


def weighed(understanding: Understanding, label: str) -> Understanding:
    if label != ESCALATION or understanding.priority == "critical":
        return understanding
    return understanding.model_copy(update={"priority": "high"})


def look_up(ticket: Ticket, *, question: str, kind: Kind, exclude: Collection[UUID] = ()) -> Findings:
    """Among the articles for everyone. Intake knows nothing of deals, and none settles an escalation."""
    label = ticket.overheard_as
    may_answer = label == Ticket.Overheard.DEAL_QUESTION or (label != ESCALATION and kind in ANSWERABLE)
    return consult(question, ticket.requester, may_answer=may_answer, exclude=exclude, in_public=True)


def holding_reply(ticket: Ticket, queue: Queue, is_escalation: bool = False) -> str:
    if is_escalation or ticket.overheard_as == ESCALATION:
        return _("Thanks for raising this. It is with %s, who will follow up.") % queue.name
    return _("I can't settle this myself. It is with %s, who will follow up.") % queue.name
