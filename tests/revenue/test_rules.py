import gc
import json
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from random import Random

import pytest

from neuradesk.core.errors import Invalid
from neuradesk.revenue.rules.memory import Memory
from neuradesk.revenue.rules.pairing import pair
from neuradesk.revenue.rules.playbook import default_playbook, parse_playbook
from neuradesk.revenue.rules.screening import screen
from neuradesk.revenue.snapshots.values import BadRow, Deal, Snapshot

TODAY = date(2026, 5, 12)


def day(offset):
    return TODAY + timedelta(offset)


DEAL = Deal("D1", "Initech", "Ana Ruiz", "Proposal", Decimal(5000), day(40), day(-1), "Send the quote")


def but(**cells):
    return replace(DEAL, **cells)


def review(old, new, days=0, history=None, playbook="", bad_rows=()):
    old, new = ([each] if isinstance(each, Deal) else each for each in (old, new))
    rules = parse_playbook(f"version: 1\n{playbook}") if playbook else default_playbook()
    return screen(Snapshot("old", old), Snapshot("new", new, list(bad_rows)), rules, day(days), history)


def only(*arguments, **more):
    [finding] = review(*arguments, **more).findings
    return finding


def codes(screening):
    return [finding.code for finding in screening.findings]


@pytest.mark.parametrize(
    ("new", "action", "words"),
    [
        (but(close_date=day(70)), "insight", "slipped from 21 June 2026 to 21 July 2026. Check that the"),
        (but(stage="Prospecting"), "nudge", "went back from Proposal to Prospecting. Ask the owner to"),
        (but(amount=Decimal("2500.5")), "nudge", "dropped from 5,000 to 2,500.50."),
        (but(amount=Decimal(10_000)), "nudge", "jumped from 5,000 to 10,000."),
        (but(close_date=day(-1)), "update", "is still open. Set the close date to 11 June 2026."),
        (but(last_activity_date=day(-60)), "nudge", "no activity since 13 March 2026."),
        (but(next_step=""), "nudge", "no next step. Ask the owner to add a next step."),
        (but(amount=None), "update", "The amount is empty. It was 5,000. Set the amount to 5,000."),
        (but(stage=""), "nudge", "The stage is empty. It was Proposal."),
        (but(owner=""), "insight", "It was Ana Ruiz. Fill in the owner."),
        ([but(), but()], "insight", "This id is on 2 rows."),
        ([but(deal_id="D10"), DEAL], "insight", "Deal D1 has the same account"),
        ([], "insight", "is no longer listed"),
    ],
)
def test_one_fault_gives_one_finding_with_its_words_and_action(new, action, words):
    finding = only(DEAL, new)
    assert finding.action == action
    assert words in f"{finding.sentence} {finding.recommendation}"


def test_a_win_that_is_undone_has_regressed():
    finding = only(but(stage="Closed Won"), but(stage="Closed Lost"))
    assert (finding.code, finding.before, finding.after) == ("stage_regressed", "Closed Won", "Closed Lost")


def test_a_deal_with_no_activity_yet_is_silent_from_its_creation():
    deal = but(last_activity_date=None, created_date=TODAY)
    assert not review(deal, deal, 29).findings
    assert "since the deal was created on 12 May 2026" in only(deal, deal, 30).sentence


def test_a_fingerprint_outlasts_the_days_and_changes_with_the_facts():
    bad = but(stage="Prospecting", close_date=day(-5), last_activity_date=day(-60), next_step="", amount=None)
    bad.created_date = day(-200)
    first = review(replace(bad, next_step="Call", amount=Decimal(1), last_activity_date=day(-70)), bad)
    later = review(bad, replace(bad, next_step="TBD"), 45, first.history)
    prints = {finding.fingerprint for finding in first.findings}
    assert len(prints) == 5
    assert {finding.fingerprint for finding in later.findings} == prints

    moved = review(bad, replace(bad, close_date=day(-4), last_activity_date=day(-50)), 0, first.history)
    changed = [finding.code for finding in moved.findings if finding.fingerprint not in prints]
    assert changed == ["close_date_past", "no_recent_activity"]


def test_the_fingerprint_of_a_change_holds_both_values_however_they_are_spelt():
    def fingerprint(before, after):
        return only(but(amount=Decimal(before)), but(amount=Decimal(after))).fingerprint

    assert fingerprint("900", "100") == fingerprint("900.0", "100.00") != fingerprint("800", "100")


def test_slips_are_counted_once_however_often_and_in_whatever_order_pairs_are_reviewed():
    a, b, c = (but(close_date=day(days), last_activity_date=day(9)) for days in (40, 70, 100))
    b.stage = c.stage = "Negotiation"
    first = review(a, b)
    assert review(a, b, 1, first.history) == first
    second = review(b, c, 7, first.history)
    assert (codes(first), codes(second)) == (["close_date_slipped"], ["repeated_slip"])
    assert "has slipped 2 times" in second.findings[0].sentence
    assert review(b, c, 8, second.history) == second
    again = review(a, b, 0, second.history)
    assert (again.findings, again.history) == (first.findings, second.history)
    memory = second.history["D1"]
    assert Memory.from_json(json.loads(json.dumps(memory.as_json()))) == memory


