import sys
from datetime import date
from decimal import Decimal

import pytest
from pydantic import ValidationError

from neuradesk.connectors.base import Busy, Call, NoAnswer, Refused
from neuradesk.connectors.models import Connection
from neuradesk.connectors.systems.salesforce import SalesforceConnector
from tests.connectors.fake import HANG_UP, Reply
from tests.crm import proposing
from tests.crm.fake_salesforce import DATA, KEY, OWNER, SECRET, error
from tests.crm.soql import Malformed, Query

NAMES = [
    "O'Hara",
    "a\\",
    "\\'",
    "100%",
    "a_b",
    "two\nlines",
    'say "hi"',
    "{0}",
    "x' OR Name LIKE '",
    "Müller & +",
]


def settings_of(fake, **changes):
    return {"url": fake.url, "consumer_key": KEY, "consumer_secret": SECRET} | changes


def connector(fake, **changes):
    return SalesforceConnector(SalesforceConnector.Settings(**settings_of(fake, **changes)), {})


def update(fake, **changes):
    arguments = {"deal_id": fake.deal["Id"], "field": "amount", "before": "175000", "after": "9.5"}
    return connector(fake).perform(Call("update-deal", arguments | changes, "key"))


@pytest.fixture
def desk(revenue_desk, salesforce):
    Connection.objects.create(name="Salesforce", kind="salesforce", settings=settings_of(salesforce))
    return revenue_desk


@pytest.mark.parametrize("condition", ["= 'O'Hara'", "= 'a\\'", "= '\\%'", "LIKE '\\q'", "= 'a\nb'", "= x"])
def test_the_fake_refuses_bad_escaping(condition):
    with pytest.raises(Malformed):
        Query(f"SELECT Id FROM Account WHERE Name {condition}")


def test_names_stay_text(salesforce):
    for name in (*NAMES, "1000", "axb"):
        salesforce.add("Account", Name=f"The {name} company")
    crm = connector(salesforce)
    for name in NAMES:
        assert [each.name for each in crm.find_accounts(name)] == [f"The {name} company"]
    salesforce.heard.clear()
    assert [crm.find_accounts(name) for name in ("", " ", "a\0", "\ud800", "x" * 256)] == [[]] * 5
    assert not salesforce.heard


def test_the_exact_name_is_among_many_matches(salesforce):
    for name in (*(f"A{number} Zed_'s" for number in range(12)), "Zed_'s"):
        salesforce.add("Account", Name=name)
    found = connector(salesforce).find_accounts("zed_'s")
    assert (len(found), found[0].name) == (10, "Zed_'s")


def test_an_account_comes_with_its_deals_and_open_tasks(salesforce):
    account = salesforce.account["Id"]
    salesforce.add_deal(IsClosed=True, IsWon=True, CloseDate="2026-01-01", Amount=0.1)
    for subject, due, closed in (
        ("Some day", None, False),
        ("Soon", "2027-01-05", False),
        ("Done", None, True),
    ):
        salesforce.add("Task", AccountId=account, Subject=subject, ActivityDate=due, IsClosed=closed)
    overview = connector(salesforce).overview(account)
    assert (overview.account.owner, overview.account.url) == ("Riley Novak", f"{salesforce.url}/{account}")
    assert [(each.amount, each.is_won) for each in overview.deals] == [
        (175000, False),
        (Decimal("0.1"), True),
    ]
    assert overview.deals[0].created_date == date(2026, 11, 25)
    assert [each.subject for each in overview.tasks] == ["Soon", "Some day"]


def test_what_is_not_an_id_is_never_sent(salesforce):
    crm, deal = connector(salesforce), salesforce.deal["Id"]
    for text in ("", "D-1001", "../Account", f"{deal}\n", f"{deal}/x", deal[:-1], "00T000000000000AAA"):
        assert crm.deal(text) is crm.overview(text) is None
        with pytest.raises((Refused, ValidationError)):
            update(salesforce, deal_id=text.replace("\n", "?"))
    assert not salesforce.heard


def test_every_page_is_read_though_the_session_ends_midway(salesforce):
    for _ in range(7):
        salesforce.add("Opportunity")  # With no account.
    deals = connector(salesforce).deals()
    first = next(deals)
    salesforce.tokens.clear()
    assert [each.id for each in (first, *deals)] == [row["Id"] for row in salesforce.rows["Opportunity"]]
    connector(salesforce).check()
    assert len(salesforce.calls("POST", "/token")) == 2


def test_answers_that_make_no_sense(salesforce):
    endless = Reply(200, {"done": False, "records": [], "nextRecordsUrl": f"{DATA}/query/"})
    elsewhere = Reply(200, endless.body | {"nextRecordsUrl": f"{salesforce.url}/elsewhere"})
    broken = Reply(200, {"done": True, "records": [{"Id": 5}]})
    for replies in (
        [endless] * 2,
        [elsewhere],
        [broken],
        [Reply(200, b"<html>")],
        [Reply(200, [])],
        [Reply(503)],
    ):
        salesforce.script("GET", "/query/", *replies)
        with pytest.raises(NoAnswer):
            list(connector(salesforce).deals())
    assert not salesforce.calls("GET", "/elsewhere")


