"""From a browser to a real LDAP server, which is then asked for itself what changed."""

import pytest
from playwright.sync_api import expect

from tests.connectors.slapd import GROUPS, PASSWORD, Slapd
from tests.running_desk import Desk
from tests.waiting import wait_until

CONNECT = """
from neuradesk.connectors import sync
from neuradesk.connectors.models import Connection, Resource
connection = Connection.objects.get(is_directory=True)
connection.name, connection.kind, connection.settings = "OpenLDAP", "ldap", {settings!r}
connection.save()
for slug, groups in {groups!r}.items():
    Resource.objects.filter(slug=slug).update(groups=groups)
sync.sync(connection)
"""
TWO_DAYS_LATER = """
from django.utils import timezone
from neuradesk.approvals.models import Proposal
Proposal.objects.filter(status="scheduled").update(due_at=timezone.now())
"""
IN_ACME = """
from neuradesk.core.models import Organisation
from neuradesk.core.scope import acting_for
with acting_for(Organisation.objects.get(slug="acme")):
    exec({code!r})
"""


@pytest.fixture(scope="module")
def slapd():
    with Slapd() as slapd:
        yield slapd


@pytest.fixture(scope="module")
def desk(tmp_path_factory, new_demo, slapd):
    with Desk(tmp_path_factory.mktemp("desk"), new_demo, NEURADESK_PRIVATE_NETWORKS="127.0.0.1") as desk:
        run(desk, CONNECT.format(settings=slapd.settings, groups=GROUPS))
        yield desk
    assert "Traceback" not in desk.log.read_text(), desk.log.read_text()


def run(desk, code):
    desk.command("shell", "-c", IN_ACME.format(code=code))


def ask(page, text):
    page.goto("/")
    page.get_by_label("What do you need?").fill(text)
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("Nothing changes until this is confirmed.")).to_be_visible(timeout=30_000)


def review(page, title):
    page.goto("/approvals")
    page.get_by_role("link", name=title).first.click()


def confirm(page):
    page.get_by_role("button", name="Confirm", exact=True).click()


def test_a_revocation(slapd, sign_in):
    employee, admin = sign_in("employee"), sign_in("admin")
    ask(employee, "Revoke Jordan Reyes's GitHub access")
    review(admin, "Revoke Jordan Reyes")
    expect(admin.get_by_text("GitHub (member)")).to_be_visible()
    assert "github-member" in slapd.groups_of("jreyes")
    confirm(admin)
    expect(employee.get_by_text("Jordan Reyes no longer has access to GitHub.")).to_be_visible(timeout=30_000)
    assert "github-member" not in slapd.groups_of("jreyes")


def test_temporary_access(desk, slapd, sign_in):
    employee, manager = sign_in("employee"), sign_in("manager")
    ask(employee, "I need access to GitHub for a week")
    review(manager, "for 7 days")
    manager.get_by_text("Edit", exact=True).click()
    manager.get_by_label("For how long").fill("2")
    manager.get_by_role("button", name="Review the edited change").click()
    expect(manager.get_by_role("heading", name="for 2 days")).to_be_visible()
    confirm(manager)
    expect(employee.get_by_text("It ends on")).to_be_visible(timeout=30_000)
    assert "github-member" in slapd.groups_of("dokafor")
    run(desk, TWO_DAYS_LATER)
    expect(employee.get_by_text("The time is up.")).to_be_visible(timeout=30_000)
    assert "github-member" not in slapd.groups_of("dokafor")


def test_a_leaver(slapd, sign_in):
    hr, admin = sign_in("hr"), sign_in("admin")
    ask(hr, "Please offboard Morgan Blake")
    review(admin, "Offboard Morgan Blake")
    expect(admin.get_by_role("list", name="Steps").get_by_role("listitem")).to_have_count(3)
    assert slapd.can_bind("mblake", PASSWORD)
    confirm(admin)
    expect(hr.get_by_text("Morgan Blake has been offboarded.")).to_be_visible(timeout=30_000)
    assert (slapd.can_bind("mblake", PASSWORD), set(slapd.groups_of("mblake"))) == (False, set())
    admin.get_by_role("button", name="Ask to undo").click()
    review(second := sign_in("admin2"), "back as it was")
    confirm(second)
    wait_until(lambda: slapd.can_bind("mblake", PASSWORD))
    assert len(slapd.groups_of("mblake")) == 2
