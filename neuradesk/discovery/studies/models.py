from typing import Self
from uuid import uuid4

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from neuradesk.core.models import Member
from neuradesk.core.tenancy import TenantModel
from tickets.models import HiddenFrom, Ticket

MAX_NAME = 120


class Study(TenantModel):
    id = models.UUIDField(primary_key=True, default=uuid4)
    name = models.CharField(max_length=MAX_NAME)
    fingerprint = models.CharField(max_length=64, help_text="Of what it reads, to resume and not repeat it.")
    first_day = models.DateField(null=True, help_text="Of the tickets, if it reads any.")
    last_day = models.DateField(null=True)
    has_samples = models.BooleanField(default=False, help_text="Some of what it read is fictional.")
    use_model = models.BooleanField(default=True, help_text="A language model, if one is set up.")
    assumptions = models.JSONField(help_text="The organisation's, when it began.")
    blueprint = models.JSONField(null=True, help_text="As it was made, without `edits`.")
    edits = models.JSONField(default=dict, help_text="Values, by opportunity and input.")
    edition = models.PositiveIntegerField(default=1, help_text="One more whenever a ticket is withdrawn.")
    error = models.TextField(blank=True, help_text="Why it ended with no blueprint.")
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["organisation", "created_at"])]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("blueprint", args=[self.pk])

    @property
    def status(self) -> str:
        return "running" if not self.finished_at else "failed" if self.error else "ready"

    @classmethod
    def visible_to(cls, member: Member) -> models.QuerySet[Self]:
        if not member.is_admin:
            return cls.objects.none()
        about_them = HiddenFrom.objects.filter(member=member).values("ticket")
        return cls.objects.exclude(pk__in=Studied.objects.filter(ticket__in=about_them).values("study"))


class Part(TenantModel):
    """One file of a study, or its tickets. A file's bytes are kept only until it has been read."""

    class State(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        QUEUED = "queued", _("Next")
        READING = "reading", _("Reading")
        DONE = "done", _("Read")
        EMPTY = "nothing_found", _("Nothing found")
        FAILED = "failed", _("Failed")

    FOLDER = "discovery"
    UNDER_WAY = (State.QUEUED, State.READING)
    OPEN = (State.WAITING, *UNDER_WAY)

    id = models.UUIDField(primary_key=True, default=uuid4)
    study = models.ForeignKey(Study, models.CASCADE, related_name="parts")
    number = models.PositiveIntegerField(help_text="Its place in the study. The tickets come first, as 0.")
    name = models.TextField()
    state = models.CharField(max_length=16, choices=State, default=State.WAITING)
    starts = models.PositiveSmallIntegerField(default=0, help_text="How often a worker began on it.")
    problems = models.JSONField(default=list, help_text="Each a `where` and a `cause`.")
    findings = models.JSONField(null=True)

    class Meta:
        ordering = ["number"]

    @property
    def key(self) -> str:
        return f"{self.FOLDER}/{self.organisation_id}/{self.pk}"

    @property
    def is_tickets(self) -> bool:
        return self.number == 0


class Excerpt(TenantModel):
    """A run of a part's passages. As text in the database, they are within an erasure's reach."""

    part = models.ForeignKey(Part, models.CASCADE, related_name="excerpts")
    places = models.TextField(help_text="A digest of each locator, to find the run that holds one.")
    parsed = models.JSONField()


class Studied(TenantModel):
    """A ticket whose words a study holds."""

    study = models.ForeignKey(Study, models.CASCADE, db_index=False, related_name="+")
    ticket = models.ForeignKey(Ticket, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "ticket"], name="studied_once")]