def test_a_later_stage_is_timed_from_the_first_review_that_saw_it():
    deal = but(created_date=day(-400), close_date=day(300), last_activity_date=day(85))
    first = review(deal, deal)
    assert not first.findings
    assert "in Proposal since at least 12 May 2026" in only(deal, deal, 90, first.history).sentence
    back = review(replace(deal, stage="Qualification"), deal, 90, first.history)
    assert (back.findings, back.history["D1"].since) == ([], day(90))


def test_a_deal_seen_returning_to_the_first_stage_is_not_timed_from_its_creation():
    deal = but(stage="Prospecting", created_date=day(-400))
    returned = review(DEAL, deal)
    assert codes(returned) == ["stage_regressed"]
    assert not review(deal, deal, 7, returned.history).findings


@pytest.mark.parametrize("row", [BadRow(2, "bad", "D1"), BadRow(2, "bad")])
def test_a_corrupt_row_is_not_judged_and_its_memory_is_kept(row):
    history = review(DEAL, DEAL).history
    for old in [DEAL, []] if row.deal_id else [DEAL]:
        result = review(old, [], 1, history, bad_rows=[row])
        assert (result.findings, result.history, result.unjudged) == ([], history, {"D1"})


def test_a_deal_that_closed_or_left_is_forgotten():
    history = review(DEAL, DEAL).history
    assert review(DEAL, but(stage="Closed Won"), 1, history).history == {}
    assert review(DEAL, [], 1, history).history == {}


def test_rows_of_one_id_that_disagree_are_only_a_duplicate():
    rows = [DEAL, but(amount=Decimal(1), next_step="")]
    assert only(DEAL, rows) == only(DEAL, rows[::-1])
    assert review(DEAL, rows).unjudged == {"D1"}
    assert not review(rows, but(amount=Decimal(9000))).findings


@pytest.mark.parametrize(
    ("amount", "days", "playbook", "risk", "clears"),
    [
        (9_999, 0, "", "low", True),
        (10_000, 0, "", "low", False),
        (100_000, 0, "", "medium", False),
        (9_999, 38, "", "medium", False),
        (100_000, 38, "", "high", False),
        (9_999, 38, "quarter_end: {last_days: 0}", "low", True),
        (9_999, 0, "autonomy: {insight: {low: approve}}", "low", False),
    ],
)
def test_size_and_the_quarters_end_raise_the_risk_and_stop_clearing(amount, days, playbook, risk, clears):
    old = but(amount=Decimal(amount), last_activity_date=day(days))
    finding = only(old, replace(old, close_date=day(70)), days, playbook=playbook)
    assert (finding.risk, finding.clears_itself) == (risk, clears)


def test_no_playbook_lets_a_nudge_an_update_or_an_unknown_amount_clear():
    lax = "risks: {close_date_past: low, missing_field: low}\n"
    for mode in ("approve", "report"):
        playbook = f"{lax}autonomy: {{nudge: {{low: {mode}}}, update: {{low: {mode}}}}}"
        found = review(DEAL, but(close_date=day(-1), next_step=""), playbook=playbook).findings
        actions = ["update", "nudge"] if mode == "approve" else ["insight", "insight"]
        assert [(each.action, each.clears_itself) for each in found] == [(each, False) for each in actions]
    found = review(but(amount=None), but(amount=None, close_date=day(70)), playbook=lax).findings
    assert [each.clears_itself for each in found] == [False, False]


def test_an_absurd_day_is_refused():
    with pytest.raises(Invalid, match="Check the year"):
        screen(Snapshot("old", []), Snapshot("new", []), default_playbook(), date.min)


def test_pairing_agrees_with_looking_each_id_up():
    random = Random(0)
    for _ in range(2000):
        old, new = ([Deal(random.choice("abcdefgh")) for _ in range(random.randrange(6))] for _ in range(2))
        old_ids, new_ids = ([deal.deal_id for deal in deals] for deals in (old, new))
        found = pair(old, new)
        assert [deal.deal_id for deal in found.earlier] == [each * (each in old_ids) for each in new_ids]
        assert set(found.absent) == set(old_ids) - set(new_ids)
        assert set(found.repeated_before) == {each for each in old_ids if old_ids.count(each) > 1}
        assert set(found.repeated) == {each for each in new_ids if new_ids.count(each) > 1}


def test_screening_leaves_the_garbage_collector_running():
    review(DEAL, DEAL)
    assert gc.isenabled()


def test_the_collector_stays_on_when_another_threads_pause_ends_just_as_this_one_begins(monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(gc, "isenabled", lambda: False)
        screen(Snapshot("old", []), Snapshot("new", [DEAL]), default_playbook(), TODAY)
    assert gc.isenabled()
