"""Money at risk: a deal's win probability times the amount that a finding puts in doubt."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from statistics import median_low

from neuradesk.revenue.odds.fitting import Odds
from neuradesk.revenue.rules.findings import Finding
from neuradesk.revenue.rules.values import Code
from neuradesk.revenue.snapshots.values import Deal

NOTHING, CENT = Decimal(0), Decimal("0.01")


@dataclass(frozen=True, slots=True)
class Stake:
    probability: float
    in_doubt: Decimal
    is_estimate: bool  # The deal has no amount, so `in_doubt` is the last one known or a typical one.

    @property
    def at_risk(self) -> Decimal:
        return (self.in_doubt * Decimal(self.probability)).quantize(CENT)


def weigh(findings: Sequence[Finding], odds: Odds, open_deals: Iterable[Deal], as_of: date) -> list[Stake]:
    """One for each finding. The median of `open_deals` stands in for an amount that was never known."""
    typical = median_low([deal.amount for deal in open_deals if deal.amount and deal.amount > 0] or [NOTHING])
    earlier = {each.deal_id: each.before for each in findings if each.field == "amount"}
    chances = odds.of([each.deal for each in findings], as_of)
    stakes = []
    for finding, chance in zip(findings, chances, strict=True):
        amount, before = finding.deal.amount, earlier.get(finding.deal_id)
        if amount is None:
            in_doubt = before if isinstance(before, Decimal) else typical
        elif finding.code in (Code.AMOUNT_DROPPED, Code.AMOUNT_JUMPED) and isinstance(before, Decimal):
            in_doubt = amount - before
        else:
            in_doubt = amount
        stakes.append(Stake(chance, abs(in_doubt), amount is None))
    return stakes
