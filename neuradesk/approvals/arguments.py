"""Checks the arguments that a person gives for an operation, whether on a page or over the API."""

from datetime import UTC, date, datetime, timedelta
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _
from pydantic import AwareDatetime, BaseModel, Field, ValidationError

from neuradesk.connectors import operations
from neuradesk.connectors.base import Arguments
from neuradesk.connectors.crm_calls import DealUpdate, NewTask
from neuradesk.connectors.models import Person, Resource
from neuradesk.connectors.operations import Operation
from neuradesk.core import calendars
from neuradesk.core.errors import Invalid

LONGEST = timedelta(days=731)

CHOICES: dict[Operation, tuple[str, ...]] = {
    operations.RESET_PASSWORD: ("run_at",),
    operations.UNLOCK_ACCOUNT: ("run_at",),
    operations.LOCK_ACCOUNT: ("run_at",),
    operations.DELETE_ACCOUNT: ("run_at",),
    operations.PROVISION_ACCESS: ("resource", "role", "minutes", "until", "run_at"),
    operations.REVOKE_ACCESS: ("resource", "run_at"),
    operations.APPROVE_LEAVE: ("start_date", "end_date"),
    operations.ONBOARD: ("like", "minutes", "until", "run_at"),
    operations.OFFBOARD: ("run_at",),
    operations.CREATE_TASK: ("subject", "description", "due_date"),
    operations.UPDATE_DEAL: ("after",),
}


class Choices(BaseModel):
    resource: str | None = Field(None, pattern=r"^[-\w]{1,100}$")
    role: str | None = None
    like: str | None = Field(None, pattern=r"^[^\x00]{1,200}$")
    minutes: int | None = Field(None, strict=True, gt=0, le=LONGEST // timedelta(minutes=1))
    until: AwareDatetime | None = None
    run_at: AwareDatetime | None = None
    start_date: date | None = None
    end_date: date | None = None


def arguments_for(operation: Operation, person: Person, subject: object, given: dict[str, Any]) -> Arguments:
    """Everything that the operation needs, from the choices that were given. Other keys are ignored."""
    try:
        chosen = Choices(**{name: given.get(name) for name in CHOICES[operation]})
    except ValidationError as error:
        raise _invalid(" ".join(f"{each['loc'][0]}: {each['msg']}." for each in error.errors())) from None
    # The subject's number stands as the reason: its words do not belong in another system's log.
    more: Arguments = {"reason": f"NeuraDesk ticket {subject}"}
    match operation:
        case operations.RESET_PASSWORD:
            more = {"email": person.email}
        case operations.PROVISION_ACCESS:
            more = _grant(chosen)
        case operations.REVOKE_ACCESS:
            more["resource"] = _resource(chosen).slug
        case operations.APPROVE_LEAVE:
            more = _leave(chosen)
        case operations.ONBOARD:
            if not chosen.like or chosen.like == person.login:
                raise _invalid(_("Name the colleague whose access they should get."))
            more["like"] = chosen.like
    return {"user_id": person.login, **more, **_timing(chosen)}


def crm_arguments(operation: Operation, given: dict[str, Any]) -> Arguments:
    shape = NewTask if operation is operations.CREATE_TASK else DealUpdate
    try:
        checked = shape(**{name: value for name, value in given.items() if value is not None})
    except ValidationError as error:
        problems = [(*each["loc"], each["msg"].removeprefix("Value error, ")) for each in error.errors()]
        raise _invalid(" ".join(f"{': '.join(map(str, each)).rstrip('.')}." for each in problems)) from None
    return {name: value for name, value in checked.model_dump().items() if value}


def _resource(chosen: Choices) -> Resource:
    if resource := Resource.objects.filter(slug=chosen.resource or "").first():
        return resource
    raise _invalid(_("Choose a resource from the catalogue."))


def _grant(chosen: Choices) -> Arguments:
    resource = _resource(chosen)
    role = chosen.role or resource.roles[0]
    if role not in resource.roles:
        raise _invalid(_("The roles of %s are: %s.") % (resource, ", ".join(resource.roles)))
    return {"resource": resource.slug, "role": role}


def _leave(chosen: Choices) -> Arguments:
    start, end = chosen.start_date, chosen.end_date
    if not (start and end and timedelta(0) <= end - start <= LONGEST):
        raise _invalid(_("Give a first day and a last day, in that order and at most two years apart."))
    if start.year < 2000 or end.year > 2099:
        raise _invalid(_("Check the year."))
    if not (days := calendars.working_days(start, end)):
        raise _invalid(_("There is no working day between those dates."))
    return {"start_date": start.isoformat(), "end_date": end.isoformat(), "days": days}


def _timing(chosen: Choices) -> Arguments:
    now = timezone.now()
    if chosen.minutes and chosen.until:
        raise _invalid(_("Give a length or an end, not both."))
    if chosen.until and chosen.until <= max(now, chosen.run_at or now):
        raise _invalid(_("The access would end before it began."))
    moments: dict[str, datetime] = chosen.model_dump(include={"until", "run_at"}, exclude_none=True)
    if any(abs(moment - now) > LONGEST for moment in moments.values()):
        raise _invalid(_("Choose a time within two years."))
    timing = {name: moment.astimezone(UTC).isoformat() for name, moment in moments.items()}
    return timing | chosen.model_dump(include={"minutes"}, exclude_none=True)


def _invalid(message: str) -> Invalid:
    return Invalid("invalid_arguments", message)
