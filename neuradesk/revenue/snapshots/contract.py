"""The columns of a snapshot, and what Salesforce and HubSpot call them."""

import re
import unicodedata
from collections.abc import Sequence

from neuradesk.revenue.snapshots.values import Stages

# Of several in one file, the first that is listed here is read.
COLUMNS = {
    "deal_id": ("Opportunity ID", "Record ID", "hs_object_id", "Id"),
    "account": (
        *("Account Name", "Associated Company (Primary)", "Associated Company", "Company name", "Company"),
        *("AccountId", "Opportunity Name", "Deal Name", "Name"),
    ),
    "owner": (
        "Opportunity Owner",
        "Deal owner",
        "Owner.Name",
        "Owner Full Name",
        "OwnerId",
        "hubspot_owner_id",
    ),
    "stage": ("StageName", "Deal Stage", "Opportunity Stage"),
    "amount": ("Deal Amount", "Opportunity Amount"),
    "close_date": ("Expected Close Date",),
    "last_activity_date": ("Last Activity", "notes_last_updated"),
    "next_step": ("Next Steps", "hs_next_step"),
    "segment": ("Segment__c", "Account Segment"),
    "created_date": ("Create Date",),
    "currency": ("Amount Currency", "CurrencyIsoCode", "Opportunity Currency", "deal_currency_code"),
    "converted": ("Amount (converted)", "Amount in company currency", "amount_in_home_currency"),
}
REQUIRED = tuple(COLUMNS)[:8]
FIELDS = tuple(COLUMNS)[:10]  # in the order of `Deal`
DATES = ("close_date", "last_activity_date", "created_date")
MOST_COLUMNS = 1_000
EMPTY = frozenset(("", "-", "--", "\u2013", "\u2014", "(No value)"))  # as reports show an empty cell


def key(name: str) -> str:
    """The same for "Close Date", "CloseDate" and "close_date"."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def places(header: Sequence[str]) -> dict[str, list[int]]:
    """Where each column is. It has several places if the header repeats its name."""
    # A currency may follow the name, as in "Amount (EUR)". "Amount ($k)" is another column.
    keys = [key(re.sub(r"(?<=^[Aa]mount) ?\([A-Z]{3}\)$", "", cell[:100])) for cell in header[:MOST_COLUMNS]]
    found = {}
    for column, names in COLUMNS.items():
        if name := next((name for name in map(key, (column, *names)) if name in keys), None):
            found[column] = [at for at, each in enumerate(keys) if each == name]
    if converted := found.pop("converted", None):  # These are all in one currency.
        found["amount"] = converted
        found.pop("currency", None)
    return found


def required_in(header: Sequence[str]) -> int:
    return len(places(header).keys() & REQUIRED)


def stage_names(stages: Stages) -> dict[str, str]:
    """The playbook's name for the `key` of each spelling."""
    return {key(each): name for name, aliases in stages.items() for each in (name, *aliases)}
