from datetime import date
from decimal import Decimal

from neuradesk.revenue.odds.fitting import Basis, Odds
from neuradesk.revenue.odds.stakes import weigh
from neuradesk.revenue.rules.findings import Finding
from neuradesk.revenue.rules.values import Action, Code, Risk
from neuradesk.revenue.snapshots.values import Deal

A_QUARTER, TODAY = Odds(Basis.UNTESTED, 25, 75), date(2026, 6, 1)
OTHERS = [Deal("x", amount=amount and Decimal(amount)) for amount in (None, 0, 100, 200, 9_000_000)]


def found(code, amount, field="close_date", before=None):
    deal = Deal("1", amount=None if amount is None else Decimal(amount))
    return Finding(
        deal, code, field, before and Decimal(before), None, None, Risk.LOW, Action.INSIGHT, None, False
    )


def weighed(*findings, others=OTHERS):
    return [(stake.at_risk, stake.is_estimate) for stake in weigh(findings, A_QUARTER, others, TODAY)]


def test_a_finding_puts_the_deals_amount_in_doubt_and_a_change_only_the_difference():
    assert weighed(found(Code.CLOSE_DATE_PAST, 1000)) == [(250, False)]
    assert weighed(found(Code.DEAL_VANISHED, 1000)) == [(250, False)]
    assert weighed(found(Code.AMOUNT_DROPPED, 0, "amount", 1000)) == [(250, False)]
    jump, past = found(Code.AMOUNT_JUMPED, 1000, "amount", 200), found(Code.CLOSE_DATE_PAST, 1000)
    assert weighed(jump, past) == [(200, False), (250, False)]


def test_a_missing_amount_is_estimated_from_the_last_known_or_the_median():
    past = found(Code.CLOSE_DATE_PAST, None)
    assert weighed(past, found(Code.MISSING_FIELD, None, "amount", 1000)) == [(250, True)] * 2
    assert weighed(past) == [(50, True)]
    assert weighed(past, others=[]) == [(0, True)]
