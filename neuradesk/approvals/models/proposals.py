import json
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256
from typing import cast
from uuid import uuid4

from django.contrib.contenttypes.fields import GenericForeignKey
from django.contrib.contenttypes.models import ContentType
from django.db import models
from django.urls import reverse
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _

from neuradesk.approvals.subjects import Subject
from neuradesk.connectors import crm_calls, wording
from neuradesk.connectors.base import Account
from neuradesk.connectors.models import Connection, Person, Resource
from neuradesk.connectors.operations import CATALOGUE, Operation
from neuradesk.core import revenue
from neuradesk.core.models import Member
from neuradesk.core.tenancy import TenantModel


class Capacity(models.TextChoices):
    """Why someone may confirm."""

    REQUESTER = "requester", _("the requester")
    MANAGER = "manager", _("the manager")
    OWNER = "owner", _("the resource's owner")
    HR = "hr", _("HR")
    ADMIN = "admin", _("an admin")
    QUEUE = "queue", _("a member of the team")
    MEMBER = "member", _("a named approver")
    STAND_IN = "stand_in", _("a stand-in")
    REQUESTING_ADMIN = "requesting_admin", _("the admin who asked")


@dataclass(frozen=True)
class Change:
    what: str
    before: str | None  # None where there is no system to ask.
    after: str


