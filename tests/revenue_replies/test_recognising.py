from pathlib import Path

import pytest

from agents.revenue.recognising import matter_of
from tests.intake.sample import DIRECTORY, ask
from tests.revenue_replies.sample import DEAL, decide
from tickets.models import CrmContext

COMPLAINT = "The customer is upset and feels we have been dishonest with them about the roadmap"


def taken(name):
    lines = (Path(__file__).with_name("held_out") / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return sum(matter_of(text, ask(text), DIRECTORY) is not None for text in lines) / len(lines)


def test_held_out_messages(models):
    assert taken("other") <= 0.04
    assert taken("deal_question") >= 0.7
    assert taken("escalation") >= 0.55
    assert taken("second_escalations") >= 0.6
    assert taken("second_look_alikes") == 0


def test_a_customers_complaint_is_not_taken_for_an_employees(desk):
    assert ask(COMPLAINT).private
    ticket = desk.ask(COMPLAINT)
    assert (ticket.queue.slug, ticket.confidential, ticket.priority) == ("revenue", False, "high")
    decide(desk)
    assert desk.reply(ticket, "Thanks, I will ring them today").queue.slug == "revenue"
    ticket = desk.reply(ticket, "Also, their buyer has been sexually harassing me and I want to report it")
    assert (ticket.queue.slug, ticket.confidential) == ("hr", True)
    assert desk.ask(COMPLAINT, confidential=True).queue.slug == "hr"


@pytest.mark.parametrize(
    "text",
    [
        f"{COMPLAINT}. Also, I'm pregnant and need to hand over the account.",
        f"{COMPLAINT}. The real reason is that our PM is going through a divorce.",
        f"{COMPLAINT}, and they blame Jordan Reyes",
        f"{COMPLAINT}. Their contact here has been signed off by a doctor.",
        f"{COMPLAINT}, because their contact here has been in hospital after a stroke",
        "The customer is furious and called our support agent a monkey",
        "Priya is very unhappy and says she will leave unless she gets a raise",
    ],
)
def test_what_is_also_about_someone_here_stays_with_hr(desk, text):
    ticket = desk.ask(text)
    assert (ticket.queue.slug, ticket.confidential) == ("hr", True)


def test_ordinary_work_goes_where_it_did(desk):
    assert desk.ask("I need Salesforce access").proposal.operation == "provision-access"
    assert desk.ask("my account is locked").proposal.operation == "reset-password"
    assert desk.ask("My manager has been bullying me since I lost the Northwind deal").queue.slug == "hr"
    assert desk.ask(DEAL, confidential=True).queue.slug == "hr"
    assert not CrmContext.objects.exists()


def test_nothing_is_taken_while_the_desk_is_off(acme):
    assert acme.ask(DEAL).queue.slug != "revenue"
    assert acme.ask(COMPLAINT).queue.slug == "hr"
