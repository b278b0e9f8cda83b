"""The catalogue: every operation that the desk can carry out, its risk, and how to say it to a person.

Risk is fixed here. Nothing that a model or a ticket says can change it.
"""

from collections.abc import Callable
from dataclasses import dataclass

from neuradesk.connectors.base import Account, Arguments


@dataclass(frozen=True)
class Operation:
    """The texts are templates over the arguments, with `person` and `resource` as names."""

    name: str
    title: str
    destructive: bool
    summary: str
    done: str
    what: str = ""  # The thing that changes,
    before: Callable[[Account, Arguments], str] = lambda account, arguments: ""  # how it stands now,
    after: str = ""  # and how it will stand.
    holds: Callable[[Account, Arguments], bool] | None = None  # None where the directory cannot show it.
    already: str = ""
    unattended: bool = False  # Nobody confirms it. Never true of a destructive one.
    is_plan: bool = False  # Made of other operations.
    is_local: bool = False  # Changes the desk itself: see `approvals.subjects.LocalSubject`.
    is_shown_by_subject: bool = False  # It is reviewed on its subject's page, and has none of its own.
    is_for_revenue: bool = False  # Only the revenue team sees and confirms it.

    @property
    def is_crm(self) -> bool:
        """It has no target person: see `crm_calls`."""
        return self.is_for_revenue and not self.is_local


def _role(account: Account, arguments: Arguments) -> str:
    return account.access.get(arguments["resource"], "no access")


def _sign_in(account: Account, arguments: Arguments) -> str:
    if account.locked:
        return "locked on purpose" if account.locked_on_purpose else "locked after failed sign-ins"
    return "active"


def _holdings(account: Account, arguments: Arguments) -> str:
    return f"{_sign_in(account, arguments)}, with access to {', '.join(sorted(account.access)) or 'nothing'}"


