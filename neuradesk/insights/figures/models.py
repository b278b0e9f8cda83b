from decimal import Decimal

from django.db import models

from neuradesk.core.tenancy import TenantModel


class Assumptions(TenantModel):
    """What an admin has said about the worth of staff time. Read it through `returns.assumptions`."""

    hourly_rate = models.DecimalField(max_digits=7, decimal_places=2, default=Decimal("50.00"))
    minutes = models.JSONField(default=dict, help_text="By category: the staff time that one ticket takes.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["organisation"], name="one_set_of_assumptions")]
