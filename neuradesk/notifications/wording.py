"""What a notification says and where it leads. It expects one from `selectors.readable_by`."""

from dataclasses import dataclass

from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from neuradesk.core import revenue
from neuradesk.core.models import Event, Member
from neuradesk.notifications import kinds
from neuradesk.notifications.models import Notification
from tickets.models import Ticket

HEADLINES = {
    kinds.REPLY: _("{actor} replied on your ticket {ticket}"),
    kinds.QUESTION: _("Your ticket {ticket} needs an answer from you"),
    kinds.RESOLVED: _("Your ticket {ticket} is resolved"),
    kinds.RECEIVED: _("Your mail arrived, and is on your ticket {ticket}"),
    kinds.ASKED: _("You are asked to confirm a change"),
    kinds.REMINDED: _("A change still waits for you to confirm it"),
    kinds.COPIED: _("There is news on {ticket}, on which you are in copy"),
    kinds.WATCHED: _("There is news on {ticket}, which you watch"),
    kinds.PASSWORD: _("Your password was reset, and the new one waits for you"),
    kinds.QUEUED: _("{ticket} is new in {queue}"),
    kinds.ASSIGNED: _("{actor} assigned {ticket} to you"),
    kinds.UPDATED: _("There is news on {ticket}"),
    kinds.MENTIONED: _("{actor} mentioned you on {ticket}"),
    kinds.WOKE: _("{ticket} is back from its snooze"),
    kinds.REOPENED: _("{ticket} was reopened"),
    kinds.DUE_SOON: _("The {target} of {ticket} is due soon"),
    kinds.OVERDUE: _("The {target} of {ticket} is overdue"),
    kinds.REVIEW: _("Mail waits for review"),
    kinds.INCIDENT: _("{ticket} and others like it may be one outage"),
    kinds.CRM: _("A confirmed change to the CRM needs a person"),
    kinds.PIPELINE: _("The scheduled pipeline review is ready"),
    kinds.NUDGED: _("{actor} asks you to look at one of your deals"),
    kinds.ALONE: _("{actor} confirmed their own request, with no second person"),
    kinds.SLACK_ALERTS: _("Alerts no longer reach a Slack channel"),
    kinds.SLACK: _("The connection to Slack has stopped working"),
    kinds.SYNC: _("A directory sync is failing"),
    kinds.MAILBOX: _("A mailbox has stopped working"),
    kinds.MAIL_LEFT: _("A mail could not be taken from a mailbox"),
    kinds.LEAVER: _("An admin or a member of HR has left, and can still sign in"),
    kinds.WEBHOOK: _("An outgoing webhook was switched off"),
}


@dataclass(frozen=True)
class Words:
    headline: str
    detail: str
    path: str


def headline_of(kind: kinds.Kind, event: Event, ticket: Ticket | None) -> str:
    return str(HEADLINES[kind]).format(
        actor=event.actor or gettext("The desk"),
        ticket=ticket,
        queue=ticket and ticket.queue,
        target=gettext("first reply")
        if event.facts.get("target") == "first_reply"
        else gettext("resolution"),
    )


def words_of(notification: Notification, reader: Member) -> Words:
    kind, event = kinds.KINDS[notification.kind], notification.event
    ticket, proposal = notification.ticket, notification.proposal
    headline = headline_of(kind, event, ticket)
    if proposal:
        may_see = (ticket and kind is not kinds.ALONE) or proposal.is_visible_to(reader)
        return Words(headline, str(proposal) if may_see else "", proposal.get_absolute_url())
    if ticket and kind is kinds.INCIDENT:
        return Words(headline, ticket.title, reverse("incidents"))
    if ticket:
        route = "admin:tickets_ticket_change" if notification.for_staff else "ticket"
        return Words(headline, ticket.title, reverse(route, args=[ticket.pk]))
    if kind is kinds.PIPELINE:
        path = reverse("pipeline-run", args=[event.facts["review"]])
        if event.kind == "pipeline.failed":
            return Words(gettext("The scheduled pipeline review failed"), gettext("Its page says why."), path)
        doubt = gettext("The snapshot did not look like the last one. Its page says what was held back.")
        return Words(headline, doubt if event.facts["doubt"] else "", path)
    if kind is kinds.NUDGED:
        if revenue.is_on_team(reader):
            return Words(headline, "", reverse("finding", args=[notification.subject]))
        return Words(headline, gettext("Ask them which one they mean."), reverse("notifications"))
    if kind is kinds.SLACK_ALERTS:
        detail = gettext("Escalated tickets still reach their queues, but that channel is not told.")
        return Words(headline, detail, reverse("slack-alerts"))
    if kind is kinds.SLACK:
        detail = gettext("Until it is mended, people who write to the desk there get no answer.")
        return Words(headline, detail, reverse("slack"))
    if kind is kinds.PASSWORD:
        detail = gettext("If you did not expect this, tell your IT team now.")
        return Words(headline, detail, reverse("password", args=[notification.subject]))
    if kind is kinds.REVIEW:
        detail = gettext("The desk could not file it by itself. Its sender has had no answer.")
        return Words(headline, detail, reverse("mail-review"))
    if kind is kinds.MAILBOX:
        detail = gettext("Mail to %s opens no tickets until it is mended. It waits in the mailbox.")
        return Words(headline, detail % event.facts["address"], reverse("mailboxes"))
    if kind is kinds.MAIL_LEFT:
        detail = gettext("It is too large, or could not be fetched. It is still in %s.")
        return Words(headline, detail % event.facts["address"], reverse("mailboxes"))
    if kind is kinds.LEAVER:
        detail = gettext("Their account in the directory is gone or disabled. Deactivate them here too.")
        return Words(headline, detail, reverse("admin:core_member_change", args=[event.facts["member"]]))
    if kind is kinds.WEBHOOK:
        detail = gettext("%s took no more deliveries. Mend it, switch it on, and replay them.")
        return Words(headline, detail % event.facts["host"], reverse("webhooks"))
    detail = gettext("Until it works again, the desk goes by its last copy of people and their access.")
    return Words(headline, detail, reverse("connections"))
