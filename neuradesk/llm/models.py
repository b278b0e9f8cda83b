from django.db import models
from django.utils import timezone

from neuradesk.core.tenancy import TenantModel
from neuradesk.llm.values import Outcome


class Setup(TenantModel):
    """An organisation's budget and own provider. `Organisation.llm` says whether that is in use."""

    provider = models.CharField(max_length=16, blank=True)
    address = models.CharField(max_length=500, blank=True)
    key = models.TextField(blank=True, help_text="Encrypted: see `core.encryption`.")
    fast = models.CharField(max_length=200, blank=True)
    reasoning = models.CharField(max_length=200, blank=True)
    vision = models.CharField(max_length=200, blank=True)
    budget = models.DecimalField(max_digits=8, decimal_places=2, null=True, help_text="Dollars a month.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["organisation"], name="one_llm_setup")]


class Call(TenantModel):
    """One attempt at one model. It holds no text."""

    program = models.CharField(max_length=32)
    subject = models.UUIDField(null=True, db_index=True)
    run = models.BigIntegerField(null=True, help_text="The run of the agents that it served, or followed.")
    step = models.CharField(max_length=16, blank=True, default="", help_text="What it did for that run.")
    is_of_erased = models.BooleanField(default=False, help_text="Its subject was erased.")
    provider = models.CharField(max_length=16)
    model = models.CharField(max_length=200)
    own_key = models.BooleanField(help_text="The organisation pays, and not the installation.")
    outcome = models.CharField(max_length=16, choices=Outcome, default=Outcome.STARTED)
    tokens_in = models.PositiveIntegerField(null=True)
    tokens_out = models.PositiveIntegerField(null=True)
    cost = models.DecimalField(max_digits=14, decimal_places=8, null=True, help_text="Null if unknown.")
    charged = models.DecimalField(max_digits=14, decimal_places=8, help_text="Against the budget.")
    milliseconds = models.FloatField(default=0)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(fields=["organisation", "created_at"]),
            models.Index(fields=["organisation", "run"]),
        ]


class Compiled(TenantModel):
    """The worked examples that an optimiser chose for a program. With none, it runs zero-shot."""

    program = models.CharField(max_length=32)
    demos = models.JSONField()
    scores = models.JSONField(help_text="Of each candidate, on held-out examples.")
    created_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["organisation", "program"], name="compiled_once")]
