import json
import random
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal

import numpy as np
import pytest

from neuradesk.revenue.odds.features import Features
from neuradesk.revenue.odds.fitting import Basis, fit, split
from neuradesk.revenue.odds.history import closed_deals
from neuradesk.revenue.snapshots.values import Deal

START, TODAY = date(2024, 1, 1), date(2026, 6, 1)
WON, LOST = "Closed Won", "Closed Lost"
SKILL = {"Ana": 0.15, "Ben": 0.4, "Cy": 0.6, "Di": 0.85}


def opened(count, rng):
    return [
        Deal(
            f"D{rng.getrandbits(60)}",
            account=f"Account {rng.randrange(30)}",
            owner=rng.choice(list(SKILL)),
            stage=rng.choice(["Qualification", "Negotiation"]),
            amount=Decimal(rng.randrange(1_000, 90_000)),
            segment=rng.choice(["SMB", "Enterprise"]),
            created_date=START + timedelta(rng.randrange(700)),
        )
        for _ in range(count)
    ]


def ended(deal, won, rng):
    return replace(
        deal, stage=WON if won else LOST, close_date=deal.created_date + timedelta(rng.randrange(60))
    )


def export(chance, count=1500, seed=1, on_close=lambda deal: deal, while_open=lambda deal: deal):
    """One snapshot, in which closed deals stand beside open ones."""
    rng = random.Random(seed)
    closed = [on_close(ended(deal, rng.random() < chance(deal), rng)) for deal in opened(count, rng)]
    return closed_deals([(TODAY, closed + [while_open(deal) for deal in opened(300, rng)])], WON, LOST)


def test_a_planted_signal_is_found_and_calibrated():
    odds = fit(export(lambda deal: SKILL[deal.owner], count=4000))
    fresh = opened(800, random.Random(2))
    chances = np.array(odds.of(fresh, TODAY))
    assert odds.basis == Basis.MODEL
    assert "beat the base rate" in odds.statement
    for owner, truth in SKILL.items():
        assert chances[[deal.owner == owner for deal in fresh]].mean() == pytest.approx(truth, abs=0.05)


def test_the_stage_is_learnt_from_earlier_snapshots():
    rng, truth = random.Random(3), {"Qualification": 0.2, "Negotiation": 0.7}
    deals = opened(1500, rng)
    looks = sorted(((deal.created_date, [deal]) for deal in deals), key=lambda look: look[0])
    last = [ended(deal, rng.random() < truth[deal.stage], rng) for deal in deals]
    odds = fit(closed_deals([*looks, (TODAY, last)], WON, LOST))
    for stage, chance in truth.items():
        fresh = [replace(deal, stage=stage, created_date=TODAY) for deal in deals]
        assert np.mean(odds.of(fresh, TODAY)) == pytest.approx(chance, abs=0.05)


def test_a_feature_that_the_trial_did_not_cover_is_not_used():
    closed = export(lambda deal: SKILL[deal.owner])
    for each in closed[-40:]:
        each.looks[0][1].amount = Decimal(90_000 if each.won else 1_000)
    odds = fit(closed)
    assert odds.basis == Basis.MODEL
    assert len(set(odds.of([Deal("1", amount=Decimal(amount)) for amount in (1_000, 90_000)], TODAY))) == 1


def test_pure_noise_falls_back_to_the_base_rate_and_says_so():
    fits = [fit(export(lambda deal: 0.3, count=400, seed=seed)) for seed in range(20)]
    assert {odds.basis for odds in fits} == {Basis.BASE_RATE}
    assert fits[0].of([Deal("1", owner="Ana"), Deal("2")], TODAY) == [fits[0].won / 400] * 2
    assert "did not beat it by more than chance" in fits[0].statement


def when_lost(**changes):
    return lambda deal: replace(deal, **changes) if deal.stage == LOST else deal


