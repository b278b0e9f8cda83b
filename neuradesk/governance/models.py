import json
from hashlib import sha256
from itertools import product
from typing import Any, Self
from uuid import uuid4

from cryptography.fernet import InvalidToken
from django.db import models
from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _

from neuradesk.approvals.models import Capacity, Proposal
from neuradesk.approvals.subjects import Stage
from neuradesk.core import revenue
from neuradesk.core.encryption import decrypt
from neuradesk.core.errors import Conflict
from neuradesk.core.models import Member, Queue
from neuradesk.core.organisations import acting_admins, acting_hr, take_turns
from neuradesk.core.tenancy import TenantModel
from neuradesk.governance.edits import KINDS

MOST_STAGES = 3  # HR, the revenue team and an admin.


class SettingsChange(TenantModel):
    """An edit that could weaken the gate, kept until it is decided. See `subjects.LocalSubject`."""

    confidential = False

    id = models.UUIDField(primary_key=True, default=uuid4)
    kind = models.CharField(max_length=40, help_text="A key of `edits.KINDS`.")
    row_id = models.BigIntegerField(null=True, help_text="Empty for an addition.")
    payload = models.TextField(blank=True, help_text="Encrypted, and erased once it is decided.")
    needs_admin = models.BooleanField()
    needs_hr = models.BooleanField()
    needs_revenue = models.BooleanField(default=False)
    about = models.ForeignKey(Member, models.PROTECT, null=True, db_index=False, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return _("a change of settings")

    def get_absolute_url(self) -> str:
        return reverse("settings-change", args=[self.pk])

    @property
    def digest(self) -> str:
        """Of the encrypted text, so that no guess at a secret can be tried against it."""
        return sha256(f"{self.kind}:{self.row_id}:{self.payload}".encode()).hexdigest()

    @property
    def contents(self) -> dict[str, Any]:
        """The row `before`, and the `values` that it should get. Nothing if they can no longer be read."""
        try:
            return dict(json.loads(decrypt(self.payload)))
        except InvalidToken:
            return {}

    def is_visible_to(self, member: Member) -> bool:
        is_seated = self.needs_revenue and Queue.REVENUE in member.staffed_queues
        return member.is_admin or (self.needs_hr and member.is_hr) or is_seated

    def is_worked_by(self, member: Member) -> bool:
        return member.is_admin

    def locked(self) -> Self:
        take_turns()  # In the order in which a change is asked for.
        return super().locked()

    def has_unread_reply(self) -> bool:
        return False

    def requester_words(self) -> list[str]:
        return []

    def stages(self, proposal: Proposal) -> list[Stage]:
        involved = proposal.requester_ids | self.concerned(proposal)
        teams: dict[str, QuerySet[Member]] = {Capacity.HR: acting_hr()} if self.needs_hr else {}
        if self.needs_revenue:
            teams[f"{Capacity.QUEUE}:{Queue.named(Queue.REVENUE).pk}"] = revenue.seated()
        asked: dict[str, list[Member]] = {}
        needs_admin = self.needs_admin
        for who, members in teams.items():
            if not (free := list(members.exclude(pk__in=involved)[:MOST_STAGES])):
                needs_admin = True  # In their place.
            elif _are_enough([*asked.values(), free]):
                asked[who] = free
        admins = list(acting_admins().exclude(pk__in=involved)[:MOST_STAGES])
        if not asked or (needs_admin and (not admins or _are_enough([*asked.values(), admins]))):
            asked[Capacity.ADMIN] = admins
        return [[who] for who in asked]

    def concerned(self, proposal: Proposal) -> set[int]:
        others = acting_admins().exclude(pk__in=proposal.requester_ids).values_list("pk", flat=True)
        # Leaving out the only other admin would let the one who asked demote them alone.
        return {self.about_id} if self.about_id and list(others[:2]) != [self.about_id] else set()

    def carry_out(self, proposal: Proposal) -> str:
        take_turns()
        if self.digest != proposal.arguments["digest"] or not (contents := self.contents):
            raise Conflict("stale_change", _("What was asked for can no longer be read."))
        if not acting_admins().filter(pk=proposal.requester_id).exists():
            raise Conflict("stale_change", _("Whoever asked for this is no longer an admin."))
        edit = KINDS[self.kind](self.row_id, contents["values"])
        if edit.before != contents["before"]:
            raise Conflict(
                "stale_change", _("It has been changed meanwhile. Ask again if it is still wanted.")
            )
        edit.check()
        edit.write()
        edit.announce(proposal.requester)
        SettingsChange.objects.filter(pk=self.pk).update(payload="")
        return _("The change was made.")


def _are_enough(stages: list[list[Member]]) -> bool:
    """Whether each stage can have a person of its own. Otherwise one person's yes stands for two."""
    return any(len(set(choice)) == len(stages) for choice in product(*stages))
