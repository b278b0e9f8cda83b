"""The fictional company that every tenant starts with."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path
from typing import Any
from uuid import NAMESPACE_DNS, uuid5

from .errors import Refusal

Json = dict[str, Any]

CRM_WRITTEN = date(2027, 1, 1)


@dataclass
class Person:
    user_id: str
    name: str
    email: str
    department: str
    manager: str | None = None
    access: dict[str, str] = field(default_factory=dict)  # resource -> role
    privileged: bool = False
    locked: bool = False
    locked_on_purpose: bool = False
    id: str = ""
    recovery_email: str = ""

    def entry(self) -> Json:
        """The person as the directory shows them."""
        return vars(self) | {"access": [{"resource": r, "role": role} for r, role in self.access.items()]}


@dataclass(frozen=True)
class Resource:
    resource: str
    name: str
    aliases: tuple[str, ...]
    roles: tuple[str, ...]  # least powerful first
    owner: str
    privileged_roles: tuple[str, ...] = ()
    privileged: bool = False


_PEOPLE = (
    Person("dokafor", "Dana Okafor", "employee@acme.example", "Engineering", "pnair", {"vpn": "user"}),
    Person(
        "jreyes",
        "Jordan Reyes",
        "colleague@acme.example",
        "Engineering",
        "pnair",
        {"vpn": "user", "github": "member", "salesforce": "user"},
    ),
    Person("pnair", "Priya Nair", "manager@acme.example", "Engineering"),
    Person("avance", "Alex Vance", "admin@acme.example", "IT", privileged=True),
    Person("tkim", "Taylor Kim", "admin2@acme.example", "IT", privileged=True),
    Person("cdiaz", "Chris Diaz", "it@acme.example", "IT"),
    Person("rsingh", "Robin Singh", "hr@acme.example", "HR"),
    Person("ewalsh", "Emery Walsh", "hr2@acme.example", "HR"),
    Person(
        "mblake",
        "Morgan Blake",
        "mblake@acme.example",
        "Contractors",
        "pnair",
        {"github": "member", "aws-production": "read-only"},
    ),
    Person("slee", "Sam Lee", "slee@acme.example", "Finance"),
    Person("slee2", "Sam Lee", "slee2@acme.example", "Engineering"),
)

_RECOVERY_ADDRESSES = {
    "dokafor": "dana@home.example",
    "jreyes": "jordan@home.example",
    "pnair": "priya@home.example",
}

# An alias must name one resource beyond doubt: "finance" is also a team, and "production" any live system.
RESOURCES = (
    Resource(
        "vpn",
        "VPN",
        aliases=("virtual private network", "globalprotect", "global protect"),
        roles=("user",),
        owner="cdiaz",
    ),
    Resource(
        "github",
        "GitHub",
        aliases=("git hub", "gh", "github enterprise"),
        roles=("member", "maintainer", "admin"),
        privileged_roles=("admin",),
        owner="cdiaz",
    ),
    Resource(
        "salesforce",
        "Salesforce",
        aliases=("sales force", "sfdc", "crm", "sales cloud"),
        roles=("user", "admin"),
        privileged_roles=("admin",),
        owner="tkim",
    ),
    Resource(
        "finance-share",
        "Finance share",
        aliases=(
            "finance drive",
            "finance folder",
            "finance file share",
            "finance shared drive",
            "finance shared folder",
            "finance network drive",
        ),
        roles=("read", "write"),
        owner="slee",
    ),
    Resource(
        "aws-production",
        "AWS production",
        aliases=("aws prod", "prod aws", "production aws"),
        roles=("read-only", "admin"),
        privileged_roles=("read-only", "admin"),
        privileged=True,
        owner="avance",
    ),
)


def sample_people(tenant: str) -> list[Person]:
    """Ids differ between tenants, and stay the same if a tenant is made again."""
    return [
        replace(
            p,
            id=str(uuid5(NAMESPACE_DNS, f"{p.user_id}.{tenant}.example")),
            recovery_email=_RECOVERY_ADDRESSES.get(p.user_id, ""),
        )
        for p in _PEOPLE
    ]


def find_resource(key: str) -> Resource:
    for resource in RESOURCES:
        if resource.resource == key:
            return resource
    raise Refusal(404, "unknown_resource", f"There is no resource {key!r}.")


def sample_records(today: date) -> Iterator[tuple[str, Json]]:
    """The CRM, with its dates moved so that it is as fresh today as when it was written."""
    shift = today - CRM_WRITTEN
    for kind in ("account", "deal"):
        with (Path(__file__).with_name("crm_data") / f"{kind}s.csv").open(encoding="utf-8") as file:
            for record in csv.DictReader(file):
                days = [name for name in record if name.endswith("_date")]
                yield kind, record | {name: str(date.fromisoformat(record[name]) + shift) for name in days}
