from django.db import models
from django.utils import timezone

from agents.autonomy.models import Intention
from neuradesk.core.tenancy import TenantModel
from tickets.models import Ticket


class Replay(TenantModel):
    """An organisation has one at most. It works down from the newest ticket."""

    with_llm = models.BooleanField(default=False)
    oldest = models.PositiveIntegerField(help_text="The lowest ticket number that it takes.")
    below = models.PositiveIntegerField(help_text="Tickets from this number up are done.")
    has_failed = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["organisation"], name="one_replay")]


class Understudy(TenantModel):
    """A router that has not seen one fold of the tickets, so may route those. Kept until the replay ends."""

    replay = models.ForeignKey(Replay, models.CASCADE, db_index=False, related_name="understudies")
    fold = models.PositiveSmallIntegerField()
    weights = models.BinaryField(help_text="Empty if there was nothing to learn from.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["replay", "fold"], name="one_understudy_a_fold")]


class Replayed(TenantModel):
    """What the desk would have done with one ticket. Read it through `selectors`, which withholds cases."""

    replay = models.ForeignKey(Replay, models.CASCADE, related_name="+")
    ticket = models.OneToOneField(Ticket, models.CASCADE, related_name="+")
    category = models.CharField(max_length=24, choices=Ticket.Category)
    act = models.CharField(max_length=16, choices=Intention.Act)
    queue = models.CharField(max_length=255, blank=True, help_text="Of a hand-over: the queue's slug.")
    text = models.TextField()
    citations = models.JSONField(default=list)
