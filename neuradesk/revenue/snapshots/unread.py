"""Which of the deals that a snapshot lacks may be in its corrupt rows, and so have not vanished."""

import re
from bisect import bisect
from collections import defaultdict
from itertools import pairwise

from neuradesk.revenue.snapshots.values import Deal, Snapshot

MOST_ALIKE = 100  # Past this many deals of one account, they are not told apart.


def in_corrupt_rows(absent: set[str], earlier: Snapshot, later: Snapshot) -> set[str]:
    """A row is known by its id, else by its account, else by the rows around it."""
    if not (absent and later.bad_rows):
        return set()
    present = {deal.deal_id for deal in later.deals}
    found = {row.deal_id for row in later.bad_rows} & absent
    by_account = defaultdict(list)
    for deal in earlier.deals:
        if deal.deal_id in absent and deal.deal_id not in found:
            by_account[deal.account].append(deal)
    unknown = []
    for row in later.bad_rows:
        if row.deal_id in absent or row.deal_id in present or (row.deal_id and row.aligned):
            continue
        words = {word for cell in row.cells for word in (cell, *re.split(r'[\s,;|"]+', cell))}
        account = next((cell for cell in row.cells if cell in by_account), "")
        # In a row that is in order, a number is an amount, and no id.
        if not row.aligned and (named := absent & words):
            found |= named
        elif account and len(by_account[account]) <= MOST_ALIKE:
            found |= _most_alike(by_account[account], words)
        else:
            unknown.append(row.line)
    return found | (_between(unknown, earlier, later) & absent if unknown else set())


def _most_alike(deals: list[Deal], words: set[str]) -> set[str]:
    def likeness(deal: Deal) -> int:
        return len(words & set(map(str, (deal.owner, deal.amount, deal.created_date, deal.next_step))))

    best = max(map(likeness, deals))
    return {deal.deal_id for deal in deals if likeness(deal) == best}


def _between(lines: list[int], earlier: Snapshot, later: Snapshot) -> set[str]:
    """The deals that stood where these lines stand. If the files are in different orders, any may have."""
    ids = list(dict.fromkeys(deal.deal_id for deal in earlier.deals))
    place = {deal_id: at for at, deal_id in enumerate(ids)}
    first_lines = {deal.deal_id: deal.line for deal in reversed(later.deals) if deal.deal_id in place}
    kept = sorted((line, place[deal_id]) for deal_id, line in first_lines.items())
    places = [-1, *(at for _, at in kept), len(ids)]
    if any(one > other for one, other in pairwise(places)) or not all(first_lines.values()):
        return set(ids)
    gaps = {bisect(kept, (line, 0)) for line in lines}
    return {deal_id for gap in gaps for deal_id in ids[places[gap] + 1 : places[gap + 1]]}
