from io import BytesIO
from zipfile import ZipFile

import pytest

from neuradesk.audit import selectors as audit
from neuradesk.core.models import Event
from neuradesk.notifications.selectors import readable_by
from neuradesk.records.exporting import archive
from neuradesk.slack.buttons import showing
from tests.crm.proposing import ACCOUNT, carried_out, task, ticket_of, update
from tests.mail.smtp import text_of
from tickets.models import Ticket

SECRETS = (ACCOUNT, "181234", "Call the sponsor", "D-1001")


@pytest.fixture
def proposals(revenue_desk):
    ticket = ticket_of(revenue_desk)
    manual = carried_out(revenue_desk, task(revenue_desk, ticket))
    both = update(revenue_desk, ticket), manual
    revenue_desk.catch_up()
    return both


def told(text):
    return [secret for secret in SECRETS if secret in text]


def exported(member):
    archive.write(file := BytesIO(), archive.Selection(Ticket.worked_by(member), member))
    with ZipFile(file) as zipped:
        return "".join(zipped.read(name).decode() for name in zipped.namelist())


def found_in_audit(member, words=""):
    rows, _more = audit.Search(member, audit.Filters(words=words), last=10_000).newest(500)
    return [row for row in rows if row["facts"].get("operation") in ("create-task", "update-deal")]


def test_nothing_reaches_an_admin_or_the_requester(revenue_desk, proposals):
    ticket = proposals[0].subject
    for who in ("admin2", "employee"):
        browser, api = revenue_desk.browser(who), revenue_desk.api(who)
        for proposal in proposals:
            assert browser.get(proposal.get_absolute_url()).status_code == 404
            assert api.get(f"/api/proposals/{proposal.pk}").status_code == 404
            assert api.post(f"/api/proposals/{proposal.pk}/cancel").status_code == 404
            assert not told(repr(showing.show(proposal, revenue_desk[who])))
        pages = ("/approvals", ticket.get_absolute_url(), f"/admin/tickets/ticket/{ticket.pk}/change/")
        assert not told("".join(browser.get(page).text for page in pages))
        assert not told(
            "".join(api.get(f"/api/{each}").text for each in ("proposals", f"tickets/{ticket.pk}"))
        )
        assert not readable_by(revenue_desk[who]).exclude(proposal=None)
    assert not found_in_audit(revenue_desk["admin2"])
    assert not told(exported(revenue_desk["admin2"]))
    assert not told(str(list(Event.objects.values_list("facts"))))


def test_the_team_sees_it_all(revenue_desk, proposals):
    member = revenue_desk["admin"]
    assert ACCOUNT in revenue_desk.api("revenue").get("/api/proposals").text
    assert "175000 → 181234.5" in repr(showing.show(proposals[0], member))
    assert {"asked", "crm"} <= set(readable_by(member).values_list("kind", flat=True))
    assert found_in_audit(member)
    assert told(exported(member)) == list(SECRETS)


def test_someone_who_leaves_the_team_sees_no_more_at_once(revenue_desk, proposals):
    browser = revenue_desk.browser("admin")
    assert told(browser.get("/approvals").text)
    revenue_desk["admin"].queues.clear()
    assert not told(browser.get("/approvals").text)
    assert not told(repr(showing.show(proposals[0], revenue_desk["admin"])))


def test_mail_holds_nothing_from_the_crm(revenue_desk, inbox):
    update(revenue_desk)
    revenue_desk.catch_up()
    mails = [each for each in inbox.mails if "Update a deal" in text_of(each)]
    assert sorted(each["To"].addresses[0].username for each in mails) == ["admin", "revenue"]
    assert not told("".join(text_of(each, kind) for each in inbox.mails for kind in ("plain", "html")))