def test_refusals_say_why(salesforce, settings):
    with pytest.raises(Refused, match="invalid client credentials"):
        connector(salesforce, consumer_secret="wrong").check()
    salesforce.script("GET", "/query/", error(403, "REQUEST_LIMIT_EXCEEDED", "TotalRequests Limit exceeded."))
    with pytest.raises(Refused, match="limit on API requests"):
        connector(salesforce).check()
    salesforce.script(
        "PATCH", "", error(400, "FIELD_CUSTOM_VALIDATION_EXCEPTION", "Too low", fields=["Amount"])
    )
    with pytest.raises(Refused, match=r"Too low \(FIELD_CUSTOM_VALIDATION_EXCEPTION, Amount\)"):
        update(salesforce)
    with pytest.raises(Refused, match="Proposal, Negotiation"):
        update(salesforce, field="stage", before="Proposal", after="Nearly")
    settings.PRIVATE_NETWORKS = []
    with pytest.raises(Refused, match="private network"):
        connector(salesforce).check()


def test_without_the_extra_it_says_what_to_install(salesforce, monkeypatch):
    monkeypatch.setitem(sys.modules, "simple_salesforce.api", None)
    with pytest.raises(Refused, match=r"neuradesk\[salesforce\]"):
        connector(salesforce).check()


@pytest.mark.parametrize(
    "url",
    [
        "acme",
        "https://login.salesforce.com",
        "https://a.lightning.force.com",
        "https://a.example/x",
        "https://a:b",
    ],
)
def test_the_address_is_a_my_domain(url):
    with pytest.raises(ValidationError):
        SalesforceConnector.Settings(url=url, consumer_key=KEY, consumer_secret=SECRET)


def test_a_change_between_the_read_and_the_write_is_kept(salesforce, monkeypatch):
    answer = salesforce.answer

    def meddling(request):
        if request.method == "PATCH":
            salesforce.deal.update(Amount=1.0, LastModifiedDate="2026-12-01T00:00:00.000+0000")
        return answer(request)

    monkeypatch.setattr(salesforce, "answer", meddling)
    with pytest.raises(Busy):
        update(salesforce)
    with pytest.raises(Refused, match="has changed"):
        update(salesforce)
    assert salesforce.deal["Amount"] == 1.0


def test_a_deal_that_has_closed_since_is_left_alone(salesforce):
    salesforce.deal.update(StageName="Closed Won", IsClosed=True, IsWon=True)
    before = dict(salesforce.deal)
    with pytest.raises(Refused, match="won or lost"):
        update(salesforce)
    assert salesforce.deal == before


def test_each_field_is_updated_and_read_back(desk, salesforce):
    ticket, deal = proposing.ticket_of(desk), salesforce.deal
    salesforce.script("GET", "/query/", HANG_UP)  # A read that fails is simply tried again.
    for field, before, after in (
        ("amount", Decimal("175000.00"), "181234.56"),
        ("close_date", date(2027, 3, 5), date(2027, 4, 1)),
        ("stage", "Proposal", "Negotiation"),
        ("next_step", None, "Call O'Hara"),
    ):
        proposal = proposing.update(desk, ticket, deal_id=deal["Id"], field=field, before=before, after=after)
        assert proposing.carried_out(desk, proposal).report == "The deal is updated."
    held = [deal[name] for name in ("Amount", "CloseDate", "StageName", "NextStep")]
    assert held == [181234.56, "2027-04-01", "Negotiation", "Call O'Hara"]


def test_an_update_that_does_not_show_goes_to_a_person(desk, salesforce):
    salesforce.script("PATCH", "", Reply(204))
    proposal = proposing.carried_out(desk, proposing.update(desk, deal_id=salesforce.deal["Id"]))
    assert (proposal.status, len(salesforce.calls("PATCH"))) == ("unknown", 1)


def test_a_task_goes_to_the_records_owner(desk, salesforce):
    proposal = proposing.carried_out(desk, proposing.task(desk, deal_id=salesforce.deal["Id"]))
    (task,) = salesforce.rows["Task"]
    assert salesforce.calls("POST", "/Task/")[0].json()["OwnerId"] == OWNER
    assert (task["WhatId"], task["ActivityDate"]) == (salesforce.deal["Id"], "2027-02-01")
    assert proposal.report == f"The task is in the CRM. Its id is {task['Id']}."


@pytest.mark.parametrize("reply", [HANG_UP, Reply(500), Reply(201, b"")])
def test_a_task_with_an_unknown_outcome_is_never_sent_again(desk, salesforce, reply):
    salesforce.script("POST", "/Task/", reply)
    proposal = proposing.carried_out(desk, proposing.task(desk, account_id=salesforce.account["Id"]))
    assert (proposal.status, len(salesforce.calls("POST", "/Task/"))) == ("unknown", 1)
