"""The write calls: what each takes, what it does, and how it runs only once."""

from abc import abstractmethod
from datetime import UTC, datetime
from hashlib import sha256
from typing import ClassVar, Literal

from pydantic import PositiveFloat

from .bodies import Body, Day, Name, Text
from .company import Json, Person, find_resource
from .errors import Refusal
from .store import Store


class Write(Body):
    path: ClassVar[str]
    destructive: ClassVar[bool] = True

    @abstractmethod
    def about(self) -> Json:
        """Names whom or what it changes, in `/changes` and the audit file."""

    @abstractmethod
    def perform(self, store: Store) -> Json:
        """Make the change and describe it. A result with `changed: false` is left out of `/changes`."""

    def run(self, store: Store, key: str | None) -> Json:
        """Commit the change together with its key, or repeat the answer that the key already has."""
        action = self.path.rpartition("/")[2]
        fingerprint = sha256(f"{action} {self.model_dump_json()}".encode()).hexdigest()
        with store.transaction():
            if key and (earlier := store.recall(key, fingerprint)):
                return earlier
            result = self.perform(store)
            if result.get("changed", True):
                store.add_change({"operation": action, **self.about()})
            answer = success(action, result, destructive=self.destructive)
            if key:
                store.remember(key, fingerprint, answer)
            return answer


class Operation(Write):
    """On one person's account."""

    user_id: Name

    @abstractmethod
    def apply(self, person: Person, store: Store) -> Json: ...

    def about(self) -> Json:
        return {"user_id": self.user_id}

    def perform(self, store: Store) -> Json:
        return self.apply(store.person(self.user_id), store)


def success(action: str, result: Json, *, destructive: bool = False) -> Json:
    return {
        "success": True,
        "action": action,
        "destructive": destructive,
        "result": result,
        "timestamp": datetime.now(UTC).isoformat(),
    }


class ResetPassword(Operation):
    path = "/itsm/reset-password"
    email: Name

    def apply(self, person: Person, store: Store) -> Json:
        person.locked = person.locked_on_purpose  # ends a lockout, but not a deliberate lock
        store.save(person)
        return {"sent_to": person.email}  # the owner's address, whichever one the caller gave


class ProvisionAccess(Operation):
    path = "/itsm/provision-access"
    resource: Name
    role: Name

    def apply(self, person: Person, store: Store) -> Json:
        roles = find_resource(self.resource).roles
        if self.role not in roles:
            raise Refusal(422, "invalid_role", f"The roles of {self.resource} are: {', '.join(roles)}.")
        held = person.access.get(self.resource)
        person.access[self.resource] = self.role
        store.save(person)
        changed = held != self.role
        return {"changed": changed, "resource": self.resource, "role": self.role, "previous_role": held}


class CreateIncident(Operation):
    path = "/itsm/create-incident"
    destructive = False
    description: Text
    severity: Literal["low", "medium", "high", "critical"]

    def apply(self, person: Person, store: Store) -> Json:
        incident_id = store.add_incident(person.user_id, self.severity, self.description)
        return {"incident_id": incident_id, "severity": self.severity}


class NotifyManager(Operation):
    path = "/itsm/notify-manager"
    destructive = False
    message: Text

    def apply(self, person: Person, store: Store) -> Json:
        if person.manager is None:
            raise Refusal(422, "no_manager", f"{person.name} has no manager.")
        return {"manager": person.manager, "sent_to": store.person(person.manager).email}


class ApproveLeave(Operation):
    path = "/hr/approve-leave"
    destructive = False
    start_date: Day
    end_date: Day
    days: PositiveFloat

    def apply(self, person: Person, store: Store) -> Json:
        span = (self.end_date - self.start_date).days + 1
        if span < 1:
            raise Refusal(422, "invalid_dates", "The leave ends before it starts.")
        if self.days > span:
            raise Refusal(422, "invalid_dates", f"These dates cover only {span} day(s).")
        return self.model_dump(mode="json", exclude={"user_id"})


class RevokeAccess(Operation):
    path = "/iam/revoke-access"
    resource: Name
    reason: str

    def apply(self, person: Person, store: Store) -> Json:
        held = person.access.pop(find_resource(self.resource).resource, None)
        store.save(person)
        return {"changed": held is not None, "resource": self.resource, "previous_role": held}


class LockAccount(Operation):
    path = "/iam/lock-account"
    reason: str

    def apply(self, person: Person, store: Store) -> Json:
        # Making a lockout deliberate is a change: a password reset no longer ends it.
        changed = not person.locked_on_purpose
        person.locked = person.locked_on_purpose = True
        store.save(person)
        return {"changed": changed, "locked": True}


class UnlockAccount(Operation):
    path = "/iam/unlock-account"
    reason: str

    def apply(self, person: Person, store: Store) -> Json:
        changed = person.locked
        person.locked = person.locked_on_purpose = False
        store.save(person)
        return {"changed": changed, "locked": False}


class DeleteAccount(Operation):
    path = "/iam/delete-account"
    confirm: bool
    reason: str

    def apply(self, person: Person, store: Store) -> Json:
        if not self.confirm:
            raise Refusal(422, "not_confirmed", "Deleting an account needs confirm: true.")
        store.delete(person)
        for report in store.people():
            if report.manager == person.user_id:
                report.manager = None
                store.save(report)
        return {"changed": True, "deleted": True}


OPERATIONS: tuple[type[Operation], ...] = (
    ResetPassword,
    ProvisionAccess,
    CreateIncident,
    NotifyManager,
    ApproveLeave,
    RevokeAccess,
    LockAccount,
    UnlockAccount,
    DeleteAccount,
)
