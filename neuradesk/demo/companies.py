"""The sample organisations and their sign-ins."""

from pathlib import Path
from typing import cast

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.core.management import CommandError
from django.db import transaction

from knowledge.importing import import_path
from neuradesk.connectors import reading, sync
from neuradesk.connectors.crm import CrmReader
from neuradesk.connectors.kinds import CRMS
from neuradesk.connectors.models import Connection
from neuradesk.core import events, revenue
from neuradesk.core.keys import stored_key
from neuradesk.core.models import Member, Organisation, Queue
from neuradesk.core.organisations import add_member, create_organisation
from neuradesk.core.scope import acting_for, current_organisation
from neuradesk.demo import mock_process
from neuradesk.demo.history.storing import add_history
from neuradesk.demo.outage import add_outage
from neuradesk.demo.playbook_articles import add_playbooks
from neuradesk.revenue import runs
from neuradesk.revenue.snapshots import sample
from neuradesk.runtime.models import Installation
from tickets.models import Ticket

EMPLOYEE, STAFF, ADMIN = Member.Role.EMPLOYEE, Member.Role.STAFF, Member.Role.ADMIN
IT = [Queue.TIER_1, Queue.TIER_2, Queue.SRE, Queue.SECURITY]

MEMBERS: dict[str, list[tuple[str, str, str, list[str]]]] = {
    "acme": [
        ("employee", "Dana Okafor", EMPLOYEE, []),
        ("colleague", "Jordan Reyes", EMPLOYEE, []),
        ("manager", "Priya Nair", EMPLOYEE, []),
        ("admin", "Alex Vance", ADMIN, []),
        ("admin2", "Taylor Kim", ADMIN, []),
        ("it", "Chris Diaz", STAFF, IT),
        ("hr", "Robin Singh", STAFF, [Queue.HR]),
        ("hr2", "Emery Walsh", STAFF, [Queue.HR]),
    ],
    "globex": [("admin", "Casey Moreau", ADMIN, []), ("employee", "Noor Haddad", EMPLOYEE, [])],
}


def password() -> str:
    return stored_key(settings.KEYS_DIR / "demo-password", size=12)


def load(mock_url: str) -> None:
    with acting_for(create_companies(password())):
        connect_mock(mock_url, mock_process.secret())
        _add_content()
        _add_revenue_desk(connect_mock_crm(mock_url, mock_process.secret()))


@transaction.atomic
def create_companies(password: str) -> Organisation:
    """Returns acme. Leaves alone what an earlier start made."""
    if not Organisation.companies().exists():
        Installation.objects.update_or_create(pk=1, defaults={"has_sample_data": True})
        password_hash = make_password(password)
        for slug, members in MEMBERS.items():
            with acting_for(create_organisation(slug, slug.title())):
                for mailbox, name, role, queues in members:
                    add_member(f"{mailbox}@{slug}.example", name, password_hash, role, queues)
    if not Installation.objects.get().has_sample_data:
        raise CommandError("This installation holds a real desk. Give the demo its own NEURADESK_DATA_DIR.")
    return Organisation.objects.get(slug="acme")


def connect_mock(url: str, secret: str) -> None:
    connection = reading.directory() or Connection(name="Mock directory", kind="mock", is_directory=True)
    if connection.kind == "mock":  # An admin may have connected a real one since.
        connection.settings = {"url": url, "secret": secret, "operators_url": url}
        connection.save()
        sync.sync(connection)


def connect_mock_crm(url: str, secret: str) -> Connection:
    connection = Connection.objects.filter(kind__in=CRMS).first() or Connection(
        name="Mock CRM", kind="mock-crm"
    )
    if connection.kind == "mock-crm":  # An admin may have connected a real one since.
        connection.settings = {"url": url, "secret": secret, "operators_url": url}
        connection.save()
    return connection


def _add_content() -> None:
    """The history is one transaction, after the articles, so the next start finishes an interrupted one."""
    if not Ticket.objects.exists():
        import_path(Path(__file__).with_name("articles"), progress=True)
        add_history()
        add_outage()


def _add_revenue_desk(crm: Connection) -> None:
    """Once, so that it stays off if an admin turns it off. A worker does the review, after the start."""
    if Queue.objects.filter(slug=Queue.REVENUE).exists():
        return
    day = sample.day_in(cast(CrmReader, reading.reader(crm))) or current_organisation().today()
    with transaction.atomic():
        revenue.set_enabled(True)
        events.record("revenue_desk.turned_on")  # A worker then trains what tells its tickets from the rest.
        admin = Member.objects.get(user__email="admin@acme.example")
        admin.queues.add(Queue.named(Queue.REVENUE))
        add_member("revenue@acme.example", "Riley Novak", admin.user.password, STAFF, [Queue.REVENUE])
        old, new = sample.pair(day)
        runs.from_files(None, new, old, day)
    add_playbooks()
