"""Which channels the desk is in, and who reads them."""

from django.core.cache import cache

from neuradesk.core.models import Member
from neuradesk.slack import client, people
from neuradesk.slack.client import Json
from neuradesk.slack.models import Workspace

REMEMBERED_SECONDS = 600
MOST_LOOKUPS = 20


def joined(workspace: Workspace) -> list[Json]:
    """The channels that the desk has been invited to, for a page."""
    which = {"types": "public_channel,private_channel", "exclude_archived": True}
    with client.while_someone_waits():
        found = list(client.pages(workspace, "users.conversations", "channels", **which))
    return sorted(found, key=lambda each: (each["name"], each["id"]))


def has_outsiders(workspace: Workspace, channel: str) -> bool:
    """Whether a guest or another workspace reads it, or Slack will not say. Ask just before posting."""
    try:
        about = client.call(workspace, "conversations.info", channel=channel)["channel"]
        if any(about.get(flag) for flag in ("is_shared", "is_ext_shared", "is_pending_ext_shared")):
            return True
        readers = set(client.pages(workspace, "conversations.members", "members", channel=channel))
    except client.Refused:
        return True
    others = sorted(readers - _insiders(workspace))  # Guests, and whoever has only just joined.
    return len(others) > MOST_LOOKUPS or not all(
        _is_insider(workspace, people.user(workspace, each)) for each in others
    )


def readers(workspace: Workspace, channel: str) -> list[Member]:
    """Everyone who can read a private channel. Empty if it is public or large, or any of them is unknown."""
    try:
        if not client.call(workspace, "conversations.info", channel=channel)["channel"].get("is_private"):
            return []  # Anyone in the workspace can read it without joining.
        users = set(client.pages(workspace, "conversations.members", "members", channel=channel))
    except client.Refused:
        return []
    users.discard(workspace.bot_user_id)
    members = (
        [people.member_for(workspace, each) for each in sorted(users)] if len(users) <= MOST_LOOKUPS else []
    )
    return list(filter(None, members)) if all(members) else []


def _insiders(workspace: Workspace) -> set[str]:
    key = f"slack-insiders:{workspace.team_id}"
    if (known := cache.get(key)) is None:
        everyone = client.pages(workspace, "users.list", "members", limit=1000)
        known = {each["id"] for each in everyone if _is_insider(workspace, each)}
        cache.set(key, known, REMEMBERED_SECONDS)
    return set(known)


def _is_insider(workspace: Workspace, user: Json) -> bool:
    return people.belongs(workspace, user) and not (
        user.get("is_restricted") or user.get("is_ultra_restricted")
    )
