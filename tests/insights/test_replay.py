"""Replaying imported history, through the page and the real agents."""

import csv
from io import StringIO

import pytest
from django.apps import apps

from agents import rehearsal
from agents.routing import learning
from agents.routing.model import Model
from agents.routing.models import Embedding, Router
from knowledge import articles as library
from knowledge.learning import learn
from knowledge.models import Article
from neuradesk.core import jobs
from neuradesk.core.models import Event
from neuradesk.insights.replay import running
from neuradesk.insights.replay.models import Replay, Replayed, Understudy
from neuradesk.llm.models import Call
from neuradesk.records.erasing.tickets import erase
from tests.cases.sample import COMPLAINT
from tests.llm.conftest import fake  # noqa: F401
from tests.routing.history import ROWS, as_csv
from tickets import privacy
from tickets.importing.history import History
from tickets.importing.storing import import_tickets
from tickets.models import HiddenFrom, Ticket

PAGE = "/admin/insights/evaluation/replay/"
WIFI = "How do I connect to the guest Wi-Fi?"
ACTS = {
    WIFI: "answer",
    "Please give me access to GitHub": "propose",
    "Please give me access to the VPN": "already_so",
    "Please lock Sam Lee's account": "ask",
    "The phone system is down for everyone in the company, nobody can call": "hand_over",
    "hmm the thing with mblake and github": "hand_over",
}


def imported(acme, *texts):
    rows = [
        (text, "employee@acme.example", "tier-1-support", "closed", "Ask at reception.") for text in texts
    ]
    csv.writer(file := StringIO()).writerows([("text", "requester", "queue", "status", "comment"), *rows])
    import_tickets(History("history.csv", file.getvalue().encode()))
    acme.work()
    return [Ticket.objects.get(text=text) for text in texts]


def replayed(acme, **options):
    running.start(acme["admin"], **options)
    acme.work()
    return {row.ticket.text: row for row in Replayed.objects.select_related("ticket")}


def every_table():
    tables = apps.get_models(include_auto_created=True)
    return {table: list(table._base_manager.order_by("pk").values()) for table in tables}


def test_it_decides_as_the_desk_does_and_changes_no_other_table(acme, articles, fake, mailoutbox):  # noqa: F811
    imported(acme, *ACTS, COMPLAINT)
    acme.catch_up()
    before, changes = every_table(), acme.mock.get("/changes").json()
    rows = replayed(acme)

    assert {text: row.act for text, row in rows.items()} == ACTS
    after = every_table()
    assert {table for table in before if before[table] != after[table]} == {Event, Replay, Replayed}
    *earlier, started = after[Event]
    assert (earlier, started["kind"], started["subject"]) == (before[Event], "replay.started", None)
    assert (fake.heard, mailoutbox, acme.mock.get("/changes").json()) == ([], [], changes)

    replayed(acme, with_llm=True)
    assert len(fake.heard) == Call.objects.count() > 0


def test_it_says_what_a_new_ticket_hears(acme, articles):
    imported(acme, *ACTS)
    for text, row in replayed(acme).items():
        live = acme.ask(text)
        said = [str(live.proposal), live.escalation_reason, *(each.text for each in live.messages.all())]
        assert (row.category, row.text in said) == (live.category, True)


def test_each_figure_lists_its_tickets_and_a_case_leaves_them_all(acme, articles):
    wifi, github, *_ = imported(acme, *ACTS)
    admin = acme.browser("admin")
    admin.post(PAGE, {"most": 1000})
    assert "Replaying: 0 of 6" in admin.get(PAGE).text
    assert "Stop it first" in admin.post(PAGE, follow=True).text
    acme.work()

    def listed(query):
        return admin.get(f"{PAGE}tickets/?{query}").context["page"].paginator.count

    figures = admin.get(PAGE).context
    for category, _, counts in figures["categories"]:
        assert all(listed(f"category={category}&act={act}") == count for act, count in counts)
    assert [listed(f"like={reason['like']}") for reason in figures["reasons"]] == [1, 1]
    assert [(listed(f"queue={name}"), count) for name, _, count in figures["queues"]] == [(1, 1), (1, 1)]
    answered = admin.get(f"{PAGE}tickets/?act=answer").text
    assert all(words in answered for words in (WIFI, "Guest Wi-Fi", "Ask at reception."))
    assert admin.get(f"{PAGE}tickets/?act=nonsense").status_code == 400

    privacy.make_confidential(wifi)
    erase(Ticket.objects.filter(pk=github.pk))
    assert (admin.get(PAGE).context["total"], listed("")) == (4, 4)
    assert WIFI not in admin.get(f"{PAGE}tickets/").text


