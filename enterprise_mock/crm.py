"""A small CRM: accounts, deals and tasks. Their values are text, which may be empty."""

import re
from datetime import date
from typing import Annotated, Literal

from pydantic import StringConstraints

from .bodies import Day, Name
from .company import Json
from .errors import Refusal
from .operations import Write
from .store import Store

OPEN_STAGES = ("Prospecting", "Qualification", "Proposal", "Negotiation")
STAGES = (*OPEN_STAGES, "Closed Won", "Closed Lost")

Line = Annotated[str, StringConstraints(max_length=255)]


def accounts(store: Store, name: str) -> list[Json]:
    found = [each for each in store.records("account") if name.casefold() in each["name"].casefold()]
    return sorted(found, key=lambda each: each["name"])


def overview(store: Store, account_id: str) -> Json:
    account = store.record("account", account_id)
    its_deals = [deal for deal in deals(store) if deal["account_id"] == account_id]
    tasks = [task for task in store.records("task") if task["account_id"] == account_id]
    return {
        "account": account,
        "deals": sorted(its_deals, key=lambda deal: (deal["is_closed"], deal["close_date"])),
        "tasks": sorted(tasks, key=lambda task: (not task["due_date"], task["due_date"])),
    }


def deals(store: Store) -> list[Json]:
    return [in_full(store, deal) for deal in store.records("deal")]


def in_full(store: Store, deal: Json) -> Json:
    account = store.record("account", deal["account_id"])
    owner = next((person for person in store.people() if person.name == account["owner"]), None)
    return deal | {
        "account": account["name"],
        "owner": account["owner"],
        "owner_email": owner.email if owner else "",
        "segment": account["segment"],
        "is_closed": deal["stage"] not in OPEN_STAGES,
        "is_won": deal["stage"] == "Closed Won",
    }


class CreateTask(Write):
    path = "/crm/create-task"
    destructive = False
    subject: Annotated[Line, StringConstraints(min_length=1)]
    description: str = ""
    due_date: Day | None = None
    account_id: Line = ""
    deal_id: Line = ""

    def about(self) -> Json:
        return {"user_id": None, "record_id": self.deal_id or self.account_id}

    def perform(self, store: Store) -> Json:
        account_id = store.record("deal", self.deal_id)["account_id"] if self.deal_id else self.account_id
        task = self.model_dump(mode="json") | {
            "id": f"TASK-{len(store.records('task')) + 1:04}",
            "account_id": account_id,
            "owner": store.record("account", account_id)["owner"],
            "due_date": str(self.due_date or ""),
        }
        store.save_record("task", task)
        return {"task_id": task["id"]}


class UpdateDeal(Write):
    path = "/crm/update-deal"
    deal_id: Name
    field: Literal["stage", "amount", "close_date", "next_step"]
    before: str = ""
    after: Line

    def about(self) -> Json:
        return {"user_id": None, "record_id": self.deal_id}

    def perform(self, store: Store) -> Json:
        deal = store.record("deal", self.deal_id)
        self._check()
        if deal[self.field] not in (self.before, self.after):
            raise Refusal(409, "deal_changed", "The deal has changed since this was proposed.")
        if deal["stage"] not in OPEN_STAGES and self.field != "stage" and deal[self.field] != self.after:
            raise Refusal(409, "deal_changed", "The deal is now won or lost, so its fields are left alone.")
        store.save_record("deal", deal | {self.field: self.after})
        return {"changed": deal[self.field] != self.after, "field": self.field}

    def _check(self) -> None:
        if self.field == "stage" and self.after not in STAGES:
            raise Refusal(422, "invalid_value", f"The stages are: {', '.join(STAGES)}.")
        if self.field == "amount" and not re.fullmatch(r"\d+(\.\d\d?)?", self.after, re.ASCII):
            raise Refusal(422, "invalid_value", "An amount looks like 12500 or 12500.5.")
        if self.field == "close_date" and not _is_day(self.after):
            raise Refusal(422, "invalid_value", "A date looks like 2027-03-31.")


def _is_day(text: str) -> bool:
    try:
        return date.fromisoformat(text).isoformat() == text
    except ValueError:
        return False


WRITES: tuple[type[Write], ...] = (CreateTask, UpdateDeal)
