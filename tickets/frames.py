"""A ticket's events as the frames that its socket sends."""

from collections.abc import Iterator

from neuradesk.core.models import Event, Member
from neuradesk.core.prepared import Prepared
from tickets import quoting, selectors
from tickets.models import Step, Ticket
from tickets.wire import Json, attachment_json, message_json, ticket_json

# Parts of a step's output that are written for staff, or describe a colleague's account.
FOR_STAFF = {"before", "summary", "tried", "error"}
SORTING = {"ticket.assigned", "ticket.unassigned", "ticket.prioritised", "tag.added", "tag.removed"}

_steps_of = Prepared(lambda ticket: Step.objects.filter(run__ticket=ticket).only("node", "failed", "output"))


def frames_of(events: list[Event], ticket: Ticket, reader: Member) -> Iterator[Json]:
    named = {fact for event in events for fact in event.facts}
    steps = _steps_of(ticket.pk) if "steps" in named else []
    said = selectors.messages_for(reader, ticket, with_crm=True) if "message" in named else []
    messages = {message.pk: message for message in said}
    files = {str(a.pk): a for a in selectors.attachments_for(reader, ticket)} if "attachment" in named else {}
    for event in events:
        message = messages.get(event.facts.get("message"))
        if event.kind == "steps.taken":
            for step in (step for step in steps if step.pk in event.facts["steps"]):
                output = {name: value for name, value in step.output.items() if name not in FOR_STAFF}
                withheld = event.facts.get("withheld") and not ticket.is_reviewed_by(reader)
                output = {} if withheld else quoting.readable(output, ticket, reader)
                yield _frame(event, step.node, "failed" if step.failed else "complete", output)
        elif event.kind == "message.added" and message:
            yield _frame(event, "message", "added", message_json(message))
        elif event.kind in ("case.changed", "privacy.settled"):
            yield _frame(event, "readers", "changed", {})
        elif event.kind == "attachment.added" and (file := files.get(event.facts["attachment"])):
            yield _frame(event, "attachment", "added", attachment_json(file))
        elif event.kind in SORTING and ticket.is_worked_by(reader):
            yield _frame(event, "staff", "changed", {})
        elif event.kind.startswith("ticket.") and "ended_run" in event.facts:  # The rest is for staff.
            node, status = (
                ("graph", "complete") if event.facts["ended_run"] else ("ticket", event.facts["status"])
            )
            told = {"message": message_json(message)} if message else {}
            yield _frame(event, node, status, ticket_json(ticket, reader)) | told


def _frame(event: Event, node: str, status: str, output: Json) -> Json:
    return {"id": event.pk, "node": node, "status": status, "output": output}
