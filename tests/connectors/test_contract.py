"""What every connector must do, checked on the far side. See `system.py` for how to add a system."""

from importlib import import_module
from pathlib import Path
from uuid import uuid4

import pytest
from pydantic import SecretStr

from enterprise_mock.company import sample_people
from neuradesk.connectors.base import Busy, Call, ConnectorError, NoAnswer, Refused
from neuradesk.connectors.kinds import BUILT_IN, CRMS
from tests.connectors.system import State

SYSTEMS = {
    path.stem: import_module(f"tests.connectors.systems.{path.stem}").System
    for path in sorted(Path(__file__).with_name("systems").glob("[a-z]*.py"))
}
PEOPLE = {person.user_id: person for person in sample_people("acme")}
SEEDED = {login: State(roles=set(person.access.items())) for login, person in PEOPLE.items()}
PASSWORD = "Made-up-by-the-desk-41"
ARGUMENTS = {
    "reset-password": {"email": "colleague@acme.example"},
    "lock-account": {"reason": "A lost laptop"},
    "unlock-account": {"reason": "It was found"},
    "delete-account": {"reason": "Left"},
    "provision-access": {"resource": "finance-share", "role": "read"},
    "revoke-access": {"resource": "github", "reason": "Changed teams"},
}
# Each would reach jreyes, or everyone, if it were not kept as text.
ODD_LOGINS = [
    *("*", "jrey*", "x)(uid=jreyes", "jreye\\73", "back\\", "a,b=c+d"),
    *('x" or userName eq "jreyes', "x' or userPrincipalName eq 'jreyes", "o'brien"),
    *("..", ".", "x/../jreyes", "jreyes/", "jreyes?x=1", "jreyes#x", "%6Areyes", "zoë.李"),
]


def on_systems(*needs):
    able = [name for name, system in SYSTEMS.items() if all(getattr(system, need, False) for need in needs)]
    return pytest.mark.parametrize("system", able, indirect=True)


@pytest.fixture
def system(request):
    with SYSTEMS[request.param](request) as system:
        system.start()
        yield system


def perform(connector, operation, login="jreyes", **arguments):
    password = PASSWORD if operation == "reset-password" else ""
    arguments = {"user_id": login} | ARGUMENTS[operation] | arguments
    return connector.perform(Call(operation, arguments, str(uuid4()), password))


def changed(system):
    """Everyone whose account is not as it was seeded."""
    return {login: state for login in PEOPLE if (state := system.state(login)) != SEEDED[login]}


def assert_tells_no_secret(error, *connectors):
    values = [value for connector in connectors for value in vars(connector.settings).values()]
    secrets = [value.get_secret_value() for value in values if isinstance(value, SecretStr) and value]
    assert str(error)
    assert not [secret for secret in [*secrets, PASSWORD] if secret in str(error)]


def test_every_built_in_connector_takes_part():
    # A domain controller needs root and fixed ports, so `against_samba.py` tests that one apart.
    # A CRM has no accounts to lock or reset: `tests/crm` tests those.
    assert {system.kind for system in SYSTEMS.values()} == set(BUILT_IN) - {"active-directory", *CRMS}


@on_systems()
def test_a_check_tells_good_credentials_from_bad(system):
    good, bad = system.connector(), system.connector(**system.wrong_credentials)
    assert good.check()
    for call in (bad.check, lambda: perform(bad, "lock-account")):
        with pytest.raises(Refused) as refusal:
            call()
        assert_tells_no_secret(refusal.value, good, bad)


@on_systems("state")
def test_reading_lists_everyone_once_and_changes_nothing(system):
    connector = system.connector()
    connector.check()
    people = list(connector.people())
    assert sorted((each.login, each.name, each.email, each.department) for each in people) == sorted(
        (each.user_id, each.name, each.email, each.department) for each in PEOPLE.values()
    )
    assert len({each.external_id for each in people} - {""}) == len(PEOPLE)
    for each in people:
        account = connector.account(each.login)
        assert (account.exists, account.locked, account.external_id) == (True, False, each.external_id)
        assert account.access == PEOPLE[each.login].access
    assert changed(system) == {}


@on_systems("state", "knows_managers")
def test_managers_are_named_by_login(system):
    managers = {each.login: each.manager for each in system.connector().people()}
    assert managers == {login: each.manager for login, each in PEOPLE.items()}


@on_systems("rename")
def test_an_id_outlives_a_change_of_login(system):
    before = system.connector().account("slee").external_id
    system.rename("slee", "sgrant")
    assert [each.login for each in system.connector().people() if each.external_id == before] == ["sgrant"]
    assert not system.connector().account("slee").exists


@on_systems("state")
def test_resources_cover_every_group(system):
    resources = list(system.connector().resources())
    assert resources
    assert all(each.slug and each.name and each.roles for each in resources)
    offered = {group for each in resources for group in each.groups.values()}
    assert offered >= {group for roles in system.groups.values() for group in roles.values()}


def disabled(connector):
    return {person.external_id for person in connector.people() if person.disabled}


@on_systems("state")
def test_lock_and_unlock_take_effect_and_can_be_repeated(system):
    connector = system.connector()
    for _ in range(2):
        perform(connector, "lock-account")
        assert changed(system) == {"jreyes": State(True, SEEDED["jreyes"].roles)}
        account = connector.account("jreyes")
        assert (account.locked, account.locked_on_purpose) == (True, True)
    assert disabled(connector) == {account.external_id}
    for _ in range(2):
        perform(connector, "unlock-account")
        assert changed(system) == {}
        assert not connector.account("jreyes").locked


