"""Closed deals as they looked while open. Nothing that is known only at close gets past this file."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date

from neuradesk.revenue.snapshots.values import Deal

LASTING = ("account", "owner", "segment")  # Closing a deal should leave these alone.
MOST_FILLED_GAP, MOST_FAMILIAR_GAP = 0.05, 0.15


@dataclass(frozen=True, slots=True)
class Closed:
    looks: list[tuple[date, Deal]]  # On days when it was open. Never empty.
    closed_on: date  # Orders the deals in time, and is never a feature.
    won: bool


def closed_deals(snapshots: Iterable[tuple[date, Sequence[Deal]]], won: str, lost: str) -> list[Closed]:
    """From each snapshot's day and deals, oldest first. `won` and `lost` name the closed stages."""
    looks = defaultdict[str, list[tuple[date, Deal]]](list)
    ends: dict[str, tuple[date, Deal]] = {}
    for day, deals in snapshots:
        for deal in {deal.deal_id: deal for deal in deals}.values():
            end = ends.get(deal.deal_id)
            if deal.stage not in (won, lost):
                looks[deal.deal_id].append((day, deal))
                ends.pop(deal.deal_id, None)
            elif end is None or end[1].stage != deal.stage:
                ends[deal.deal_id] = day, deal

    unseen = [deal for key, (_, deal) in ends.items() if key not in looks]
    wins, losses = ([deal for deal in unseen if deal.stage == stage] for stage in (won, lost))
    open_deals = [seen[-1][1] for seen in looks.values()]
    kept = [name for name in LASTING if _is_untouched(name, open_deals, wins, losses)]

    found = []
    for key, (day, deal) in ends.items():
        # A lost deal often keeps the close date that was hoped for.
        closed_on = min(deal.close_date or day, day)
        if seen := looks.get(key):
            closed_on = max(closed_on, seen[-1][0])
        else:
            lasting = Deal(key, **{name: getattr(deal, name) for name in kept})
            seen = [(min(deal.created_date or closed_on, closed_on), lasting)]
        found.append(Closed(seen, closed_on, deal.stage == won))
    return sorted(found, key=lambda each: each.closed_on)


def _is_untouched(name: str, *groups: list[Deal]) -> bool:
    """Whether a closed deal's field can stand for what it held while open.

    Not if closing fills it in or empties it, nor if one outcome moves deals to a value such as "Archive".
    """
    open_values, wins, losses = values = [[getattr(deal, name) for deal in group] for group in groups]
    if not all(values):
        return False
    filled = [sum(map(bool, each)) / len(each) for each in values]
    in_use = set(open_values)
    won, lost = (sum(value in in_use for value in each) / len(each) for each in (wins, losses))
    return max(filled) - min(filled) <= MOST_FILLED_GAP and abs(won - lost) <= MOST_FAMILIAR_GAP
