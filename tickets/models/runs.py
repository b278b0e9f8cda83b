from uuid import UUID

from django.db import models
from django.utils import timezone

from neuradesk.core.tenancy import TenantModel
from tickets.models.tickets import Ticket


class Run(TenantModel):
    """One pass of the agents over a ticket. A reply from the requester starts another."""

    ticket = models.ForeignKey(Ticket, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    @classmethod
    def latest_of(cls, ticket: UUID) -> int | None:
        return cls.objects.filter(ticket=ticket).order_by("pk").values_list("pk", flat=True).last()


class Step(TenantModel):
    """What one agent was given and what it returned."""

    run = models.ForeignKey(Run, models.CASCADE, db_index=False, related_name="steps")
    node = models.CharField(max_length=16)
    failed = models.BooleanField(default=False)
    inputs = models.JSONField()
    output = models.JSONField()
    started_at = models.DateTimeField()
    milliseconds = models.FloatField()

    class Meta:
        ordering = ["id"]
        indexes = [
            models.Index(fields=["organisation", "run"], condition=models.Q(failed=True), name="failed_steps")
        ]
        constraints = [models.UniqueConstraint(fields=["run", "node"], name="one_step_per_node")]
