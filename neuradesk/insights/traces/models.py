from django.db import models
from django.utils import timezone

from neuradesk.core.tenancy import TenantModel
from tickets.models import Run


class ExportedRun(TenantModel):
    """A run that the collector has taken, or is to be sent."""

    run = models.OneToOneField(Run, models.CASCADE, related_name="+")
    due_at = models.DateTimeField(
        null=True, default=timezone.now, help_text="Null if nothing is left to send."
    )
    failures = models.PositiveSmallIntegerField(default=0, help_text="In a row.")
    sent_at = models.DateTimeField(null=True)
    last_call = models.BigIntegerField(default=0, help_text="The newest model call that was sent.")
    url = models.TextField(blank=True, help_text="Where the collector of that time shows it.")

    class Meta:
        indexes = [
            models.Index(fields=["due_at"], condition=models.Q(due_at__isnull=False), name="runs_to_export")
        ]
