"""Reading the pipeline review. Anyone outside the team gets nothing."""

from django.db.models import QuerySet

from neuradesk.core import revenue
from neuradesk.core.models import Member
from neuradesk.revenue.models import Finding, Run


def findings(member: Member) -> QuerySet[Finding]:
    """The most money at risk first."""
    ranked = Finding.objects.order_by("-at_risk", "pk")
    return ranked if revenue.is_on_team(member) else ranked.none()


def inbox(member: Member) -> QuerySet[Finding]:
    return findings(member).filter(state=Finding.State.OPEN, resolution="")


def runs(member: Member) -> QuerySet[Run]:
    latest = Run.objects.select_related("old", "new", "revision", "started_by").order_by("-created_at", "-pk")
    return latest if revenue.is_on_team(member) else latest.none()
