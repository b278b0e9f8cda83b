"""What people decided about the same kind of finding on similar deals."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal
from uuid import UUID

from neuradesk.revenue.snapshots.values import Deal


@dataclass(frozen=True, slots=True)
class Precedent:
    finding: UUID
    deal: Deal  # as it was then
    verdict: Literal["approved", "edited", "rejected"]
    reason_code: str  # a `Proposal.Reason`, or empty
    decided_at: datetime
    alike: tuple[str, ...] = ()  # of "account", "stage", "size" and "segment"
