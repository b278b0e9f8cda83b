"""Pairs the deals of two snapshots, and finds what only the whole list shows: duplicates and absences."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from itertools import chain, filterfalse
from operator import attrgetter

from neuradesk.core.errors import Invalid
from neuradesk.revenue.rules.findings import Finding
from neuradesk.revenue.rules.judging import UNSEEN, Judge
from neuradesk.revenue.rules.memory import Memory
from neuradesk.revenue.rules.playbook import Playbook
from neuradesk.revenue.rules.values import Code
from neuradesk.revenue.snapshots.unread import in_corrupt_rows
from neuradesk.revenue.snapshots.values import Deal, Snapshot

NOT_A_WORD = re.compile(r"\W+")


@dataclass(frozen=True, slots=True)
class Screening:
    findings: list[Finding]  # by deal id, whatever the order of the rows
    history: dict[str, Memory]  # replaces the one given
    unjudged: set[str]  # ids in a corrupt row or on rows that disagree: their findings are not resolved


def screen(
    old: Snapshot, new: Snapshot, playbook: Playbook, as_of: date, history: Mapping[str, Memory] | None = None
) -> Screening:
    if not 1900 <= as_of.year <= 2200:
        raise Invalid("invalid_date", f"A pipeline cannot be reviewed as of {as_of}. Check the year.")
    history = history or {}
    judge = Judge(playbook, as_of)
    before, repeated_before = _by_id(old.deals)
    now, repeated = _by_id(new.deals)
    disputed_before, disputed = _disputed(repeated_before), _disputed(repeated)

    remembered = {}
    for deal_id, deal in now.items():
        if deal_id not in disputed:
            was = UNSEEN if deal_id in disputed_before else before.get(deal_id, UNSEEN)
            if memory := judge.judge(was, deal, history.get(deal_id)):
                remembered[deal_id] = memory

    for rows in repeated.values():
        if still_open := [row for row in rows if row.stage not in judge.closed]:
            judge.flag(Code.DUPLICATE_DEAL, "deal_id", UNSEEN, min(still_open, key=_content), len(rows))
    for first, *twins in _twins(now, repeated, judge.closed):
        for twin in twins:
            judge.flag(Code.DUPLICATE_DEAL, "deal_id", UNSEEN, twin, first.deal_id)

    absent = {*filterfalse(now.__contains__, chain(before, history))}
    unread = in_corrupt_rows(absent, old, new)
    for deal_id in (absent - unread) & before.keys():
        rows = repeated_before.get(deal_id) or [before[deal_id]]
        if not any(row.stage in judge.closed for row in rows):
            last = min(rows, key=_content)
            judge.flag(Code.DEAL_VANISHED, "stage", last, last)

    unjudged = unread | disputed
    remembered.update({deal_id: history[deal_id] for deal_id in unjudged if deal_id in history})
    return Screening(sorted(judge.findings, key=attrgetter("deal.deal_id")), remembered, unjudged)


def _by_id(deals: list[Deal]) -> tuple[dict[str, Deal], dict[str, list[Deal]]]:
    """One row for each id, and all the rows of those that repeat."""
    one = {deal.deal_id: deal for deal in deals}
    repeated: dict[str, list[Deal]] = {}
    if len(one) < len(deals):
        rows = Counter(deal.deal_id for deal in deals)
        for deal in deals:
            if rows[deal.deal_id] > 1:
                repeated.setdefault(deal.deal_id, []).append(deal)
    return one, repeated


def _disputed(repeated: dict[str, list[Deal]]) -> set[str]:
    """Nothing says which of two differing rows is right, and their order must not decide."""
    return {deal_id for deal_id, rows in repeated.items() if any(row != rows[0] for row in rows)}


def _content(deal: Deal) -> str:
    return repr(deal).rpartition("line=")[0]


def _twins(now: dict[str, Deal], repeated: dict[str, list[Deal]], closed: set[str]) -> list[list[Deal]]:
    """Open deals that are one deal under several ids, the original first."""
    names = {name: NOT_A_WORD.sub("", name.casefold()) for name in {deal.account for deal in now.values()}}
    one: dict[object, Deal] = {}
    groups: dict[str, list[Deal]] = {}
    for deal in now.values():
        if deal.amount and deal.close_date and deal.stage not in closed and deal.deal_id not in repeated:
            account = names[deal.account]
            first = one.setdefault((account, deal.owner, deal.amount, deal.close_date), deal)
            if account and first is not deal:
                groups.setdefault(first.deal_id, [first]).append(deal)

    def age(deal: Deal) -> tuple[object, ...]:
        return deal.created_date or date.max, len(deal.deal_id), deal.deal_id

    return [sorted(group, key=age) for group in groups.values()]
