"""What ends a finding that the latest snapshot did not raise again."""

from neuradesk.revenue.models import Finding
from neuradesk.revenue.reviewing.comparing import Comparison
from neuradesk.revenue.rules import findings, values
from neuradesk.revenue.rules.playbook import Playbook
from neuradesk.revenue.rules.screening import Screening
from neuradesk.revenue.rules.values import Code
from neuradesk.revenue.snapshots.values import Deal

Resolution = Finding.Resolution
State = Finding.State

SLIPS = (Code.CLOSE_DATE_SLIPPED, Code.REPEATED_SLIP)
# Only one pair of snapshots raises each of these, so the next one's silence resolves nothing.
CHANGES = {*values.CHANGES, Code.DEAL_VANISHED}


def topic(finding: Finding | findings.Finding) -> tuple[str, str, str]:
    return finding.deal_id, finding.field, SLIPS[0] if finding.code in SLIPS else finding.code


class Resolver:
    def __init__(
        self, comparison: Comparison, screening: Screening, playbook: Playbook, gone: set[str] | None
    ):
        """`gone` are the ids known to have left the pipeline. None means every one that is not listed."""
        self.deals = {deal.deal_id: deal for deal in comparison.new.deals}
        self.unjudged, self.gone, self.stages = screening.unjudged, gone, playbook.stages
        self.topics = set(map(topic, screening.findings))
        self.is_unchanged = comparison.old.deals == comparison.new.deals

    def __call__(self, finding: Finding) -> Resolution | None:
        deal = self.deals.get(finding.deal_id)
        if finding.deal_id in self.unjudged:
            return None
        if topic(finding) in self.topics:
            return Resolution.REPLACED
        if deal is None and finding.code != Code.DEAL_VANISHED:
            return Resolution.GONE if self.gone is None or finding.deal_id in self.gone else None
        if deal and self._has_closed(finding, deal):
            return Resolution.CLOSED
        if finding.code in CHANGES:
            if deal and self._is_undone(finding.found, deal):
                return Resolution.FIXED
            return None if finding.state == State.OPEN or self.is_unchanged else Resolution.SETTLED
        if finding.state == State.REJECTED and finding.code != Code.DUPLICATE_DEAL:
            # Only a threshold has moved, and the rejection must hold when it moves back.
            return None if getattr(deal, finding.field) == finding.found.after else Resolution.FIXED
        return Resolution.FIXED

    def _has_closed(self, finding: Finding, deal: Deal) -> bool:
        """A deal that went from won to lost was closed when that was found."""
        return deal.stage in (self.stages.won, self.stages.lost) and deal.stage != finding.deal.stage

    def _is_undone(self, found: findings.Finding, deal: Deal) -> bool:
        now, was = getattr(deal, found.field), found.before
        if found.code is Code.DEAL_VANISHED:
            return True
        if found.code is Code.STAGE_REGRESSED:
            order = self.stages.open
            return now in order and was in order and order.index(now) >= order.index(str(was))
        if now is None:
            return False
        return bool(now >= was if found.code is Code.AMOUNT_DROPPED else now <= was)
