from unittest.mock import patch

import pytest

from neuradesk.connectors import reading
from neuradesk.connectors.base import Busy
from neuradesk.connectors.crm import AccountOverview, CrmAccount
from neuradesk.slack.channels import watching
from tests.revenue_replies.sample import ANGRY, DEAL, decide, facts_in
from tests.slack.fake import HELP

LOOKUP = "/neuradesk-lookup"


def test_a_channels_outage_is_its_and_an_angry_customer_the_teams(desk, slack, settle):
    watching.watch(slack.workspace, HELP, desk["admin"])
    slack.say("employee", "The booking system is down for everyone and customers are complaining", HELP)
    assert settle().queue.slug == "sre-oncall"
    slack.say("employee", ANGRY, HELP)
    assert settle().queue.slug == "revenue"
    assert not slack.posts()


@pytest.mark.parametrize(
    ("members", "is_private", "is_posted"),
    [(["admin"], True, True), (["admin", "admin2"], True, False), (["admin"], False, False)],
)
def test_a_reply_from_the_crm_goes_to_a_channel_only_of_the_team(
    desk, slack, settle, members, is_private, is_posted
):
    channel = slack.add_channel("C0SALES", [slack.bot, *members], is_private=is_private)
    watching.watch(slack.workspace, channel, desk["admin"])
    slack.say("admin", DEAL, channel)
    settle()
    decide(desk, who="revenue")
    settle()
    assert bool(facts_in(slack.posts(channel))) is is_posted
    assert ("175,000" in slack.said(slack.direct("admin"))) is not is_posted


def test_an_outsiders_thread_gets_the_approved_words_alone(desk, slack, settle):
    watching.watch(slack.workspace, HELP, desk["admin"])
    slack.say("employee", DEAL, HELP)
    settle()
    decide(desk)
    settle()
    (reply,) = slack.posts(HELP)
    assert "Revenue operations, who will follow up" in reply["text"]
    assert not facts_in(slack.calls)


def test_the_lookup_is_for_the_team_and_the_asker_alone(desk, slack, settle):
    for who, text in [("admin", "northwnd"), ("admin2", "Northwind"), ("admin", "pinecrest"), ("admin", "")]:
        before = len(slack.whispers)
        slack.command(who, LOOKUP, text)
        assert len(slack.whispers) == before  # Acknowledged before any work is done.
        settle()
    found, refused, several, usage = (each["text"] for each in slack.whispers)
    assert all(words in found for words in ("Northwind Traders", "175,000", "Open tasks", "simulated"))
    assert refused.startswith("Only members of the revenue team")
    assert "Pinecrest Bank" in several
    assert "Add the account" in usage
    assert {each["response_type"] for each in slack.whispers} == {"ephemeral"}
    assert not slack.posts()


def test_the_lookup_escapes_the_crms_words_and_says_when_it_is_away(desk, slack, settle):
    account = CrmAccount(id="1", name="Northwind <!channel> <https://evil.example|pay>")
    for effect in ([AccountOverview(account=account, deals=[], tasks=[])], Busy("Away.")):
        with patch.object(type(reading.crm()), "overview", side_effect=effect):
            slack.command("admin", LOOKUP, "Northwind")
            settle()
    shown, away = (each["text"] for each in slack.whispers)
    assert "Northwind" in shown
    assert "<" not in shown
    assert "could not be read" in away
