"""What people decided at the gate about the same kind of finding on similar deals."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal
from uuid import UUID

from django.db.models import Window
from django.db.models.functions import RowNumber

from neuradesk.approvals.models import Proposal
from neuradesk.revenue.models import Finding
from neuradesk.revenue.packing import unpack_deal
from neuradesk.revenue.snapshots.values import Deal

Verdict = Literal["approved", "edited", "rejected"]

MOST_SHOWN = 5
LATEST_OF_A_CODE = 200
LIKE_SIZE = 2  # Amounts are alike within this factor.


@dataclass(frozen=True, slots=True)
class Precedent:
    finding: UUID
    deal: Deal  # as it was then
    verdict: Verdict
    reason_code: str  # a `Proposal.Reason`, or empty
    decided_at: datetime
    alike: tuple[str, ...]  # of "account", "stage", "size" and "segment"


def precedents(findings: Sequence[Finding]) -> dict[UUID, list[Precedent]]:
    """For each finding, the most alike first and then the latest. One query, however many there are."""
    decided = defaultdict[tuple[str, str], list[tuple[UUID, Deal, Verdict, str, datetime]]](list)
    rows = (
        Finding.objects.filter(code__in={each.code for each in findings})
        .filter(decided_at__isnull=False, proposal__isnull=False)
        .annotate(place=Window(RowNumber(), partition_by="code", order_by=["-decided_at", "pk"]))
        .filter(place__lte=LATEST_OF_A_CODE)
        .order_by("-decided_at", "pk")
        .values_list(
            *("pk", "code", "field", "facts", "decided_at"),
            *("proposal__status", "proposal__link", "proposal__reason_code"),
        )
    )
    for pk, code, field, facts, at, status, link, reason in rows:
        decided[code, field].append((pk, unpack_deal(facts["deal"]), _verdict(status, link), reason, at))

    found = {}
    for finding in findings:
        similar = [
            Precedent(pk, deal, verdict, reason, at, alike)
            for pk, deal, verdict, reason, at in decided[finding.code, finding.field]
            if pk != finding.pk and (alike := tuple(_likenesses(finding.deal, deal)))
        ]
        found[finding.pk] = sorted(similar, key=lambda each: -len(each.alike))[:MOST_SHOWN]
    return found


def _verdict(status: str, link: str) -> Verdict:
    if status == Proposal.Status.REJECTED:
        return "rejected"
    return "edited" if link == Proposal.Link.EDIT else "approved"


def _likenesses(one: Deal, other: Deal) -> Iterator[str]:
    for name in ("account", "stage", "segment"):
        if (value := getattr(one, name).casefold()) and value == getattr(other, name).casefold():
            yield name
    if one.amount and other.amount and 1 / LIKE_SIZE <= one.amount / other.amount <= LIKE_SIZE:
        yield "size"
