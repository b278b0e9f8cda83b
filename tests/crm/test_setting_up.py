import pytest

from neuradesk.connectors import reading, sync
from neuradesk.connectors.models import Connection
from neuradesk.core import revenue
from neuradesk.core.errors import Conflict, Invalid
from neuradesk.core.models import Member, Organisation, Queue
from neuradesk.governance import guard
from neuradesk.identity.joining.invitations import invite
from tests.crm.fake_salesforce import KEY, SECRET
from tests.governance.changing import asked, confirm, queues, waiting

SWITCH, ADD = "/admin/revenue-desk/", "/admin/connections/add/salesforce/"


def seat(desk, who, *more, by="admin2"):
    return guard.save(desk[by], desk[who], {"queues": queues(Queue.REVENUE, *more)}).waiting


def test_an_admin_turns_it_on_and_off(acme):
    admin = acme.browser("admin")
    assert acme.browser("it").post(SWITCH, {"do": "on"}).status_code == 403
    assert admin.get(ADD).status_code == 404
    assert "Salesforce" not in admin.get("/admin/connections/").text
    assert "Nobody is on it yet" in admin.post(SWITCH, {"do": "on"}, follow=True).text
    assert admin.get(ADD).status_code == 200
    assert list(Organisation.objects.filter(has_revenue_desk=True)) == [acme["admin"].organisation]
    assert "is off" in admin.post(SWITCH, {"do": "off"}, follow=True).text
    assert Queue.named(Queue.REVENUE)


def test_the_first_seat_needs_another_admin(acme):
    revenue.set_enabled(True)
    assert asked(seat(acme, "admin2")) == {"admin"}


def test_the_team_confirms_who_joins_it_even_while_the_desk_is_off(revenue_desk):
    revenue.set_enabled(False)
    proposal = seat(revenue_desk, "admin2")
    assert asked(proposal) == {"admin", "revenue"}
    assert proposal.is_visible_to(revenue_desk["revenue"])
    assert confirm(proposal, revenue_desk["revenue"]).status == "executed"


def test_a_seat_in_hr_as_well_needs_both_teams(revenue_desk):
    proposal = seat(revenue_desk, "it", Queue.HR)
    assert confirm(proposal, revenue_desk["hr"]).status == "pending"
    assert confirm(proposal, revenue_desk["revenue"]).status == "executed"


def test_rest_and_invitations_wait_too(revenue_desk):
    admin2 = revenue_desk["admin2"]
    revenue_desk.api("admin2").patch(f"/api/members/{admin2.pk}", {"queues": ["revenue"]}, format="json")
    assert asked(waiting()) == {"admin", "revenue"}
    assert not revenue.is_on_team(revenue_desk["admin2"])
    assert invite(admin2, "new@acme.example", role=Member.Role.STAFF, queues=["revenue"]).waiting


def test_leaving_is_at_once_and_coming_back_waits(revenue_desk):
    """Provisioning deactivates and reactivates through this very call."""
    assert not guard.save(revenue_desk["admin2"], revenue_desk["revenue"], {"is_active": False}).waiting
    back = guard.save(revenue_desk["admin2"], revenue_desk["revenue"], {"is_active": True}).waiting
    assert asked(back) == {"admin"}
    assert confirm(back, revenue_desk["admin"]).status == "executed"  # One person, in both capacities.


def test_a_former_role_leaves_no_seat_to_walk_back_into(revenue_desk):
    revenue_desk.change_member("revenue", role=Member.Role.EMPLOYEE)
    assert guard.save(revenue_desk["admin2"], revenue_desk["revenue"], {"role": Member.Role.STAFF}).waiting


def test_salesforce_is_tested_and_connected_on_the_connections_page(revenue_desk, salesforce):
    admin2, directory = revenue_desk.browser("admin2"), reading.directory()
    form = {"name": "Our CRM", "is_directory": "on", "setting_url": salesforce.url}
    form |= {"setting_consumer_key": KEY, "setting_consumer_secret": SECRET}
    tested = admin2.post(ADD, form | {"test": 1}).text
    assert "It works." in tested
    assert not any(text in tested for text in (SECRET, "Northwind", "This is our directory"))
    admin2.post(ADD, form)
    assert confirm(waiting(), revenue_desk["revenue"]).status == "pending"
    confirm(waiting(), revenue_desk["admin"])
    sync.start_due()
    connection = reading.crm_connection()
    assert (connection.name, reading.directory(), sync.is_syncing(connection)) == (
        "Our CRM",
        directory,
        False,
    )
    assert "Add a CRM task" in admin2.get("/admin/connections/").text

    by, moved = revenue_desk["admin2"], connection.settings | {"consumer_key": "another"}
    assert "revenue" in asked(guard.save(by, connection, {"settings": moved}).waiting)
    with pytest.raises(Invalid):
        guard.save(by, connection, {"is_directory": True})
    with pytest.raises(Conflict):
        guard.save(by, Connection(), {"name": "Second", "kind": "mock-crm"})
