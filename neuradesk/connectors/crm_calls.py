"""The arguments of the two calls that change a CRM. As stored, each is text, and an empty one is left out."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from decimal import Decimal
from typing import Annotated, Literal, Self

from django.utils.translation import gettext as _
from pydantic import AfterValidator, BaseModel, BeforeValidator, StringConstraints, model_validator

from neuradesk.connectors import wording
from neuradesk.connectors.base import Arguments, Refused
from neuradesk.connectors.crm import CrmDeal

DealField = Literal["stage", "amount", "close_date", "next_step"]
LONGEST_LINE, LONGEST_DESCRIPTION = 255, 4_000  # Salesforce takes 255 for a subject or a next step.


def _day(text: str) -> str:
    with suppress(ValueError):
        if re.fullmatch(r"20\d\d-\d\d-\d\d", text, re.ASCII):
            return date.fromisoformat(text).isoformat()
    raise ValueError(_("Give a date like 2027-03-31."))


def _amount(text: str) -> str:
    if not re.fullmatch(r"\d{1,13}(\.\d{1,2})?", text, re.ASCII):
        raise ValueError(_("Give an amount like 12500 or 12500.50."))
    return as_text(Decimal(text))


def as_text(value: object) -> str:
    """One spelling for each value, so that equal ones compare equal."""
    if isinstance(value, Decimal | float):
        return f"{Decimal(str(value)).normalize():f}"
    return "" if value is None else " ".join(str(value).split())


def _plain(value: object) -> object:
    """Dates and numbers become text. Anything else is left to be refused."""
    is_simple = value is None or type(value) in (date, Decimal, int, float, str)
    return as_text(value) if is_simple else value


Line = Annotated[
    str, StringConstraints(max_length=LONGEST_LINE, pattern=r"^[^\x00-\x1f]*$"), BeforeValidator(_plain)
]


class NewTask(BaseModel, extra="forbid"):
    """It goes on the deal if there is one, and otherwise on the account."""

    subject: Line
    description: Annotated[
        str, StringConstraints(max_length=LONGEST_DESCRIPTION, pattern=r"^[^\x00]*$", strip_whitespace=True)
    ] = ""
    due_date: Annotated[Line, AfterValidator(lambda text: text and _day(text))] = ""
    account: Line = ""  # Its name, for whoever confirms.
    account_id: Line = ""
    deal_id: Line = ""

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if not self.subject:
            raise ValueError(_("Say what is to be done."))
        if not (self.account or self.account_id or self.deal_id):
            raise ValueError(_("Name the account or the deal."))
        return self


class DealUpdate(BaseModel, extra="forbid"):
    deal_id: Line
    account: Line = ""
    field: DealField
    before: Annotated[str, BeforeValidator(_plain)] = ""
    after: Line

    @model_validator(mode="after")
    def _is_a_change(self) -> Self:
        if not (self.deal_id and self.after):
            raise ValueError(_("Give the deal and its new value."))
        if check := {"amount": _amount, "close_date": _day}.get(self.field):
            self.after = check(self.after)
        if self.after == self.before:
            raise ValueError(_("That changes nothing."))
        return self

    def is_shown_by(self, deal: CrmDeal | None) -> bool:
        return deal is not None and as_text(getattr(deal, self.field)) == self.after

    def require_unmoved(self, deal: CrmDeal) -> None:
        if as_text(getattr(deal, self.field)) != self.before:
            raise Refused(_("The deal has changed in the CRM since this was proposed."))
        if deal.is_closed and self.field != "stage":  # Winning an overdue deal leaves its close date alone.
            raise Refused(_("The deal is now won or lost in the CRM, so its fields are left alone."))


def labels() -> dict[str, str]:
    return {
        "account": _("Account"),
        "deal_id": _("Deal"),
        "subject": _("Task"),
        "description": _("Details"),
        "due_date": _("Due"),
        "stage": _("Stage"),
        "amount": _("Amount"),
        "close_date": _("Close date"),
        "next_step": _("Next step"),
    }


def in_words(arguments: Arguments) -> Iterator[tuple[str, str | None, str]]:
    """What, how it stands if it changes, and how it will."""
    for name, label in labels().items():
        if name in arguments:
            yield label, None, _shown(name, arguments[name])
        elif name == arguments.get("field"):
            yield label, _shown(name, arguments.get("before", "")), _shown(name, arguments["after"])


def _shown(name: str, text: str) -> str:
    with suppress(ValueError):
        return wording.day(date.fromisoformat(text)) if name.endswith("_date") else text or _("empty")
    return text or _("empty")
