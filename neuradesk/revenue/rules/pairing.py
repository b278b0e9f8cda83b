"""Matches the rows of two snapshots by id."""

from collections import Counter
from dataclasses import dataclass
from itertools import zip_longest

from neuradesk.revenue.snapshots.values import Deal

UNSEEN = Deal("")  # stands for a deal that the old snapshot does not have
Rows = dict[str, list[Deal]]


@dataclass(frozen=True, slots=True)
class Pairing:
    earlier: list[Deal]  # for each new row, its old one
    absent: dict[str, Deal]  # old rows whose id the new snapshot lacks
    repeated_before: Rows  # the rows of each id that has several
    repeated: Rows


def pair(old: list[Deal], new: list[Deal]) -> Pairing:
    earlier, left = _match(old, new)
    ids = {deal.deal_id for deal in new}
    absent = {deal.deal_id: deal for deal in left if deal.deal_id not in ids}
    if len(ids) == len(new) and len(absent) == len(left):
        return Pairing(earlier, absent, {}, {})
    by_id = {deal.deal_id: deal for deal in old}
    return Pairing([by_id.get(deal.deal_id, UNSEEN) for deal in new], absent, _repeated(old), _repeated(new))


def _match(old: list[Deal], new: list[Deal]) -> tuple[list[Deal], list[Deal]]:
    """Also the old rows left over.

    Two exports are mostly in one order, so both are walked at once and only rows out of step wait in a
    table. One table of every id outgrows the processor's cache, and then each row costs more.
    """
    earlier = [UNSEEN] * len(new)
    waiting: dict[str, Deal] = {}
    wanted: dict[str, int] = {}
    left = []
    for at, (was, deal) in enumerate(zip_longest(old, new)):
        if was and deal and was.deal_id == deal.deal_id:
            earlier[at] = was
            continue
        if was and was.deal_id in wanted:
            earlier[wanted.pop(was.deal_id)] = was
        elif was and was.deal_id in waiting:
            left.append(was)
        elif was:
            waiting[was.deal_id] = was
        if deal and deal.deal_id in waiting:
            earlier[at] = waiting.pop(deal.deal_id)
        elif deal:
            wanted[deal.deal_id] = at
    return earlier, [*left, *waiting.values()]


def _repeated(deals: list[Deal]) -> Rows:
    counts = Counter(deal.deal_id for deal in deals)
    repeated: Rows = {}
    for deal in deals:
        if counts[deal.deal_id] > 1:
            repeated.setdefault(deal.deal_id, []).append(deal)
    return repeated