class Proposal(TenantModel):
    """One operation with exact arguments. These never change: different arguments are a new proposal."""

    class Status(models.TextChoices):
        PENDING = "pending", _("Waiting for confirmation")
        PLANNED = "planned", _("Not started")
        SCHEDULED = "scheduled", _("Scheduled")
        APPROVED = "approved", _("Confirmed")
        EXECUTING = "executing", _("Being carried out")
        EXECUTED = "executed", _("Done")
        MANUAL = "manual", _("For staff to carry out")
        FAILED = "failed", _("Not carried out")
        UNKNOWN = "unknown", _("Needs checking")
        REJECTED = "rejected", _("Turned down")
        EXPIRED = "expired", _("Expired")
        WITHDRAWN = "withdrawn", _("Withdrawn")
        REPLACED = "replaced", _("Replaced")

    class Reason(models.TextChoices):
        WRONG_FACTS = "wrong_facts", _("The details are wrong")
        WRONG_CALL = "right_facts_wrong_call", _("It should not be done")
        WRONG_TONE = "wrong_tone", _("The wording is wrong")
        WRONG_TIMING = "wrong_timing", _("It is the wrong time")

    class Link(models.TextChoices):
        """How it came of the proposal that it follows."""

        EDIT = "edit"
        ASKED_AGAIN = "asked_again"
        UNDO = "undo"
        RESUMPTION = "resumption"
        STEP = "step"  # of a plan
        EXPIRY = "expiry"  # of temporary access

    UNDER_WAY = (Status.APPROVED, Status.EXECUTING)
    OPEN = (Status.PENDING, Status.SCHEDULED, *UNDER_WAY)
    PARTS = (Link.STEP, Link.EXPIRY)  # Confirmed with what they follow, never on their own.

    id = models.UUIDField(primary_key=True, default=uuid4)
    subject_type = models.ForeignKey(ContentType, models.PROTECT, db_index=False, related_name="+")
    subject_id = models.UUIDField(db_index=True)
    subject_row = GenericForeignKey("subject_type", "subject_id", for_concrete_model=False)
    operation = models.CharField(max_length=32)
    arguments = models.JSONField()
    requester = models.ForeignKey(Member, models.PROTECT, related_name="+")
    filed_by = models.ForeignKey(
        Member, models.PROTECT, null=True, db_index=False, related_name="+", help_text="A requester too."
    )
    made_by = models.ForeignKey(
        Member, models.PROTECT, null=True, db_index=False, related_name="+", help_text="Empty: the agents."
    )
    target = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+")
    resource = models.ForeignKey(Resource, models.PROTECT, null=True, related_name="+")
    connection = models.ForeignKey(Connection, models.SET_NULL, null=True, db_index=False, related_name="+")
    before = models.JSONField(null=True, help_text="The target's account in that system.")
    inverse = models.JSONField(null=True, help_text="Of a change of access: the call that would undo it.")
    follows = models.ForeignKey("self", models.PROTECT, null=True, related_name="followers")
    link = models.CharField(max_length=16, choices=Link, blank=True)
    position = models.PositiveSmallIntegerField(default=0, help_text="Among a plan's steps.")
    status = models.CharField(max_length=16, choices=Status, default=Status.PENDING)
    is_accepted = models.BooleanField(
        default=False, help_text="The call succeeded: only reading back is left."
    )
    outcome = models.TextField(blank=True, help_text="What came of it, or why it was turned down.")
    reason_code = models.CharField(max_length=24, choices=Reason, blank=True)
    unverified = models.BooleanField(default=False, help_text="A mail, which anyone can forge, shaped it.")
    simulated = models.BooleanField(default=False)
    decided_by = models.ForeignKey(Member, models.PROTECT, null=True, related_name="+")
    decided_as = models.CharField(max_length=16, choices=Capacity, blank=True)
    decided_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField()
    due_at = models.DateTimeField(null=True, help_text="Pending: the next reminder. Scheduled: its time.")

    class Meta:
        indexes = [
            models.Index(fields=["status", "expires_at"]),
            models.Index(fields=["status", "due_at"]),
            models.Index(fields=["organisation", "operation", "resource", "decided_at"]),
        ]

    def __str__(self) -> str:
        summary = self.say(self.definition.summary) + wording.timing(self.arguments)
        return _("%s (unverified: asked by mail)") % summary if self.unverified else summary

    def get_absolute_url(self) -> str:
        return reverse("proposal", args=[self.pk])

    def is_visible_to(self, member: Member) -> bool:
        if self.definition.is_for_revenue:
            return revenue.is_on_team(member) and self.subject.is_worked_by(member)
        return self.subject.is_visible_to(member)

    @property
    def subject(self) -> Subject:
        return cast(Subject, self.subject_row)

    @property
    def definition(self) -> Operation:
        return CATALOGUE[self.operation]

    @property
    def is_unattended(self) -> bool:
        return self.definition.unattended and not self.unverified

    @property
    def person(self) -> Person:
        """The target, of an operation that has one: any but a local one or a CRM's."""
        assert self.target is not None
        return self.target

    @property
    def origin(self) -> "Proposal":
        assert self.follows is not None
        return self.follows

    @property
    def requester_ids(self) -> set[int]:
        """Who stand to gain by it. Nobody does by the revenue team's upkeep of its own records."""
        if self.definition.is_for_revenue:
            return set()
        return {self.requester_id, self.filed_by_id or self.requester_id}

    @cached_property
    def steps(self) -> list["Proposal"]:
        if not self.definition.is_plan:
            return []
        steps = self.followers.filter(link=self.Link.STEP).order_by("position")
        return list(steps.select_related("target", "resource", "requester"))

    @cached_property
    def colleague(self) -> Person | None:
        """Whose access a joiner's is to be like."""
        return Person.objects.filter(login=self.arguments["like"]).last()

    @property
    def parts(self) -> list["Proposal"]:
        return self.steps or [self]

    @property
    def key(self) -> str:
        """Names a step within its plan."""
        return ":".join(filter(None, [self.operation, self.arguments.get("resource")]))

    @property
    def digest(self) -> str:
        """Of exactly what would be done. A confirmation holds for this and nothing else."""
        calls = [(each.operation, each.arguments) for each in (self, *self.steps)]
        return sha256(json.dumps(calls, sort_keys=True).encode()).hexdigest()

    @property
    def account_before(self) -> Account | None:
        return Account(**self.before) if self.before else None

    @property
    def is_already_so(self) -> bool:
        account, holds = self.account_before, self.definition.holds
        return bool(account and holds and holds(account, self.arguments))

    @property
    def is_needless(self) -> bool:
        """A lock that the directory already shows must still take the person's rights on the desk."""
        member = self.person.member if self.operation == "lock-account" else None
        return self.is_already_so and not (member and member.is_active and not member.is_locked)

    @property
    def is_covered(self) -> bool:
        """Whether the person holds the role that it would give, or a greater one."""
        account, roles = self.account_before, self.resource.roles if self.resource else []
        if account is None or (role := self.arguments.get("role")) not in roles:
            return False
        return account.access.get(self.arguments["resource"]) in roles[roles.index(role) :]

    @property
    def changes(self) -> list[Change]:
        if self.definition.is_local:
            return [Change(**change) for change in self.arguments["changes"]]
        if self.definition.is_crm:
            return [Change(*row) for row in crm_calls.in_words(self.arguments)]
        return [part.change for part in self.parts]

    @property
    def change(self) -> Change:
        operation = self.definition
        account = self.account_before if operation.destructive else Account()
        before = operation.before(account, self.arguments) if account else None
        return Change(self.say(operation.what), before, self.say(operation.after))

    @property
    def grants_privilege(self) -> bool:
        role = self.arguments.get("role")
        return self.resource is not None and role is not None and self.resource.is_privileged(role)

    @property
    def needs_staff(self) -> bool:
        """Whether access that should be gone may remain, so that only staff may call it settled."""
        unfinished = self.status in (self.Status.MANUAL, self.Status.FAILED)
        return self.status == self.Status.UNKNOWN or (unfinished and self.link == self.Link.EXPIRY)

    @property
    def deletes(self) -> bool:
        return any(part.operation in ("delete-account", "erase-person") for part in self.parts)

    @property
    def report(self) -> str:
        simulated = _("(Simulated: no real system was changed.)")
        return f"{self.outcome} {simulated}" if self.simulated else self.outcome

    def moment(self, argument: str) -> datetime | None:
        return datetime.fromisoformat(self.arguments[argument]) if argument in self.arguments else None

    def say(self, template: str) -> str:
        person, resource = (row.name if row else "" for row in (self.target, self.resource))
        arguments = self.arguments
        if "{like}" in template and self.colleague:
            arguments = arguments | {"like": self.colleague.name}
        return wording.phrase(template, arguments, person, resource)
