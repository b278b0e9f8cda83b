"""The one way to call Slack. It is for jobs: whatever may pass with time postpones the job."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from http.client import HTTPException
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from django.conf import settings
from django.utils.translation import gettext as _

from neuradesk.core.errors import Invalid, Unavailable
from neuradesk.core.jobs import Postpone
from neuradesk.core.retry_after import seconds_asked
from neuradesk.slack import health
from neuradesk.slack.models import Workspace

if TYPE_CHECKING:
    from slack_sdk import WebClient
    from slack_sdk.web import SlackResponse

Json = dict[str, Any]

SECONDS = 10
PAUSE = timedelta(seconds=30)
UNTIL_MENDED = timedelta(minutes=2)
REVOKED = {"invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive"}
PASSING = {"internal_error", "fatal_error", "service_unavailable", "request_timeout"}


class Refused(Exception):
    """Slack said no, and would again."""

    def __init__(self, code: str) -> None:
        super().__init__(code)
        self.code = code


class Away(Postpone):
    """Slack did not answer, or failed. The call may have had its effect."""


def web_client(token: str | None = None) -> "WebClient":
    from slack_sdk import WebClient

    # The SDK's own retry could post twice.
    return WebClient(token, base_url=f"{settings.SLACK_URL}/api/", timeout=SECONDS, retry_handlers=[])


def call(workspace: Workspace, method: str, **arguments: Any) -> Json:
    """`method` is as Slack's docs name it. Raises `Refused`, or `Postpone` with Slack's `Retry-After`."""
    try:
        answer = request(workspace.secret("bot_token"), method, **arguments)
    except Refused as refused:
        if refused.code not in REVOKED:
            raise
        health.note(workspace, health.API, refused.code)
        raise Postpone(UNTIL_MENDED) from None
    if workspace.api_problem:
        health.note(workspace, health.API, "")
    return dict(answer.data)  # type: ignore[arg-type]


@contextmanager
def while_someone_waits(refusal: str = "") -> Iterator[None]:
    """For a page, which cannot be postponed. `refusal` has a place for Slack's code."""
    try:
        yield
    except Refused as refused:
        raise Invalid("slack_refused", (refusal or _("Slack refused: %s.")) % refused.code) from None
    except Postpone:
        raise Unavailable("slack_away", _("Slack did not answer. Please try again in a minute.")) from None


def pages(workspace: Workspace, method: str, key: str, **arguments: Any) -> Iterator[Any]:
    """The items under `key`, from every page."""
    cursor = None
    while True:
        answer = call(workspace, method, **{"limit": 200, "cursor": cursor, **arguments})
        yield from answer[key]
        if not (cursor := answer.get("response_metadata", {}).get("next_cursor")):
            return


def request(token: str, method: str, **arguments: Any) -> "SlackResponse":
    """For a token that is not stored yet."""
    from slack_sdk.errors import SlackApiError

    try:
        answer: SlackResponse = getattr(web_client(token), method.replace(".", "_"))(**arguments)
    except SlackApiError as error:
        status, code = error.response.status_code, str(error.response.get("error"))
        if status == 429:
            raise Postpone(retry_after(error.response.headers)) from None
        if status != 200 or code in PASSING or not code.isidentifier():
            raise Away(PAUSE) from None
        raise Refused(code) from None
    except (OSError, HTTPException):
        raise Away(PAUSE) from None
    return answer


def socket_url(app_token: str) -> str:
    """It is good for one connection."""
    return str(request(app_token, "apps.connections.open", app_token=app_token)["url"])


def retry_after(headers: Any) -> timedelta:
    seconds = seconds_asked(headers)
    return PAUSE if seconds is None else timedelta(seconds=min(seconds, 3600))


def is_slack(url: str) -> bool:
    """Whether an address that came in a payload is Slack's own, by the operator's setting."""
    base, given = urlsplit(settings.SLACK_URL), urlsplit(url)
    host = given.netloc
    is_ours = host == base.netloc or (host.endswith(f".{base.netloc}") and host.split(".")[0].isalnum())
    return given.scheme == base.scheme and is_ours and not set(host) & set("@\\")