def test_a_ticket_is_not_answered_from_its_own_solution(acme, articles):
    odd, kettle = imported(
        acme, "How do I get the purple thing sorted for Thursday?", "How do I descale the kettle?"
    )
    guide = Article.objects.get(source="guest-wifi.md")
    for who in ("employee", "colleague"):
        learn(odd.text, guide.pk, True, odd.pk if who == "employee" else kettle.pk, False, acme[who])
    body = "To descale the kettle, fill the kettle with vinegar, boil it, and rinse it twice."
    library.save(Article(source=f"ticket-{kettle.number}", title=kettle.text, body=body), acme["it"])
    acme.work()
    assert [row.act for row in replayed(acme).values()] == ["hand_over"] * 2
    assert [acme.ask(each.text).status for each in (odd, kettle)] == ["resolved"] * 2


def test_it_resumes_after_a_crash_and_takes_each_ticket_once(acme, monkeypatch):
    tickets, seen = imported(acme, *ACTS), []

    def crashing(ticket, *more):
        seen.append(ticket)
        if len(seen) == 3:
            raise MemoryError
        return rehearsal.rehearse(ticket, *more)

    monkeypatch.setattr(running, "rehearse", crashing)
    monkeypatch.setattr(running, "TICKETS_A_TURN", 2)
    assert len(replayed(acme, most=5)) == 5
    assert seen == [tickets[place] for place in (5, 4, 3, 3, 2, 1)]

    monkeypatch.setattr(running, "rehearse", None)
    assert replayed(acme) == {}
    assert "kept failing" in acme.browser("admin").get(PAGE).text


def test_it_can_be_stopped_and_needs_history(acme):
    admin = acme.browser("admin")
    assert "no imported history" in admin.post(PAGE, follow=True).text
    imported(acme, WIFI)
    admin.post(PAGE)
    jobs.work(jobs.Lane.SLOW)
    admin.post(PAGE, {"stop": ""})
    acme.work()
    assert Replayed.objects.count() == Understudy.objects.count() == 0
    assert "Stopped" in admin.get(PAGE).text


@pytest.mark.slow
def test_no_ticket_is_routed_by_a_model_that_was_trained_on_it(acme, monkeypatch):
    import_tickets(History("history.csv", as_csv(ROWS)))
    acme.work()
    taught, asked = {}, []
    fit_only, predict = learning.fit_only, Model.predict

    def fitting(examples, vectors):
        weights = fit_only(examples, vectors)
        taught[Model.from_bytes(weights).vocabulary.tobytes()] = {example.text for example in examples}
        return weights

    def predicting(model, text, vector):
        asked.append((model.vocabulary.tobytes(), text))
        return predict(model, text, vector)

    monkeypatch.setattr(learning, "fit_only", fitting)
    monkeypatch.setattr(Model, "predict", predicting)
    before, rows = every_table(), replayed(acme)
    assert len(asked) > len(ROWS) / 2
    assert all(text not in taught[model] for model, text in asked)
    assert sum(row.queue == row.ticket.confirmed_queue.slug for row in rows.values()) > len(ROWS) / 2
    after = every_table()
    assert all(before[table] == after[table] for table in (Router, Embedding, Ticket, Understudy))


def test_the_model_hears_nothing_of_a_ticket_that_is_kept_from_someone(acme, request):
    (ticket,) = imported(acme, "hmm the thing with mblake and github")
    model = request.getfixturevalue("fake")
    replayed(acme, with_llm=True)
    assert (heard := len(model.heard))
    HiddenFrom.objects.create(ticket=ticket, member=acme["manager"])
    assert (len(replayed(acme, with_llm=True)), len(model.heard)) == (1, heard)
