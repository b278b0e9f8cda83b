from pathlib import Path

from agents.revenue.recognising import matter_of
from tests.intake.sample import ask
from tests.revenue_replies.sample import DEAL
from tickets.models import CrmContext


def taken(name):
    lines = (Path(__file__).with_name("held_out") / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return sum(matter_of(text, ask(text)) is not None for text in lines) / len(lines)


def test_held_out_messages(models):
    assert taken("other") <= 0.04
    assert taken("deal_question") >= 0.7
    assert taken("escalation") >= 0.4


def test_ordinary_work_goes_where_it_did(desk):
    assert desk.ask("I need Salesforce access").proposal.operation == "provision-access"
    assert desk.ask("my account is locked").proposal.operation == "reset-password"
    assert desk.ask("My manager has been bullying me since I lost the Northwind deal").queue.slug == "hr"
    assert desk.ask(DEAL, confidential=True).queue.slug == "hr"
    assert not CrmContext.objects.exists()


def test_nothing_is_taken_while_the_desk_is_off(acme):
    assert acme.ask(DEAL).queue.slug != "revenue"