RESET_PASSWORD = Operation(
    "reset-password",
    "Reset a password",
    destructive=True,
    summary="Reset {person}'s password",
    done="{person}'s password has been reset.",
    what="Password",
    before=lambda account, arguments: (
        "the current one" + " (the account is locked)" * account.locked_on_purpose
    ),
    after="a new one, which only {person} receives",
)
UNLOCK_ACCOUNT = Operation(
    "unlock-account",
    "Unlock an account",
    destructive=True,
    summary="Unlock {person}'s account",
    done="{person}'s account is unlocked.",
    what="Account",
    before=_sign_in,
    after="active",
    holds=lambda account, arguments: account.exists and not account.locked,
    already="{person}'s account is not locked.",
)
LOCK_ACCOUNT = Operation(
    "lock-account",
    "Lock an account",
    destructive=True,
    summary="Lock {person}'s account",
    done="{person}'s account is locked.",
    what="Account",
    before=lambda account, arguments: "active",  # Failed sign-ins in the meantime must not stop a lock.
    after="locked on purpose",
    holds=lambda account, arguments: account.locked_on_purpose,
    already="{person}'s account is already locked.",
)
DELETE_ACCOUNT = Operation(
    "delete-account",
    "Delete an account",
    destructive=True,
    summary="Delete {person}'s account",
    done="{person}'s account has been deleted.",
    what="Account",
    before=_holdings,
    after="deleted for good",
    holds=lambda account, arguments: not account.exists,
    already="{person}'s account has already been deleted.",
)
PROVISION_ACCESS = Operation(
    "provision-access",
    "Give access",
    destructive=True,
    summary="Give {person} {role} access to {resource}",
    done="{person} now has {role} access to {resource}.",
    what="{resource}",
    before=_role,
    after="{role}",
    holds=lambda account, arguments: account.access.get(arguments["resource"]) == arguments["role"],
    already="{person} already has {role} access to {resource}.",
)
REVOKE_ACCESS = Operation(
    "revoke-access",
    "Revoke access",
    destructive=True,
    summary="Revoke {person}'s access to {resource}",
    done="{person} no longer has access to {resource}.",
    what="{resource}",
    before=_role,
    after="no access",
    holds=lambda account, arguments: arguments["resource"] not in account.access,
    already="{person} has no access to {resource}, so there is nothing to revoke.",
)
APPROVE_LEAVE = Operation(
    "approve-leave",
    "Approve leave",
    destructive=False,
    summary="Approve {person}'s leave from {start_date} to {end_date}",
    done="{person}'s leave from {start_date} to {end_date} is approved.",
    what="{start_date} to {end_date}",
    before=lambda account, arguments: "requested",
    after="approved leave (working days: {days})",
    already="{person}'s leave from {start_date} to {end_date} is already approved.",
)
CANCEL_LEAVE = Operation(
    "cancel-leave",
    "Cancel leave",
    destructive=False,
    summary="Cancel {person}'s leave from {start_date} to {end_date}",
    done="{person}'s leave from {start_date} to {end_date} is cancelled.",
    what="{start_date} to {end_date}",
    before=lambda account, arguments: "approved leave",
    after="working days",
)
CREATE_INCIDENT = Operation(
    "create-incident",
    "Open an incident",
    destructive=False,
    summary="Open an incident of {severity} severity",
    done="An incident has been opened.",
    what="Incident",
    before=lambda account, arguments: "none",
    after="open",
    unattended=True,
)
NOTIFY_MANAGER = Operation(
    "notify-manager",
    "Notify a manager",
    destructive=False,
    summary="Notify {person}'s manager",
    done="{person}'s manager has been notified.",
    what="Manager",
    before=lambda account, arguments: "not told",
    after="told",
    unattended=True,
)
ONBOARD = Operation(
    "onboard",
    "Set up a joiner",
    destructive=True,
    summary="Set {person} up with access like that of {like}",
    done="{person} is set up.",
    already="{person} already has all of that access.",
    is_plan=True,
)
OFFBOARD = Operation(
    "offboard",
    "Offboard a leaver",
    destructive=True,
    summary="Offboard {person}",
    done="{person} has been offboarded.",
    already="{person}'s account is already locked, and has no access left.",
    is_plan=True,
)
UNDO_PLAN = Operation(
    "undo-plan",
    "Undo a plan",
    destructive=True,
    summary="Put {person}'s access back as it was",
    done="{person}'s access is back as it was.",
    already="{person}'s access is already as it was.",
    is_plan=True,
)
# Local operations carry their own words: `summary`, and `changes` as a list of {what, before, after}.
CHANGE_SETTINGS = Operation(
    "change-settings", "Change who may do what", destructive=True, summary="{summary}", done="", is_local=True
)
SEND_REPLY = Operation(
    "send-reply",
    "Send a reply",
    destructive=False,
    summary="{summary}",
    done="",
    is_local=True,
    is_shown_by_subject=True,
)
ERASE_PERSON = Operation(
    "erase-person", "Erase a person", destructive=True, summary="{summary}", done="", is_local=True
)
# These summaries travel in mail and notifications, so they hold nothing from the CRM.
CREATE_TASK = Operation(
    "create-task",
    "Add a CRM task",
    destructive=False,
    summary="Add a task to the CRM",
    done="The task is in the CRM.",
    is_for_revenue=True,
)
UPDATE_DEAL = Operation(
    "update-deal",
    "Update a deal",
    destructive=True,
    summary="Update a deal in the CRM",
    done="The deal is updated.",
    is_for_revenue=True,
)
NUDGE_OWNER = Operation(
    "nudge-owner",
    "Nudge a deal's owner",
    destructive=False,
    summary="Nudge a deal's owner",
    done="",
    is_local=True,
    is_shown_by_subject=True,
    is_for_revenue=True,
)
NOTE_FINDING = Operation(
    "note-finding",
    "Note a finding",
    destructive=False,
    summary="Note a finding of the pipeline review",
    done="",
    is_local=True,
    is_shown_by_subject=True,
    is_for_revenue=True,
)

CATALOGUE = {
    operation.name: operation
    for operation in (
        RESET_PASSWORD,
        UNLOCK_ACCOUNT,
        LOCK_ACCOUNT,
        DELETE_ACCOUNT,
        PROVISION_ACCESS,
        REVOKE_ACCESS,
        APPROVE_LEAVE,
        CANCEL_LEAVE,
        CREATE_INCIDENT,
        NOTIFY_MANAGER,
        ONBOARD,
        OFFBOARD,
        UNDO_PLAN,
        CHANGE_SETTINGS,
        SEND_REPLY,
        ERASE_PERSON,
        CREATE_TASK,
        UPDATE_DEAL,
        NUDGE_OWNER,
        NOTE_FINDING,
    )
}
FOR_REVENUE = [name for name, operation in CATALOGUE.items() if operation.is_for_revenue]
