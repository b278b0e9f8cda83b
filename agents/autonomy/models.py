import json
from hashlib import sha256
from uuid import uuid4

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from agents.autonomy.modes import Mode
from neuradesk.approvals.models import Capacity, Proposal
from neuradesk.approvals.subjects import Stage
from neuradesk.core.models import Member, Queue
from neuradesk.core.tenancy import TenantModel
from tickets.models import CrmContext, HiddenFrom, Ticket


class Intention(TenantModel):
    """What the desk would have done by itself: a draft for staff to decide, or a record made in shadow."""

    class Act(models.TextChoices):
        ANSWER = "answer", _("an answer")
        ASK = "ask", _("a question")
        ALREADY_SO = "already_so", _("nothing needs to change")
        PROPOSE = "propose", _("a change")
        HAND_OVER = "hand_over", _("a hand-over")

    id = models.UUIDField(primary_key=True, default=uuid4)
    ticket = models.ForeignKey(Ticket, models.CASCADE, related_name="+")
    mode = models.CharField(max_length=16, choices=Mode)
    category = models.CharField(max_length=24, choices=Ticket.Category)
    queue = models.ForeignKey(Queue, models.PROTECT, db_index=False, related_name="+")
    act = models.CharField(max_length=16, choices=Act)
    text = models.TextField()
    citations = models.JSONField(default=list)
    context = models.OneToOneField(
        CrmContext,
        models.CASCADE,
        null=True,
        related_name="+",
        help_text="Holds a reply that `text` stands in for.",
    )
    asks_for = models.CharField(max_length=16, blank=True)
    call = models.JSONField(null=True, help_text="The operation that it would have proposed or run.")
    proposal = models.OneToOneField(Proposal, models.CASCADE, null=True, related_name="+")
    edited_text = models.TextField(blank=True)
    edit_distance = models.PositiveIntegerField(null=True, help_text="Levenshtein, in characters.")
    agreed = models.BooleanField(null=True, help_text="The staff's own verdict on a shadow record.")
    created_at = models.DateTimeField(auto_now_add=True)

    @property
    def reply(self) -> str:
        return self.edited_text or self.text

    @property
    def digest(self) -> str:
        """Stands for the reply in its proposal, whose readers may not be among the article's."""
        # Its calls make a reply from the CRM too long to guess.
        unseen = (
            f"{self.context.latest_reply}{json.dumps(self.context.calls, sort_keys=True)}"
            if self.context
            else ""
        )
        return sha256(f"{self.reply}{unseen}".encode()).hexdigest()


class Reviewed(Ticket):
    """A ticket as the subject of a draft's proposal, which is for its staff and never for its requester."""

    class Meta:
        proxy = True

    def get_absolute_url(self) -> str:
        return reverse("admin:tickets_ticket_change", args=[self.pk])

    def is_visible_to(self, member: Member) -> bool:
        return self.is_reviewed_by(member)

    def stages(self, proposal: Proposal) -> list[Stage]:
        staff = f"{Capacity.QUEUE}:{self.queue_id}"
        return [[staff] if self.queue and self.queue.slug == Queue.REVENUE else [staff, Capacity.ADMIN]]

    def concerned(self, proposal: Proposal) -> set[int]:
        return set(HiddenFrom.objects.filter(ticket=self.pk).values_list("member", flat=True))

    def carry_out(self, proposal: Proposal) -> str:
        from agents.autonomy.drafts import send  # It imports these models.

        return send(proposal)
