from decimal import Decimal

import pytest

from neuradesk.connectors import reading
from neuradesk.core import revenue
from tests.crm.proposing import ACCOUNT, carried_out, task, ticket_of, update


@pytest.fixture
def desk(revenue_desk):
    revenue_desk.connect_crm()
    return revenue_desk


def changes(desk):
    return [(each["operation"], each["record_id"]) for each in desk.mock.get("/changes").json()]


def test_reading(desk):
    crm = reading.crm()
    assert [each.name for each in crm.find_accounts("pinecrest")] == ["Pinecrest Bank", "Pinecrest Dental"]
    assert [each.id for each in crm.find_accounts("o'hara & s")] == ["ACC-103"]
    assert crm.find_accounts(" ") == crm.find_accounts("%") == []
    assert {deal.account for deal in crm.overview("ACC-101").deals} == {ACCOUNT}
    assert crm.overview("..") is crm.overview("a/b") is crm.deal("") is crm.deal("D-1") is None
    assert [deal.is_closed for deal in crm.deals()] == [False] * 40
    revenue.set_enabled(False)
    assert reading.crm() is None


def test_an_update_changes_the_mock_and_is_marked_as_simulated(desk):
    proposal = carried_out(desk, update(desk))
    assert (proposal.status, proposal.simulated) == ("executed", True)
    assert reading.crm().deal("D-1001").amount == Decimal("181234.5")
    assert changes(desk) == [("update-deal", "D-1001")]


def test_nothing_is_overwritten_once_the_deal_has_moved_on(desk):
    ticket = ticket_of(desk)
    first, stale = update(desk, ticket), update(desk, ticket, after="1")
    carried_out(desk, first)
    assert carried_out(desk, stale).status == "failed"
    assert "already had" in carried_out(desk, update(desk, ticket)).outcome
    assert changes(desk) == [("update-deal", "D-1001")]


def test_what_the_mock_refuses_changes_nothing(desk):
    ticket = ticket_of(desk)
    for proposal in (
        update(desk, ticket, field="stage", before="Proposal", after="Nearly"),
        update(desk, ticket, deal_id="D-9"),
        task(desk, ticket, account_id="ACC-9"),
    ):
        assert carried_out(desk, proposal).outcome.endswith("Nothing was changed.")
    assert changes(desk) == []


def test_a_task_is_made_once_though_the_answer_is_lost(desk):
    proposal = task(desk, due_date=None)
    desk.mock.post("/faults", json={"mode": "drop"})
    assert carried_out(desk, proposal).status == "executed"
    assert [each.subject for each in reading.crm().overview("ACC-101").tasks] == ["Call the sponsor"]


def test_each_tenant_has_its_own(desk, fresh_directories):
    carried_out(desk, update(desk))
    _url, _secret, other = next(fresh_directories)
    assert other.get("/crm/deals/D-1001").json()["amount"] == "175000"
