"""What people can be told, and how they are told unless they choose otherwise."""

from dataclasses import dataclass
from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from neuradesk.core import revenue
from neuradesk.core.models import Member

Role = Member.Role


class Way(models.TextChoices):
    OFF = "off", _("Off")
    APP = "app", _("In the app")
    MAIL = "mail", _("In the app and by mail")


@dataclass(frozen=True)
class Kind:
    name: str
    label: Any
    group: str  # On one subject, a newer notification replaces an older one of its group.
    default: Way = Way.APP
    role: Role = Role.EMPLOYEE  # The least that its reader must be.
    ways: tuple[Way, ...] = tuple(Way)
    is_safety: bool = False  # It is told even to someone who has seen the ticket since.
    is_for_revenue: bool = False  # For that team or, if any role may read it, anyone while its desk is on.

    def applies_to(self, member: Member) -> bool:
        if self.is_for_revenue:
            return revenue.is_enabled() if self.role == Role.EMPLOYEE else revenue.is_on_team(member)
        is_admin = member.role == Role.ADMIN  # Even a locked one: that may be what was confirmed alone.
        return {Role.EMPLOYEE: True, Role.STAFF: member.is_staff, Role.ADMIN: is_admin}[self.role]

    def way(self, chosen: str | None) -> Way:
        return Way(chosen) if chosen in self.ways else self.default


APP, MAIL, STAFF, ADMIN = Way.APP, Way.MAIL, Role.STAFF, Role.ADMIN

REPLY = Kind("reply", _("A reply on my ticket"), "mine", MAIL)
QUESTION = Kind("question", _("A question on my ticket"), "mine", MAIL)
RESOLVED = Kind("resolved", _("My ticket is resolved"), "mine", MAIL)
RECEIVED = Kind("received", _("My mail has reached the desk"), "mine", MAIL)
ASKED = Kind("asked", _("I am asked to confirm something"), "asked", MAIL, ways=(APP, MAIL))
REMINDED = Kind("reminded", _("A reminder to confirm"), "asked", MAIL)
COPIED = Kind("copied", _("News on a ticket on which I am in copy"), "copied", MAIL)
WATCHED = Kind("watched", _("News on a ticket that I watch"), "news")
# `neuradesk.passwords` decides what is mailed about a password, and where to.
PASSWORD = Kind("password", _("A new password waits for me"), "password", ways=(APP,), is_safety=True)

QUEUED = Kind("queued", _("A new ticket in my queues"), "work", APP, STAFF)
ASSIGNED = Kind("assigned", _("A ticket is assigned to me"), "work", MAIL, STAFF)
UPDATED = Kind("updated", _("News on a ticket assigned to me"), "news", APP, STAFF)
MENTIONED = Kind("mentioned", _("I am mentioned"), "mentioned", MAIL, STAFF)
WOKE = Kind("woke", _("A snooze ends"), "work", APP, STAFF)
REOPENED = Kind("reopened", _("A ticket is reopened"), "work", APP, STAFF)
DUE_SOON = Kind("due_soon", _("A deadline is near"), "sla", MAIL, STAFF)
OVERDUE = Kind("overdue", _("A deadline is missed"), "sla", MAIL, STAFF)
REVIEW = Kind("review", _("Mail waits for review"), "review", MAIL, STAFF)
INCIDENT = Kind("incident", _("Several tickets look like one outage"), "incident", APP, STAFF)
CRM = Kind("crm", _("A change to the CRM needs a person"), "crm", MAIL, STAFF, (APP, MAIL), True, True)

PIPELINE = Kind(
    "pipeline", _("A scheduled pipeline review ends"), "pipeline", MAIL, STAFF, is_for_revenue=True
)
# `revenue.nudges` sends its own mail.
NUDGED = Kind("nudged", _("I am nudged about a deal"), "nudged", ways=(APP,), is_for_revenue=True)

ALONE = Kind("alone", _("An admin confirms with no second person"), "alone", MAIL, ADMIN, (MAIL,), True)
SYNC = Kind("sync", _("A directory sync starts failing"), "sync", MAIL, ADMIN, (APP, MAIL), True)
LEAVER = Kind("leaver", _("A leaver must be deactivated by hand"), "leaver", MAIL, ADMIN, (MAIL,), True)
WEBHOOK = Kind("webhook", _("The desk switches off a webhook"), "webhook", MAIL, ADMIN, (APP, MAIL), True)
MAILBOX = Kind("mailbox", _("A mailbox stops working"), "mailbox", MAIL, ADMIN, (APP, MAIL), True)
MAIL_LEFT = Kind("mail_left", _("A mail cannot be taken"), "mail_left", MAIL, ADMIN, (APP, MAIL), True)
SLACK_ALERTS = Kind("slack_alerts", _("Slack alerts fail"), "slack_alerts", MAIL, ADMIN, (APP, MAIL), True)
SLACK = Kind("slack", _("The connection to Slack breaks"), "slack", MAIL, ADMIN, (APP, MAIL), True)
WEEKLY = Kind("weekly", _("The weekly report"), "weekly", MAIL, ADMIN, (Way.OFF, MAIL))

KINDS = {
    kind.name: kind
    for kind in (
        *(REPLY, QUESTION, RESOLVED, RECEIVED, ASKED, REMINDED, COPIED, WATCHED, PASSWORD),
        *(QUEUED, ASSIGNED, UPDATED, MENTIONED, WOKE, REOPENED, DUE_SOON, OVERDUE, REVIEW, INCIDENT),
        *(CRM, MAILBOX, MAIL_LEFT),
        *(PIPELINE, NUDGED),
        *(ALONE, SYNC, LEAVER, SLACK, SLACK_ALERTS, WEBHOOK, WEEKLY),
    )
}
