"""Asks intake on a fixed day, in the invented organisation of the shipped cases."""

from datetime import datetime
from zoneinfo import ZoneInfo

from agents.intake.agent import understand
from agents.intake.directory import Directory
from agents.intake.values import Reply, Request, Understanding
from neuradesk.core.business_time import Calendar
from neuradesk.insights.evaluation.shipped import DIRECTORY, ME

CALENDAR = Calendar(ZoneInfo("Europe/Berlin"))
NOW = datetime(2027, 3, 10, 10, 30, tzinfo=CALENDAR.zone)  # a Wednesday
TODAY = NOW.date()


def ask(
    text: str,
    *replies: str,
    directory: Directory = DIRECTORY,
    requester: str | None = ME,
    now: datetime = NOW,
) -> Understanding:
    """File a ticket, then send each reply in answer to whatever was last asked."""
    request = Request(text=text, requester=requester, sent_at=now, calendar=CALENDAR)
    result = understand(request, directory)
    for reply in replies:
        replied = (*request.replies, Reply(text=reply, sent_at=now, question=result.question))
        request = request.model_copy(update={"replies": replied})
        result = understand(request, directory)
    return result
