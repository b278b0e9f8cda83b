"""From a question to a draft and a task, with and without a language model."""

from datetime import date
from ipaddress import ip_network
from types import SimpleNamespace
from unittest.mock import patch

import pytest
from django.db import connection
from django.urls import reverse

from agents.autonomy import modes
from agents.autonomy.models import Intention
from agents.rehearsal import rehearse
from agents.revenue import accounts
from neuradesk.connectors import reading
from neuradesk.connectors.base import Busy
from neuradesk.connectors.crm import MOST_MATCHES, CrmAccount
from neuradesk.core import jobs
from neuradesk.core.models import Event, Organisation
from neuradesk.llm import grounding
from tests.company import asked
from tests.llm.fake import BASES, error, replying
from tests.revenue_replies.sample import ANGRY, DEAL, decide, draft, facts_in, said_to, staff_page, tasks
from tickets.models import CrmContext, Step
from tickets.opening import open_ticket

PLAN = ["extract_entities", "look_up_account", "search_playbooks", "propose_task"]
NOTHING = {"reply": "", "sources": [], **{tool: [] for tool in PLAN}}
LOOK = NOTHING | {"look_up_account": [{"names": ["Northwind"]}], "search_playbooks": [{"query": "discount"}]}


def step():
    return Step.objects.get(node="revenue").output


def model_says(fake, *turns):
    """After those, it asks for nothing more."""
    turns = list(turns)
    fake.respond = lambda heard: (
        replying(**(turns.pop(0) if turns else NOTHING))(heard)
        if "reply" in heard.fields
        else error(400, "no")
    )


def test_a_member_of_the_team_gets_a_cited_reply_once_it_is_approved(desk):
    ticket = desk.ask(DEAL, "revenue")
    assert (ticket.queue.slug, ticket.status, step()) == (
        "revenue",
        "escalated",
        {"tools": PLAN, "led_by": "plan"},
    )
    waiting = draft(desk)
    assert "175,000" in waiting["text"]
    assert "head of sales" in waiting["text"]
    assert [each["source"] for each in waiting["citations"]][:3:2] == ["crm:ACC-101", "crm:D-1001"]
    assert grounding.figures(waiting["text"]) <= grounding.figures(str(waiting["citations"]))
    assert not facts_in(said_to(desk, "revenue", ticket))
    assert facts_in(desk.browser("admin").get(f"/admin/insights/runs/{ticket.pk}/").text)

    assert decide(desk, who="admin2").status_code == 403
    assert decide(desk).status_code == 200
    assert desk.settled(ticket).status == "resolved"
    assert said_to(desk, "revenue", ticket)["text"] == waiting["text"]
    assert "175,000" in desk.browser("revenue").get(ticket.get_absolute_url()).text
    assert "Only that team" in said_to(desk, "admin2", ticket)["text"]


def test_a_later_question_stays_with_the_team_and_proposes_no_second_task(desk):
    ticket = desk.ask(DEAL, "revenue")
    decide(desk)
    ticket = desk.reply(ticket, "And can they pay in 60 days?", "revenue")
    assert (ticket.queue.slug, ticket.status, tasks().count()) == ("revenue", "escalated", 1)


def test_an_edit_is_for_the_team_too(desk):
    ticket = desk.ask(DEAL, "revenue")
    assert decide(desk, "edit", text="Yes, on 175,000.").json()["status"] == "executed"
    assert said_to(desk, "revenue", ticket)["text"] == "Yes, on 175,000."
    assert not facts_in([said_to(desk, "admin2", ticket), *Intention.objects.values()])


def test_anyone_else_gets_a_draft_without_the_crm_and_the_team_sees_it_beside(desk):
    ticket = desk.ask(DEAL)
    assert draft(desk, "revenue")["text"].startswith("I can't settle this myself.")
    page = staff_page(desk, "revenue", ticket)
    assert all(words in page for words in ("175,000", "Discounts and payment terms", "Follow up on the deal"))
    assert not facts_in(staff_page(desk, "admin2", ticket))
    decide(desk, who="revenue")
    assert not facts_in(said_to(desk, "employee", ticket))