LEAKS = {
    "the amount is zeroed": {"on_close": when_lost(amount=Decimal(0))},
    "activity stops": {"on_close": when_lost(last_activity_date=START, next_step="None")},
    "losses take longer": {
        "on_close": lambda deal: replace(
            deal, created_date=deal.close_date - timedelta(200 if deal.stage == LOST else 5)
        )
    },
    "a win fills the account in": {
        "on_close": when_lost(account=""),
        "while_open": lambda deal: replace(deal, account=""),
    },
    "a loss empties the segment": {"on_close": when_lost(segment="")},
    "a loss changes the owner": {"on_close": when_lost(owner="Archive")},
}


@pytest.mark.parametrize("leak", LEAKS)
def test_what_is_known_only_at_close_is_not_used(leak):
    odds = fit(export(lambda deal: 0.5, **LEAKS[leak]))
    assert odds.basis == Basis.BASE_RATE
    assert odds.trial.brier == pytest.approx(0.25, abs=0.01)


def test_a_field_that_open_deals_often_lack_is_not_taken_from_closed_ones():
    closed = export(
        lambda deal: 0.5, while_open=lambda deal: replace(deal, account=deal.account * (deal.owner == "Di"))
    )
    assert {(bool(deal.account), bool(deal.owner)) for each in closed for _, deal in each.looks} == {
        (False, True)
    }


def test_win_rates_count_only_deals_closed_before():
    closed = export(lambda deal: 0.5, count=300)
    day = closed[150].closed_on
    flipped = [replace(each, won=not each.won) if each.closed_on >= day else each for each in closed]
    rows = [Features(history).of([(day, closed[150].looks[0][1])])[0, :3] for history in (closed, flipped)]
    assert rows[0].all()
    assert (rows[0] == rows[1]).all()
    assert all(seen <= each.closed_on for each in closed for seen, _ in each.looks)
    earlier, later = split(closed)
    assert earlier[-1].closed_on < later[0].closed_on


def test_a_deal_is_followed_through_snapshots():
    days = [START + timedelta(7 * week) for week in range(3)]
    stages = {"reopened": ["Proposal", LOST, "Proposal"], "lost": ["Proposal", LOST, LOST]}
    snapshots = [
        (day, [Deal(key, stage=seen[week], close_date=TODAY) for key, seen in stages.items()])
        for week, day in enumerate(days)
    ]
    [only] = closed_deals(snapshots, WON, LOST)
    assert (only.won, only.closed_on, only.looks) == (False, days[1], [(days[0], snapshots[0][1][1])])


@pytest.mark.parametrize(("count", "chance"), [(0, 0.5), (19, 0.5), (500, 1)])
def test_with_no_usable_history_the_probability_is_labelled_assumed(count, chance):
    odds = fit(export(lambda deal: chance, count))
    assert (odds.basis, odds.of([Deal("1")], TODAY)) == (Basis.ASSUMED, [0.5])
    assert "assumed, not measured" in odds.statement


@pytest.mark.parametrize("more", [{"count": 150}, {"on_close": lambda deal: replace(deal, close_date=None)}])
def test_short_or_undated_history_gives_the_base_rate_untested(more):
    odds = fit(export(lambda deal: SKILL[deal.owner], **more))
    assert odds.basis == Basis.UNTESTED
    assert "too little dated history" in odds.statement


def test_the_record_is_plain_json_and_odd_deals_get_a_probability():
    odds = fit(export(lambda deal: SKILL[deal.owner]))
    text = json.dumps(odds.record, allow_nan=False)
    model = json.loads(text)["model"]
    assert max(zip(model["weights"], model["features"], strict=True))[1] == "owner win rate"
    assert "Ana" not in text
    odd = [
        Deal("1"),
        Deal("2", stage="New", amount=Decimal(-5), created_date=date.max),
        Deal("3", amount=Decimal("1e30")),
    ]
    assert all(0.3 < chance < 0.7 for chance in odds.of(odd, TODAY))
    assert odds.of([], TODAY) == []
