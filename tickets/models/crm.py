from typing import Any
from uuid import uuid4

from django.db import models
from django.utils import timezone

from neuradesk.core.tenancy import TenantModel
from tickets.models.messages import Message
from tickets.models.runs import Run
from tickets.models.tickets import Ticket


class CrmContext(TenantModel):
    """All that a run took from the CRM, and the reply written from it. For the revenue team alone.

    No ticket, message, step or draft holds any of it, so whatever does not ask `tickets.crm` cannot leak it.
    """

    id = models.UUIDField(primary_key=True, default=uuid4)
    ticket = models.ForeignKey(Ticket, models.CASCADE, related_name="+")
    run = models.OneToOneField(Run, models.CASCADE, related_name="+")
    calls = models.JSONField(default=list, help_text="Each tool's name, arguments and result.")
    overview = models.JSONField(null=True, help_text="The account, with its deals and tasks.")
    remark = models.TextField(blank=True, help_text="Why there is no account.")
    simulated = models.BooleanField(default=False)
    playbooks = models.JSONField(default=list)
    reply = models.TextField(blank=True, help_text="Empty unless the requester is on the team.")
    edited_reply = models.TextField(blank=True)
    cited_records = models.JSONField(default=list)
    cited_passages = models.JSONField(default=list)
    message = models.OneToOneField(
        Message, models.SET_NULL, null=True, related_name="+", help_text="What others read in place of it."
    )
    created_at = models.DateTimeField(default=timezone.now)

    @property
    def latest_reply(self) -> str:
        return self.edited_reply or self.reply

    @property
    def citations(self) -> list[dict[str, Any]]:
        return [*self.cited_records, *self.cited_passages]
