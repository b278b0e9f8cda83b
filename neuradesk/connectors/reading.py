"""Which system stands behind an operation, and reading from it."""

from typing import cast

from pydantic import BaseModel

from neuradesk.connectors.base import Account, Connector, Reader
from neuradesk.connectors.crm import CrmReader
from neuradesk.connectors.kinds import CRMS, connector_class
from neuradesk.connectors.models import Connection, Resource
from neuradesk.connectors.operations import FOR_REVENUE
from neuradesk.core import revenue

# Only the directory holds accounts. Anything else goes to whichever system takes it.
OF_ACCOUNTS = {"reset-password", "lock-account", "unlock-account", "delete-account", "onboard", "offboard"}


class Snapshot(BaseModel):
    """Accounts as they were read. Each is read when first wanted and never again, even from a saved copy."""

    accounts: dict[str, Account | None] = {}

    def account(self, login: str, connection: Connection | None) -> Account | None:
        """None where there is no system, or it cannot be asked."""
        if connection is None:
            return None
        key = f"{connection.pk}/{login}"
        if key not in self.accounts:
            self.accounts[key] = reader(connection).account(login)
        return self.accounts[key]


def reader(connection: Connection) -> Reader:
    return _connector(connection)


def directory() -> Connection | None:
    return Connection.objects.filter(is_directory=True).first()


def crm_connection() -> Connection | None:
    """None also while the revenue desk is off."""
    return Connection.objects.filter(kind__in=CRMS).first() if revenue.is_enabled() else None


def crm() -> CrmReader | None:
    """What it gives is for the revenue team alone: see `core.revenue.is_on_team`."""
    return cast(CrmReader, _connector(connection)) if (connection := crm_connection()) else None


def system_for(operation: str, resource: Resource | None) -> Connection | None:
    """The system that knows the state in question, whether or not it can also change it."""
    if resource:
        return resource.connection
    if operation in FOR_REVENUE:
        return crm_connection()
    if operation in OF_ACCOUNTS:
        return directory()
    return next((each for each in Connection.objects.all() if reader(each).supports(operation)), None)


def _connector(connection: Connection) -> Connector:
    mapped = Resource.objects.filter(connection=connection.pk or 0).values_list("slug", "roles", "groups")
    groups = {slug: {role: ids[role] for role in roles if role in ids} for slug, roles, ids in mapped if ids}
    kind = connector_class(connection.kind)
    return kind(kind.Settings(**connection.settings), groups)