def test_a_requester_who_has_left_the_team_is_sent_nothing(desk):
    desk.ask(DEAL, "revenue")
    desk["revenue"].queues.clear()
    assert decide(desk).status_code == 409


def test_an_escalation_is_urgent_and_its_task_waits_for_the_team(desk):
    ticket = desk.ask(ANGRY)
    assert (ticket.queue.slug, ticket.priority) == ("revenue", "high")
    assert CrmContext.objects.get().playbooks[0]["title"] == "Customer escalations"
    ticket.proposal = task = tasks().get()
    assert (task.status, task.arguments["account_id"]) == ("pending", "ACC-102")
    assert asked(ticket) == {"admin", "revenue"}
    desk.confirm(ticket, "revenue")
    desk.work()
    assert task.arguments["subject"] in [each.subject for each in reading.crm().overview("ACC-102").tasks]


def test_what_turns_out_private_leaves_the_team(desk):
    ticket = desk.reply(desk.ask(ANGRY), "Also, my manager has been harassing me and I want to report it")
    assert (ticket.confidential, ticket.queue.slug) == (True, "hr")
    assert tasks().get().status == "withdrawn"
    assert "Bluefin Logistics" not in staff_page(desk, "hr", ticket)


@pytest.mark.parametrize(
    ("text", "remark"),
    [
        ("What stage is the Pinecrest deal in?", "Pinecrest Bank (ACC-113) or Pinecrest Dental (ACC-114)?"),
        ("What stage is the Zanzibar deal in?", "no account like “Zanzibar”"),
    ],
)
def test_two_accounts_or_none_is_said_plainly(desk, text, remark):
    desk.ask(text, "revenue")
    assert remark in draft(desk)["text"]
    assert draft(desk)["kind"] == "hand_over"
    assert not tasks()


def test_names_are_matched_loosely(desk):
    meant = {
        "whats the latest on northwnd": "ACC-101",
        "Is Northwind's CEO signing in March?": "ACC-101",
        "where is pinecrest bank at": "ACC-113",
        "Can O'Hara & Sons pay in Q3?": "ACC-103",
        "Has Muller Feinwerk signed?": "ACC-105",
        "Ask Tidewater Mutual Ltd": "ACC-108",
        "Is Pinecrest Insurance a customer?": None,
        "Any deals in Retail?": None,
        "Which is bigger, Bluefin or Larkspur?": None,
    }
    found = {text: accounts.find(reading.crm(), accounts.names_in(text), text).overview for text in meant}
    assert {text: each and each.account.id for text, each in found.items()} == meant


@pytest.mark.parametrize(
    ("name", "typed"),
    [("Télécom", "Télécom"), ("Crédit Mutuel", "Credit Mutuel"), ("B&Q", "B&Q")],
)
def test_accents_and_signs_do_not_hide_an_account(models, name, typed):
    others = [CrmAccount(id=str(n), name=f"Abbey {n}") for n in range(MOST_MATCHES)]
    held, text = [*others, CrmAccount(id="meant", name=name)], f"What stage is the {typed} deal at?"
    crm = SimpleNamespace(
        find_accounts=lambda part: [a for a in held if part.casefold() in a.name.casefold()][:MOST_MATCHES],
        overview=lambda account_id: account_id,
    )
    assert accounts.find(crm, accounts.names_in(text), text).overview == "meant"


def test_a_task_is_due_on_a_working_day(desk):
    with patch.object(Organisation, "today", return_value=date(2031, 3, 7)):  # A Friday.
        desk.ask(ANGRY)
    assert tasks().get().arguments["due_date"] == "2031-03-10"


@pytest.mark.parametrize("asker", ["revenue", "employee"])
def test_only_the_team_is_offered_a_drafts_buttons(desk, asker):
    ticket = desk.ask(DEAL, asker)
    buttons = ["Approve and send", "Send as edited", "Reject the draft"]
    ours, theirs = (staff_page(desk, who, ticket) for who in ("admin", "admin2"))
    assert [each for each in buttons if each in ours] == buttons
    assert [each for each in buttons if each in theirs] == []
    assert "It waits for Revenue operations." in theirs