@on_systems("has_password")
def test_a_reset_gives_the_password_that_now_holds(system):
    done = perform(system.connector(), "reset-password")
    assert system.has_password("jreyes", done.password)
    assert not system.has_password("dokafor", done.password)
    assert done.password not in done.detail
    assert changed(system) == {}


@on_systems("state")
def test_a_reset_never_ends_a_deliberate_lock(system):
    connector = system.connector()
    perform(connector, "lock-account")
    try:
        perform(connector, "reset-password")
    except Refused as refusal:
        assert_tells_no_secret(refusal, connector)
    assert system.state("jreyes").locked
    assert connector.account("jreyes").locked_on_purpose


@on_systems("lock_out")
@pytest.mark.parametrize("operation", ["unlock-account", "reset-password", "lock-account"])
def test_a_lockout_is_not_a_deliberate_lock(system, operation):
    connector = system.connector()
    system.lock_out("jreyes")
    account = connector.account("jreyes")
    assert (account.locked, account.locked_on_purpose) == (True, False)
    assert not disabled(connector)
    perform(connector, operation)
    is_locked = operation == "lock-account"
    assert system.state("jreyes").locked == connector.account("jreyes").locked_on_purpose == is_locked


@on_systems("state")
def test_access_is_granted_changed_and_revoked_for_one_person_only(system):
    connector, others = system.connector(), {("vpn", "user")}
    for role in ("member", "member", "admin", "maintainer"):
        perform(connector, "provision-access", "dokafor", resource="github", role=role)
        assert changed(system) == {"dokafor": State(roles=others | {("github", role)})}
        assert connector.account("dokafor").access == {"vpn": "user", "github": role}
    for _ in range(2):
        perform(connector, "revoke-access", "dokafor", resource="github")
        assert changed(system) == {}


@on_systems("state")
def test_a_group_can_lose_one_member_and_then_its_last(system):
    connector = system.connector()
    perform(connector, "revoke-access", "dokafor", resource="vpn")
    assert changed(system) == {"dokafor": State()}
    perform(connector, "revoke-access", "jreyes", resource="vpn")
    assert ("vpn", "user") not in system.state("jreyes").roles
    perform(connector, "provision-access", "dokafor", resource="vpn", role="user")
    assert set(changed(system)) == {"jreyes"}


@on_systems("state")
def test_access_that_no_group_stands_for_is_refused(system):
    for access in ({"resource": "payroll"}, {"role": "emperor"}):
        with pytest.raises(Refused):
            perform(system.connector(), "provision-access", **access)
    assert changed(system) == {}


@on_systems("state")
def test_a_deleted_account_is_gone(system):
    connector = system.connector()
    perform(connector, "delete-account")
    assert changed(system) == {"jreyes": None}
    assert not connector.account("jreyes").exists
    assert {each.login for each in connector.people()} == set(PEOPLE) - {"jreyes"}


@on_systems("state")
def test_an_unknown_login_reaches_nobody(system):
    connector = system.connector()
    for operation in ARGUMENTS:
        with pytest.raises(Refused):
            perform(connector, operation, "nobody")
    for login in ["nobody", *ODD_LOGINS]:
        assert not connector.account(login).exists, login
        with pytest.raises(Refused):
            perform(connector, "delete-account", login)
    assert changed(system) == {}


@on_systems("add_person")
def test_filter_and_url_characters_in_a_login_stay_text(system):
    connector = system.connector()
    for login in ODD_LOGINS:
        system.add_person(login)
    assert {each.login for each in connector.people()} == {*PEOPLE, *ODD_LOGINS}
    for login in ODD_LOGINS:
        perform(connector, "provision-access", login, resource="github", role="member")
        perform(connector, "lock-account", login)
        assert system.state(login) == State(True, {("github", "member")}), login
        perform(connector, "revoke-access", login)
        assert connector.account(login).access == {}, login
        perform(connector, "delete-account", login)
        assert system.state(login) is None, login
    assert changed(system) == {}


@on_systems()
def test_a_stopped_server_has_certainly_changed_nothing(system):
    connector = system.connector()
    system.relay.stop()
    for call in (connector.check, lambda: perform(connector, "lock-account")):
        with pytest.raises(Busy) as error:
            call()
        assert_tells_no_secret(error.value, connector)


@on_systems()
def test_a_write_that_times_out_has_an_unknown_outcome(system):
    system.shorten_timeout()
    system.relay.swallows_answers_to_writes = True
    connector = system.connector()
    with pytest.raises(ConnectorError) as error:
        perform(connector, "reset-password")
    assert isinstance(error.value, NoAnswer)
    assert not isinstance(error.value, Busy)
    assert_tells_no_secret(error.value, connector)


@on_systems()
def test_a_private_address_is_refused_unless_the_operator_allows_it(system, settings):
    settings.PRIVATE_NETWORKS = []
    connector, before = system.connector(), system.relay.connections
    for call in (connector.check, lambda: perform(connector, "lock-account")):
        with pytest.raises(Refused, match="private network"):
            call()
    assert system.relay.connections == before
