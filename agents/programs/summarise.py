"""Summarise a hand-off. It runs after the hand-off is committed, so nobody waits for it."""

from contextlib import suppress

import dspy
from django.db import transaction
from django.utils.translation import gettext as _

from agents import consulting
from agents.intake.corpus import familiar
from agents.programs import MOST_CHARACTERS
from neuradesk.core import events
from neuradesk.core.models import Event
from neuradesk.llm import engine, grounding
from neuradesk.llm.values import NoAnswer
from tickets.models import HiddenFrom, Ticket

LONGEST = 600


class Summarise(dspy.Signature):
    """Brief the helpdesk staff who take over a ticket: what is wrong or wanted, and what has been tried.

    Use only what the messages say, and copy numbers, dates and names exactly. Give no advice.
    """

    messages: str = dspy.InputField(desc="From the employee.")
    summary: str = dspy.OutputField(desc="One or two plain sentences.")


def summarise(event: Event) -> None:
    """It reads only the requester's words, which whoever reads the summary may read too."""
    ticket = Ticket.objects.filter(pk=str(event.subject), status=Ticket.Status.ESCALATED).first()
    label = _("AI summary:")
    if ticket is None or label in ticket.summary:
        return
    words = "\n".join(ticket.requester_words())[:MOST_CHARACTERS]
    # Read after the words: a private reply makes its ticket confidential as it is released.
    ticket.refresh_from_db(fields=["confidential"])
    private = ticket.confidential or HiddenFrom.objects.filter(ticket=ticket).exists()
    errand = consulting.errand(event, event.facts.get("after_run"), "summary", private)
    with suppress(NoAnswer):
        reply = engine.run(Summarise, "summarise", "fast", errand, messages=words)
        text = " ".join(reply.summary.split())
        if 0 < len(text) <= LONGEST and not grounding.unsupported(text, [words], familiar()):
            _append(ticket, f"{label} {text}")


@transaction.atomic
def _append(ticket: Ticket, text: str) -> None:
    if Ticket.objects.filter(pk=ticket.pk, summary=ticket.summary).update(
        summary=f"{ticket.summary}\n{text}"
    ):
        events.record("handoff.summarised", ticket.pk)