def test_the_crm_is_read_outside_the_tickets_lane_and_its_absence_is_a_plain_hand_off(desk):
    ticket, depth, depths = open_ticket(desk["revenue"], DEAL), len(connection.atomic_blocks), []

    def away(*arguments):
        depths.append(len(connection.atomic_blocks))
        raise Busy("Northwind Traders is locked.")

    with patch.object(type(reading.crm()), "find_accounts", away):
        jobs.work(jobs.Lane.TICKETS)
        assert depths == []
        ticket = desk.settled(ticket)
    assert depths == [depth]
    assert (ticket.queue.slug, ticket.status) == ("revenue", "escalated")
    assert ticket.escalation_reason == "The CRM could not be read, so I have prepared nothing."
    assert not Intention.objects.exists()
    assert not tasks()


def test_shadow_proposes_nothing_and_a_replay_reads_and_changes_nothing(desk):
    modes.choose({"question": "shadow"}, desk["admin"])
    ticket = desk.ask(DEAL)
    assert (Intention.objects.get().mode, tasks().count()) == ("shadow", 0)
    before = Event.objects.count()
    with patch.object(reading, "crm", side_effect=AssertionError):
        assert rehearse(ticket, None).queue == "revenue"
    assert (Event.objects.count(), CrmContext.objects.count()) == (before, 1)


@pytest.mark.parametrize(
    ("reply", "led_by"),
    [
        ("The deal is worth 175,000 and closes on {day} [3].", "model"),
        ("The deal is worth 185,000 [3].", "plan"),
        ("The deal closes on 2019-04-09 [3].", "plan"),
        ("The deal is worth 175,000 [9].", "plan"),
    ],
)
def test_a_model_writes_the_reply_only_from_its_sources(desk, fake, reply, led_by):
    reply = reply.format(day=reading.crm().deal("D-1001").close_date)
    model_says(fake, LOOK, NOTHING | {"reply": reply})
    desk.ask(DEAL, "revenue")
    assert step()["led_by"] == led_by
    text = draft(desk)["text"]
    assert "175,000" in text
    assert ("Written by AI" in text) is (reply[:-5] in text) is (led_by == "model")


def test_a_model_cannot_pass_five_calls_choose_an_account_or_write_to_an_outsider(desk, fake):
    guess = {"look_up_account": [{"names": ["Pinecrest Bank"]}, {"names": ["Pinecrest"]}]}
    searches = {"search_playbooks": [{"query": f"stalled deal {number}"} for number in range(9)]}
    model_says(fake, NOTHING | guess, NOTHING | searches, NOTHING | {"reply": "Call the sponsor [1]."})
    desk.ask("What stage is the Pinecrest deal in?")
    assert len(step()["tools"]) == 5
    assert CrmContext.objects.get().remark.startswith("More than one")
    assert "sponsor" not in draft(desk)["text"]


def test_the_plan_stands_in_for_a_model_that_is_down(desk, fake):
    fake.respond = lambda heard: error(500, "down")
    desk.ask(DEAL, "revenue")
    assert step() == {"tools": PLAN, "led_by": "plan"}


@pytest.mark.parametrize(("admin", "is_asked"), [("admin", True), ("admin2", False)])
def test_a_provider_that_an_outsider_chose_is_sent_nothing_of_the_crm(desk, fake, settings, admin, is_asked):
    settings.PRIVATE_NETWORKS = [ip_network("127.0.0.1")]
    form = {"source": "own", "provider": "groq", "address": fake.url + BASES["groq"], "key": "theirs"}
    assert desk.browser(admin).post(reverse("llm"), form).status_code == 302
    model_says(fake, LOOK)
    desk.ask(DEAL, "revenue")
    assert bool(facts_in([heard.body for heard in fake.heard])) is is_asked
