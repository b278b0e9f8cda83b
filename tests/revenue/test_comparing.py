from dataclasses import replace
from decimal import Decimal
from unittest.mock import patch

import pytest

from neuradesk.connectors import reading
from neuradesk.connectors.crm import CrmDeal
from neuradesk.core.errors import Invalid
from neuradesk.revenue import reports, runs
from neuradesk.revenue.snapshots.writing import to_csv
from tests.revenue.reviewing import changed, day, healthy, review, set_playbook, waiting


@pytest.fixture(autouse=True)
def desk(revenue_desk):
    set_playbook(revenue_desk)
    return revenue_desk


def raised(run):
    return [(each.deal_id, each.code) for each in reports.raised(run)]


def priced(deals, sign):
    return to_csv(replace(deal, amount=f"{sign}{deal.amount}") for deal in deals)


def from_salesforce(deals, ending=""):
    return [replace(deal, deal_id=f"006{n:012}{ending}") for n, deal in enumerate(deals)]


def test_a_pair_does_not_inherit_the_past_of_another_with_the_same_ids():
    review(changed(healthy(), close_date=day(90)), healthy())
    old = [replace(deal, close_date=day(200), last_activity_date=day(99)) for deal in healthy()]
    for _ in range(2):
        run = review(changed(old, close_date=day(230)), old, as_of=day(100))
        assert raised(run) == [("D-0", "close_date_slipped")]


def test_a_deal_that_is_as_it_was_left_keeps_its_past_across_a_gap():
    review(slipped := changed(healthy(), close_date=day(90)), healthy())
    old = changed(slipped, next_step="Write")
    assert raised(review(changed(old, close_date=day(120)), old)) == [("D-0", "repeated_slip")]


def test_a_file_of_corrupt_rows_does_not_cut_a_pipeline_off_from_its_findings():
    review(deals := changed(healthy(), next_step=""))
    review([replace(deal, stage="Renamed") for deal in deals], deals)
    run = review(healthy())
    assert (run.doubt, run.resolved, waiting()) == ("", 1, [])


def test_a_single_file_in_another_currency_is_refused_unless_it_is_another_pipeline():
    review(priced(healthy(), "€"))
    with pytest.raises(Invalid, match="export both in one currency"):
        review(priced(healthy(), "£"))
    assert review(priced(healthy(account="Other"), "£")).doubt == "unrelated"


def test_the_last_snapshot_settles_a_single_files_ambiguous_column():
    deals = [replace(deal, amount=Decimal(20_000)) for deal in healthy()]
    ambiguous = to_csv(deals).replace(b",20000,", b",20.000,")
    with pytest.raises(Invalid, match="thousands or decimals"):
        review(ambiguous)
    review(deals)
    assert raised(review(ambiguous)) == []
    with pytest.raises(Invalid, match="thousands or decimals"):
        review(ambiguous.replace(b"Account", b"Other"))


def test_short_and_long_salesforce_ids_pair_from_a_file_and_from_the_crm(desk):
    desk.connect_crm()
    review(from_salesforce(healthy()))
    run = review(longer := from_salesforce(changed(healthy(), amount=Decimal(9_000)), "AAA"))
    assert (run.doubt, raised(run)) == ("", [("006000000000000", "amount_dropped")])
    fields = ("account", "owner", "stage", "amount", "close_date", "last_activity_date", "next_step")
    listed = [CrmDeal(id=deal.deal_id, **{name: getattr(deal, name) for name in fields}) for deal in longer]
    with patch.object(type(reading.crm()), "deals", return_value=listed):
        run = runs.from_crm(desk["revenue"])
        desk.work()
    run.refresh_from_db()
    assert (run.state, run.doubt, run.still_open, raised(run)) == ("done", "", 1, [])
