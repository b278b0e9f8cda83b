"""Reading proposals."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import Prefetch, Q, QuerySet, prefetch_related_objects
from django.http import Http404

from neuradesk.approvals import policy
from neuradesk.approvals.models import Approval, Approver, Capacity, Proposal
from neuradesk.connectors.models import Person
from neuradesk.connectors.operations import FOR_REVENUE, SEND_REPLY
from neuradesk.core import revenue
from neuradesk.core.models import Member


def get_proposal(member: Member, pk: UUID) -> Proposal:
    proposal = _with_names(Proposal.objects.filter(pk=pk)).first()
    if proposal is None or not proposal.is_visible_to(member):
        raise Http404
    return proposal


def may_confirm(member: Member, proposal: Proposal) -> bool:
    waiting = proposal.status == Proposal.Status.PENDING
    return waiting and member in policy.approvers(proposal)


def may_see_account(member: Member, proposal: Proposal) -> bool:
    """Asking about a colleague's account, or for access like theirs, does not show what it holds."""
    if member.is_staff or proposal.target is None:
        return True
    whole = proposal.origin if proposal.link in Proposal.PARTS else proposal
    shows_anothers = "like" in whole.arguments and whole.status != Proposal.Status.EXECUTED
    is_own = member.pk == proposal.target.member_id and not shows_anothers
    return is_own or any(approver.member_id == member.pk for approver in whole.approvers.all())


def load_colleagues(proposals: Iterable[Proposal]) -> None:
    """Fetch what their summaries name beside the target and the resource, for all of them at once."""
    joiners = [each for each in proposals if "like" in each.arguments]
    people = Person.objects.filter(login__in=[each.arguments["like"] for each in joiners]).order_by("pk")
    by_login = {person.login: person for person in people}
    for each in joiners:
        each.colleague = by_login.get(each.arguments["like"])


def load_plans(proposals: list[Proposal]) -> None:
    """Fetch what showing the plans among these takes, for all of them at once."""
    plans = [each for each in proposals if each.definition.is_plan]
    steps = Proposal.objects.filter(link=Proposal.Link.STEP).order_by("position")
    prefetch_related_objects(plans, "target", "approvers", Prefetch("followers", steps, to_attr="steps"))


@dataclass(frozen=True)
class Precedents:
    """How the latest proposals of the same operation, on the same resource, were decided."""

    confirmed: int
    edited: int
    reasons: dict[str, int]  # Rejections, by the reason's label.
    examples: list[Proposal]  # Those that the reader may open.


def precedents(member: Member, proposal: Proposal) -> Precedents:
    alike = Proposal.objects.filter(
        operation=proposal.operation, resource=proposal.resource, decided_at__isnull=False
    )
    alike = alike.exclude(subject_id=proposal.subject_id).exclude(
        status=Proposal.Status.REJECTED, reason_code=""
    )
    latest = _with_names(alike).prefetch_related("subject_row").order_by("-decided_at")[:50]
    decided = [each for each in latest if not each.subject.confidential]
    confirmed = sum(bool(each.decided_as) for each in decided)
    reasons = Counter(each.get_reason_code_display() for each in decided if each.reason_code)
    examples = [each for each in decided[:5] if each.is_visible_to(member)]
    return Precedents(confirmed, len(decided) - confirmed - reasons.total(), dict(reasons), examples)


def inbox(member: Member) -> QuerySet[Proposal]:
    waiting = Proposal.objects.filter(
        status=Proposal.Status.PENDING, approvers__member=member, approvers__has_confirmed=False
    )
    return _with_names(without_revenue(member, waiting)).order_by("created_at")


def without_revenue(member: Member, proposals: QuerySet[Proposal]) -> QuerySet[Proposal]:
    """For someone outside that team, from the moment that they leave it."""
    return proposals if revenue.is_on_team(member) else proposals.exclude(operation__in=FOR_REVENUE)


def left_to_revenue_team(member: Member) -> list[Proposal]:
    """Changes to the CRM that are to be made by hand, or checked."""
    if not revenue.is_on_team(member):
        return []
    left = Proposal.objects.filter(
        operation__in=FOR_REVENUE, status__in=[Proposal.Status.MANUAL, Proposal.Status.UNKNOWN]
    )
    oldest = _with_names(left).prefetch_related("subject_row").order_by("created_at", "pk")[:50]
    return [each for each in oldest if each.is_visible_to(member)]


def recently_decided(member: Member) -> list[Proposal]:
    return _latest_visible(
        member,
        Proposal.objects.filter(
            Q(decided_by=member) | Q(pk__in=Approval.objects.filter(member=member).values("proposal"))
        ),
    )


def scheduled(member: Member) -> list[Proposal]:
    """Confirmed changes that wait for their time, and temporary access that is yet to end."""
    if not member.is_staff:
        return []
    waiting = _with_names(Proposal.objects.filter(status=Proposal.Status.SCHEDULED)).order_by("due_at")
    return [each for each in waiting.prefetch_related("subject_row")[:50] if each.is_visible_to(member)]


def confirmed_alone(member: Member) -> list[Proposal]:
    """What an admin confirmed with no second person. Every admin is shown these."""
    alone = Proposal.objects.filter(approvals__capacity=Capacity.REQUESTING_ADMIN)
    return _latest_visible(member, alone) if member.is_admin else []


def subjects_asked_of(member: Member) -> QuerySet[Approver, Any]:
    """Ids of the subjects that someone sees through being asked: as one of a team, only while it waits."""
    in_person = Q(capacity__in=[*policy.PERSONAL, Capacity.STAND_IN])
    waiting = Q(proposal__status=Proposal.Status.PENDING, has_confirmed=False)
    return Approver.objects.filter(
        in_person | waiting if member.is_staff else in_person, member=member
    ).values("proposal__subject_id")


def _latest_visible(member: Member, proposals: QuerySet[Proposal]) -> list[Proposal]:
    latest = _with_names(proposals).prefetch_related("subject_row").order_by("-created_at")[:10]
    return [proposal for proposal in latest if proposal.is_visible_to(member)]


def _with_names(proposals: QuerySet[Proposal]) -> QuerySet[Proposal]:
    return proposals.select_related("requester", "target", "resource", "decided_by")


def open_changes_on(*subjects: UUID) -> QuerySet[Proposal]:
    """A drafted reply is no change. It blocks nothing, and is withdrawn when its ticket moves on.

    The revenue team's changes go on beside a ticket, and block nothing either.
    """
    undone = Proposal.objects.filter(subject_id__in=subjects, status__in=Proposal.OPEN)
    return undone.exclude(operation__in=[SEND_REPLY.name, *FOR_REVENUE])
