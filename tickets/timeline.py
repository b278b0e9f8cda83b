"""Everything that happened on a ticket, in order, for its staff. More entries cost no more queries."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from neuradesk.core.models import Event, Member
from neuradesk.core.prepared import Prepared
from tickets.models import Message, Step, Ticket

# A move, a merge and a reopening are not here: the desk tells the requester of those, in the conversation.
SENTENCES = {
    "ticket.claimed": gettext_lazy("{actor} took this"),
    "ticket.assigned": gettext_lazy("{actor} assigned this to {members}"),
    "ticket.unassigned": gettext_lazy("{actor} left this unassigned"),
    "ticket.mentioned": gettext_lazy("{actor} mentioned {members}"),
    "snooze.set": gettext_lazy("{actor} snoozed this until"),
    "ticket.woke": gettext_lazy("The snooze ended"),
    "proposal.confirmed": gettext_lazy("{actor} confirmed the change"),
    "ticket.asked": gettext_lazy("{actor} is waiting for an answer"),
    "ticket.resolved": gettext_lazy("{actor} resolved this"),
    "ticket.closed": gettext_lazy("{actor} closed this"),
    "rating.given": gettext_lazy("{actor} rated this"),
}
PLAIN_STEPS = {
    "intake": gettext_lazy("Read the request"),
    "classify": gettext_lazy("Asked a language model what is wanted"),
    "knowledge": gettext_lazy("Searched the articles"),
    "answer": gettext_lazy("Asked a language model for an answer"),
    "revenue": gettext_lazy("Gathered context for the revenue team"),
    "action": gettext_lazy("Worked out what to do"),
    "escalation": gettext_lazy("Handed it to people"),
}
OUTCOMES = {
    "answer": gettext_lazy("found an answer"),
    "suggest": gettext_lazy("found some that might help"),
    "silent": gettext_lazy("found nothing"),
    "propose": gettext_lazy("propose a change"),
    "ask": gettext_lazy("ask a question"),
    "already_so": gettext_lazy("nothing needs to change"),
    "hand_over": gettext_lazy("leave it to a person"),
}

_events = Prepared(
    lambda ticket: (
        Event.objects.filter(subject=ticket, kind__in=[*SENTENCES, "ticket.escalated"])
        .select_related("actor")
        .order_by("pk")
    )
)
_steps = Prepared(lambda ticket: Step.objects.filter(run__ticket=ticket).defer("inputs"))


@dataclass(frozen=True)
class Happening:
    created_at: datetime
    sentence: str
    until: datetime | None = None
    steps: tuple[str, ...] = ()


def timeline(ticket: Ticket, thread: list[Message]) -> list[Message | Happening]:
    """Steps are told without what they quote, so the reader's rights to articles do not matter here."""
    entries: list[Message | Happening] = [*thread, *_happenings(_events(ticket.pk))]
    for _run, taken in groupby(_steps(ticket.pk), lambda step: step.run_id):
        steps = list(taken)
        entries.append(Happening(steps[0].started_at, _("Agent steps"), steps=tuple(map(plain, steps))))
    return sorted(entries, key=lambda entry: entry.created_at)


def _happenings(events: list[Event]) -> Iterator[Happening]:
    named = {pk for event in events for pk in _members(event)}
    names = dict(Member.objects.filter(pk__in=named).values_list("pk", "name")) if named else {}
    owner = None
    for event in events:
        if event.kind in ("ticket.escalated", "ticket.assigned", "ticket.unassigned"):
            owner = event.facts.get("member")
        if event.kind not in SENTENCES:
            continue
        if event.kind == "ticket.claimed":  # Every reply records one.
            if owner == event.actor_id:
                continue
            owner = event.actor_id
        if event.kind in ("ticket.asked", "ticket.resolved") and not event.actor:
            continue  # The desk's own message says so.
        members = ", ".join(names.get(pk, "?") for pk in _members(event))
        sentence = str(SENTENCES[event.kind]).format(actor=event.actor or _("The desk"), members=members)
        until = event.facts.get("until")
        yield Happening(event.created_at, sentence, until and datetime.fromisoformat(until))


def _members(event: Event) -> list[int]:
    return [pk for pk in event.facts.get("members", [event.facts.get("member")]) if pk]


def plain(step: Step) -> str:
    what = str(PLAIN_STEPS.get(step.node, step.node.capitalize()))
    output = step.output if isinstance(step.output, dict) else {}
    outcome = OUTCOMES.get(output.get("verdict") or output.get("decision") or "") or output.get("intent")
    outcome = _("this failed") if step.failed else outcome
    return f"{what}: {outcome}" if outcome else what
