from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from neuradesk.core.tenancy import TenantModel

ENOUGH = 100  # rows. With fewer, a share may be ten points out or more.


class Evaluation(TenantModel):
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)


class Result(TenantModel):
    """One measure on one set of rows. It holds counts and ids, and no ticket's words."""

    class Measure(models.TextChoices):
        CATEGORIES = "categories", _("Categories")
        ROUTING = "routing", _("Routing to your queues")
        RETRIEVAL = "retrieval", _("Finding your articles")
        SAMPLE_RETRIEVAL = "sample_retrieval", _("Finding the sample articles")
        JUDGE = "judge", _("Drafts, as a language model judges them")
        FILE_CATEGORIES = "file_categories", _("Categories, on a file")
        FILE_ROUTING = "file_routing", _("Routing, on a file")
        FILE_RETRIEVAL = "file_retrieval", _("Finding articles, on a file")

    class Status(models.TextChoices):
        SCORED = "scored", _("Scored")
        NO_ROWS = "no_rows", _("Nothing to score yet")
        NOT_CONFIGURED = "not_configured", _("Not configured")
        FAILED = "failed", _("Failed")

    evaluation = models.ForeignKey(Evaluation, models.CASCADE, db_index=False, related_name="results")
    measure = models.CharField(max_length=24, choices=Measure)
    status = models.CharField(max_length=16, choices=Status, default=Status.SCORED)
    scored_on = models.TextField(blank=True, help_text="Which rows.")
    labelled_by = models.TextField(blank=True)
    note = models.TextField(blank=True, help_text="What to bear in mind, or why there is no score.")
    rows = models.PositiveIntegerField(default=0)
    fingerprint = models.CharField(max_length=16, blank=True, help_text="Equal only for the same rows.")
    scores = models.JSONField(default=dict, help_text="Shares from 0 to 1, or null where unknown.")
    labels = models.JSONField(default=list, help_text="See `metrics.by_label`.")
    calibration = models.JSONField(default=list, help_text="See `metrics.reliability`.")
    mistakes = models.JSONField(default=list, help_text="See `metrics.misses` and `metrics.mistakes`.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["evaluation", "measure"], name="one_result_a_measure")]

    @property
    def is_small(self) -> bool:
        return 0 < self.rows < ENOUGH
