from functools import cached_property
from uuid import uuid4

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from neuradesk.core.models import Member
from neuradesk.core.tenancy import TenantModel
from neuradesk.revenue.rules.playbook import Playbook, parse_playbook
from neuradesk.revenue.snapshots.values import BadRow, Deduction, Quality


class Revision(TenantModel):
    """One version of the organisation's playbook. It never changes."""

    number = models.PositiveIntegerField()
    text = models.TextField()
    widened = models.JSONField(default=list, help_text="The keys that let more clear by itself than before.")
    made_by = models.ForeignKey(Member, models.PROTECT, null=True, db_index=False, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["organisation", "number"], name="one_revision")]

    @cached_property
    def playbook(self) -> Playbook:
        return parse_playbook(self.text)


class StoredSnapshot(TenantModel):
    """Its deals are in chunks: see `storing`."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    name = models.CharField(max_length=200)
    digest = models.CharField(max_length=64, help_text="Of its deals, in any order and spelling.")
    is_from_crm = models.BooleanField(default=False)
    simulated = models.BooleanField(default=False)
    deals = models.PositiveIntegerField(help_text="The rows that could be read, open or closed.")
    corrupt = models.PositiveIntegerField()
    first_corrupt = models.JSONField(help_text="Up to `storing.MOST_LISTED` of those rows.")
    cells = models.PositiveIntegerField()
    deductions = models.JSONField()
    currency = models.CharField(max_length=16, blank=True)
    notes = models.JSONField()
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    @property
    def quality(self) -> Quality:
        return Quality(self.cells, tuple(Deduction(**each) for each in self.deductions))

    @property
    def bad_rows(self) -> list[BadRow]:
        return [BadRow(**each) for each in self.first_corrupt]


class Run(TenantModel):
    """One review. The counts are filled in as it ends."""

    class State(models.TextChoices):
        RUNNING = "running", _("Reviewing")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")

    class Doubt(models.TextChoices):
        PARTIAL = "partial", _("Many deals are missing")
        UNRELATED = "unrelated", _("Another pipeline")
        LATE = "late", _("An older snapshot")

    id = models.UUIDField(primary_key=True, default=uuid4)
    old = models.ForeignKey(StoredSnapshot, models.SET_NULL, null=True, related_name="+")
    new = models.ForeignKey(StoredSnapshot, models.PROTECT, null=True, related_name="+")
    pipeline = models.UUIDField(null=True, help_text="Shared by the runs whose deals are mostly the same.")
    follows = models.ForeignKey(
        "self", models.SET_NULL, null=True, related_name="+", help_text="Whose memory of the deals it used."
    )
    revision = models.ForeignKey(Revision, models.PROTECT, db_index=False, related_name="+")
    as_of = models.DateField()
    started_by = models.ForeignKey(Member, models.PROTECT, null=True, db_index=False, related_name="+")
    is_scheduled = models.BooleanField(default=False)
    is_trusted = models.BooleanField(default=False, help_text="Someone vouched that it is whole and current.")
    state = models.CharField(max_length=8, choices=State, default=State.RUNNING)
    error = models.TextField(blank=True)
    doubt = models.CharField(max_length=16, choices=Doubt, blank=True)
    notes = models.JSONField(default=list, help_text="Sentences on what it held back or left alone.")
    odds = models.JSONField(default=dict, help_text="`Odds.record`, with its `statement`.")
    deals = models.PositiveIntegerField(default=0)
    open_deals = models.PositiveIntegerField(default=0)
    raised = models.PositiveIntegerField(default=0, help_text="By the rules, whatever became of them.")
    added = models.PositiveIntegerField(default=0, help_text="New to the inbox.")
    still_open = models.PositiveIntegerField(default=0, help_text="In the inbox before, and still there.")
    resolved = models.PositiveIntegerField(default=0)
    cleared = models.PositiveIntegerField(default=0, help_text="New, and cleared by themselves.")
    held = models.PositiveIntegerField(default=0, help_text="Kept out of the inbox because of the doubt.")
    crm_calls = models.PositiveIntegerField(default=0)
    llm_calls = models.PositiveIntegerField(default=0)
    cost = models.DecimalField(max_digits=14, decimal_places=8, default=0, help_text="In dollars.")
    is_explaining = models.BooleanField(default=False, help_text="The language model is still at work.")
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["organisation", "created_at"])]
        constraints = [
            models.UniqueConstraint(fields=["organisation"], condition=Q(state="running"), name="one_review")
        ]

    def get_absolute_url(self) -> str:
        return reverse("pipeline-run", args=[self.pk])

    @property
    def snapshot(self) -> StoredSnapshot:
        """`new`, once there is one: a run that reads the CRM starts without."""
        assert self.new is not None
        return self.new


class Chunk(TenantModel):
    """A slice of a long list, so that writing one never holds the database for long."""

    class Kind(models.TextChoices):
        DEALS = "deals"  # Of a snapshot,
        BAD_ROWS = "bad_rows"
        MEMORY = "memory"  # and of a run.
        UNREAD = "unread"  # The last sound row of each deal whose row was corrupt.
        RAISED = "raised"

    holder = models.UUIDField()
    kind = models.CharField(max_length=8, choices=Kind)
    position = models.PositiveIntegerField()
    rows = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["holder", "kind", "position"], name="one_chunk")]


class Schedule(TenantModel):
    class Every(models.TextChoices):
        NEVER = "never", _("Never")
        DAY = "day", _("Every day")
        WEEK = "week", _("Every week")

    every = models.CharField(max_length=8, choices=Every, default=Every.NEVER)
    weekday = models.PositiveSmallIntegerField(default=0, help_text="0 is Monday.")
    hour = models.PositiveSmallIntegerField(default=7, help_text="In the organisation's time zone.")
    last_due_at = models.DateTimeField(help_text="Its last turn, or when it was set.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["organisation"], name="one_review_schedule")]
