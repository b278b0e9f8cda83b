from datetime import timedelta

import pytest
from django.utils import timezone

from neuradesk.approvals import followups, gate, policy
from neuradesk.core import revenue
from neuradesk.core.errors import Conflict, Forbidden, Invalid
from neuradesk.core.models import Queue
from tests.crm.proposing import ACCOUNT, carried_out, confirm, settled, task, ticket_of, update
from tickets.models import Ticket


def test_only_the_team_confirms(revenue_desk):
    proposal = task(revenue_desk)
    assert set(policy.approvers(proposal)) == {revenue_desk["admin"], revenue_desk["revenue"]}
    for who in ("admin2", "employee", "it"):
        with pytest.raises(Forbidden):
            confirm(revenue_desk, proposal, who)


def test_no_admin_steps_in_for_an_empty_team(revenue_desk):
    Queue.named(Queue.REVENUE).staff.clear()
    assert not policy.approvers(update(revenue_desk, ticket_of(revenue_desk, "admin2")))


def test_a_member_of_the_team_confirms_their_own_without_signing_in_again(revenue_desk):
    proposal = update(revenue_desk, ticket_of(revenue_desk, "revenue"))
    with pytest.raises(Forbidden, match="API key"):
        gate.confirm(proposal, gate.Confirmation.over_api(revenue_desk["revenue"], None))
    gate.confirm(proposal, gate.Confirmation(revenue_desk["revenue"], timezone.now() - timedelta(hours=3)))
    assert settled(revenue_desk, proposal).decided_by == revenue_desk["revenue"]


def test_with_no_crm_it_is_a_manual_task_and_the_ticket_is_untouched(revenue_desk):
    ticket = ticket_of(revenue_desk)
    before = Ticket.objects.values().get(pk=ticket.pk)
    proposal = carried_out(revenue_desk, task(revenue_desk, ticket))
    assert proposal.status == "manual"
    browser = revenue_desk.browser("revenue")
    assert ACCOUNT in browser.get("/approvals").text
    assert revenue_desk.browser("admin2").post(f"{proposal.get_absolute_url()}/done").status_code == 404
    browser.post(f"{proposal.get_absolute_url()}/done")
    assert settled(revenue_desk, proposal).status == "executed"
    assert Ticket.objects.values().get(pk=ticket.pk) == before


def test_the_same_call_is_proposed_once(revenue_desk):
    ticket = ticket_of(revenue_desk)
    assert task(revenue_desk, ticket) == task(revenue_desk, ticket)


def test_an_edit_is_checked_and_is_a_new_proposal(revenue_desk):
    proposal, member = update(revenue_desk), revenue_desk["revenue"]
    refused = [{"after": each} for each in ("-5", "1e9", "NaN", "1,5", "", None, True, ["1"], "175000.00")]
    for changes in (*refused, {"before": "1"}, {"deal_id": "D-1002"}, {"field": "stage"}, {"days": 1}):
        with pytest.raises(Invalid):
            followups.edit(proposal, member, changes)
    edited = followups.edit(proposal, member, {"after": 190_000})
    assert (edited.arguments["before"], edited.arguments["after"]) == ("175000", "190000")
    assert settled(revenue_desk, proposal).status == "replaced"


def test_a_task_is_checked(revenue_desk):
    ticket = ticket_of(revenue_desk)
    for changes in (
        *({"subject": each} for each in (" ", "x" * 256, "a\0b", "\ud800")),
        *({"due_date": each} for each in ("2027-02-30", "1/2/2027", "0001-01-01")),
        {"description": "a\0b"},
        {"account": "", "account_id": ""},
        {"user_id": "dokafor"},
    ):
        with pytest.raises(Invalid):
            task(revenue_desk, ticket, **changes)


def test_a_task_is_edited_on_its_page(revenue_desk):
    proposal, browser = task(revenue_desk, subject="<b>Call</b> {them}"), revenue_desk.browser("revenue")
    assert "&lt;b&gt;Call&lt;/b&gt; {them}" in browser.get(proposal.get_absolute_url()).text
    form = {"subject": "Write", "description": "", "due_date": "2027-03-01"}
    page = browser.post(f"{proposal.get_absolute_url()}/edit", form, follow=True).text
    assert "Mon 1 Mar 2027" in page


def test_turning_the_desk_off_stops_what_was_confirmed(revenue_desk):
    ticket = ticket_of(revenue_desk)
    confirm(revenue_desk, proposal := task(revenue_desk, ticket))
    revenue.set_enabled(False)
    assert (
        settled(revenue_desk, proposal).outcome
        == "The revenue desk has been turned off. Nothing was changed."
    )
    with pytest.raises(Conflict):
        task(revenue_desk, ticket)


def test_it_does_not_run_once_its_approver_has_left_the_team(revenue_desk):
    confirm(revenue_desk, proposal := task(revenue_desk))
    revenue_desk["revenue"].queues.clear()
    assert settled(revenue_desk, proposal).status == "failed"
