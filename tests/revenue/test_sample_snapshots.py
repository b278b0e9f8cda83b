"""The demo's pair, and the conversion of the benchmark's data."""

import csv
from datetime import date, timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest

import enterprise_mock
from benchmarks import crm
from enterprise_mock.company import sample_records
from neuradesk.connectors.crm import CrmDeal
from neuradesk.revenue.odds.fitting import Basis, fit
from neuradesk.revenue.odds.history import closed_deals
from neuradesk.revenue.rules.playbook import default_playbook
from neuradesk.revenue.rules.screening import screen
from neuradesk.revenue.snapshots import sample
from neuradesk.revenue.snapshots.contract import DATES
from neuradesk.revenue.snapshots.reading import read, read_pair

STAGES = default_playbook().stages.with_aliases


@pytest.mark.parametrize("today", [date(2027, 1, 2), date(2028, 2, 29), date(2027, 6, 30)])
def test_the_pair_is_mostly_healthy_on_any_day(today):
    old, new = read_pair(*sample.pair(today), STAGES)
    findings = screen(old, new, default_playbook(), today).findings
    assert list(map(str, new.bad_rows)) == ['line 33 (D-1031): amount "2O000" is not a number']
    assert len({each.deal.deal_id for each in findings}) == 13
    assert len({each.code for each in findings}) == 9


def test_the_pair_has_enough_history_for_a_model():
    old, new = read_pair(*sample.pair(today := date(2027, 1, 2)), STAGES)
    history = closed_deals(
        [(today - timedelta(7), old.deals), (today, new.deals)], "Closed Won", "Closed Lost"
    )
    assert fit(history).basis == Basis.MODEL


def test_the_sample_agrees_with_the_mock():
    def rows(path):
        return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))

    folder = Path(enterprise_mock.__file__).with_name("crm_data")
    accounts = {row["id"]: row for row in rows(folder / "accounts.csv")}
    for ours, deal in zip(
        rows(Path(sample.__file__).with_suffix(".csv")), rows(folder / "deals.csv"), strict=True
    ):
        account = accounts[deal["account_id"]]
        assert ours.items() <= (account | deal | {"deal_id": deal["id"], "account": account["name"]}).items()


def test_on_any_first_day_the_pair_has_the_dates_of_the_mock():
    today = date(2031, 8, 9)
    held = {deal["id"]: CrmDeal(**deal) for kind, deal in sample_records(today) if kind == "deal"}
    assert sample.day_in(SimpleNamespace(deal=held.get)) == today
    ours = {deal.deal_id: deal for deal in read(*sample.pair(today)[1], STAGES).deals}
    shared = held.keys() & ours.keys()
    assert len(shared) == 39
    assert all(getattr(ours[key], name) == getattr(held[key], name) for key in shared for name in DATES)


def test_the_template_reads_back():
    found = read(*sample.template(date(2027, 5, 1)), STAGES)
    assert (len(found.deals), found.bad_rows) == (5, [])


def test_converted_history_has_list_prices_whatever_the_outcome(tmp_path):
    (tmp_path / "products.csv").write_text("product,sales_price\nA Pro,500\n")
    (tmp_path / "accounts.csv").write_text("account,employees\nFirm,20\n")
    (tmp_path / "sales_pipeline.csv").write_text(
        "opportunity_id,sales_agent,product,account,deal_stage,engage_date,close_date,close_value\n"
        "W,Ana,APro,Firm,Won,2017-01-01,2017-02-01,480\n"
        "L,Ana,A Pro,Firm,Lost,2017-01-01,2017-02-01,0\n"
        "O,Ana,A Pro,null,Prospecting,,,0\n"
    )
    assert [(deal.stage, deal.amount) for deal in crm.history(tmp_path)] == [
        ("Closed Won", 500),
        ("Closed Lost", 500),
    ]
    [old], [new] = crm.snapshots(tmp_path)
    assert (old.account, old.amount, new.deal_id) == ("", 500, "O")
    assert crm.snapshots(tmp_path) == ([old], [new])
