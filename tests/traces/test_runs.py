"""The list of runs and a ticket's trace, as pages and over REST."""

import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from neuradesk.core.models import Group
from neuradesk.insights.traces import views
from neuradesk.insights.traces.values import Trace
from neuradesk.llm.models import Call
from tests.llm.fake import error, opinion, replying
from tests.llm.test_programs import COMPLAINT, QUESTION
from tickets import merging, privacy
from tickets.models import HiddenFrom, Run, Step, Ticket
from tickets.opening import open_ticket

MOUSE = "My mouse is broken"


def listed(acme, **filters):
    answer = acme.api("admin").get("/api/runs", filters)
    assert answer.status_code == 200, answer.text
    return answer.json()


def numbers(acme, **filters):
    return [run["ticket_number"] for run in listed(acme, **filters)["results"]]


def detail(acme, ticket):
    return acme.api("admin").get(f"/api/runs/{Run.latest_of(ticket.pk)}")


def trace(acme, ticket, who="admin"):
    return acme.browser(who).get(reverse("ticket-trace", args=[ticket.pk]))


def test_a_trace_has_its_steps_passages_calls_and_cost(acme, model):
    ticket = acme.ask(QUESTION)
    run, calls = detail(acme, ticket).json(), list(Call.objects.order_by("pk"))
    steps = {step["name"]: step for step in run["steps"]}
    assert list(steps) == [step.node for step in Step.objects.all()]
    assert steps["intake"]["inputs"]["request"]["text"] == QUESTION
    assert (steps["knowledge"]["calls"], len(steps["answer"]["calls"])) == ([], 2)
    assert run["cost"] == pytest.approx(sum(call.tokens_in + 2 * call.tokens_out for call in calls) / 1e6)
    best, page = steps["knowledge"]["passages"][0], trace(acme, ticket).text
    for shown in (best["title"], f"{best['score']:.2f}", calls[-1].model, f'id="run-{run["id"]}"'):
        assert shown in page


def test_each_call_belongs_to_its_own_run_and_step(acme, fake):
    fake.respond = replying(**opinion("revoke_access", person="Alex Vance"), summary="")
    ticket = acme.ask("Something odd is going on")
    first = Run.latest_of(ticket.pk)
    fake.respond = replying(**opinion("fault"), summary="")
    for _ in range(3):
        ticket = ticket if ticket.status == "escalated" else acme.reply(ticket, "I do not know")
    last = Run.latest_of(ticket.pk)
    made = list(Call.objects.order_by("pk").values_list("run", "step"))
    assert (first != last, made[0], made[-1]) == (True, (first, "classify"), (last, "summary"))
    after = detail(acme, ticket).json()["steps"][-1]
    assert (after["name"], after["output"], len(after["calls"])) == ("summary", None, 1)


def test_the_average_counts_every_run_that_matches_and_no_case(acme, model):
    asked, plain = acme.ask(QUESTION), acme.ask("I forgot my password")
    spent = float(sum(Call.objects.values_list("cost", flat=True)))
    privacy.make_confidential(hidden := acme.ask(QUESTION, "colleague"))
    case = acme.ask(COMPLAINT)
    open_ticket(acme["employee"], MOUSE)  # Not yet checked for privacy.
    totals = listed(acme, limit=1)["totals"]
    assert (totals["runs"], totals["runs_with_model"]) == (2, 1)
    assert (totals["average_cost"], totals["cost"]) == pytest.approx((spent / 2, spent))
    assert numbers(acme) == [plain.number, asked.number]
    assert numbers(acme, used_model=True) == numbers(acme, ticket=asked.number) == [asked.number]
    assert numbers(acme, category="password_reset") == [plain.number]
    assert numbers(acme, ticket=case.number) == []
    assert {
        detail(acme, hidden).status_code,
        detail(acme, case).status_code,
        trace(acme, case).status_code,
    } == {404}
    assert "bullying" in trace(acme, case, "hr").text


def test_the_list_holds_the_ordinary_tickets_that_the_admin_works(acme):
    kept, duplicate, about = (
        acme.ask(MOUSE),
        acme.ask("My mouse is still broken"),
        acme.ask("My screen is broken"),
    )
    merging.merge(duplicate, kept, acme["admin"])
    HiddenFrom.objects.create(ticket=about, member=acme["admin"])
    Ticket.objects.filter(pk=kept.pk).update(is_sample=True)
    worked = Ticket.ordinary_worked_by(acme["admin"])
    assert (
        numbers(acme)
        == [ticket.number for ticket in worked.filter(pk__in=Run.objects.values("ticket"))]
        == [kept.number]
    )
    assert listed(acme)["totals"].items() >= {"runs": 1, "sample_runs": 1}.items()
    assert acme.api("admin2").get("/api/runs").json()["totals"]["runs"] == 2
    assert "Sample data" in acme.browser("admin").get(reverse("runs")).text


def test_an_unknown_cost_is_never_shown_as_nothing(acme, model, settings):
    assert listed(acme)["totals"]["average_cost"] is None
    settings.LLM_PRICES = {}
    ticket = acme.ask(QUESTION)
    answer = listed(acme)
    assert (answer["totals"]["average_cost"], answer["results"][0]["cost"]) == (None, None)
    assert answer["totals"]["unpriced_calls"] == Call.objects.count() > 0
    assert "$0" not in trace(acme, ticket).text


def test_failures_and_periods_can_be_found(acme, model):
    old = acme.ask("I forgot my password")
    Run.objects.update(created_at=timezone.now() - timedelta(days=40))
    model.respond = lambda heard: error(500, "server_error")
    failed, fine = acme.ask(QUESTION), acme.ask("I forgot my password", "colleague")
    assert numbers(acme, failed=True) == [failed.number]
    assert numbers(acme, days=30) == [fine.number, failed.number]
    assert numbers(acme, days=60)[-1] == old.number
    assert "could not be reached" in trace(acme, failed).text
    for bad in ({"days": "x"}, {"category": "nope"}, {"ticket": 10**30}, {"cursor": "x"}):
        assert acme.api("admin").get("/api/runs", bad).status_code == 400
        assert acme.browser("admin").get(reverse("runs"), bad).status_code == 400


def test_lists_page_in_a_fixed_number_of_queries(acme, monkeypatch):
    def queries():
        with CaptureQueriesContext(connection) as made:
            browser.get(reverse("runs"))
        return len(made)

    browser, tickets = acme.browser("admin"), [acme.ask(MOUSE)]
    queries()
    few = queries()
    tickets += [acme.ask("My screen is broken"), acme.ask("My keyboard is broken")]
    assert queries() == few
    rest = acme.api("admin").get(listed(acme, limit=2)["next"]).json()
    assert ([run["ticket_id"] for run in rest["results"]], rest["totals"]) == ([str(tickets[0].pk)], None)
    monkeypatch.setattr(views, "PAGE", 2)
    older = browser.get(reverse("runs")).context["older"]
    assert [
        each.run.ticket for each in browser.get(reverse("runs"), {"cursor": older}).context["traces"]
    ] == tickets[:1]


def test_trace_url_opens_for_staff_and_leads_a_requester_to_the_ticket(acme):
    ticket = acme.ask(f"{MOUSE} <script>alert(1)</script>. My password is Tr0ub4dor&3xq")
    url = acme.api("employee").get(f"/api/tickets/{ticket.pk}").json()["trace_url"]
    page = acme.browser("it").get(url).text
    assert (MOUSE in page, "<script>alert" in page, "Tr0ub4dor" in page) == (True, False, False)
    assert acme.browser("employee").get(url).url == ticket.get_absolute_url()
    assert acme.browser("colleague").get(url).status_code == 404


def test_a_passage_is_withheld_from_who_cannot_open_its_article(acme, model):
    ticket = acme.ask(QUESTION)
    title = ticket.citations[0]["title"]
    assert title in trace(acme, ticket, "it").text
    article, group = ticket.citations[0]["article"], Group.objects.create(name="Reception")
    closing = acme.api("admin").patch(
        f"/api/articles/{article}", {"audience": "groups", "groups": [group.pk]}
    )
    assert closing.status_code == 200
    page = trace(acme, ticket, "it").text
    assert (title in page, "extend it to 5 days" in page) == (False, False)


def test_a_draft_and_its_check_are_one_line():
    programs = ("answer", "check", "answer", "answer", "check")
    calls = [Call(step="reply", program=name, milliseconds=5, created_at=timezone.now()) for name in programs]
    assert [stage.milliseconds for stage in Trace(Run(), [], calls).stages] == [10, 5, 10]


def test_choosing_dates_keeps_the_other_filters(acme):
    page = acme.browser("admin").get(reverse("runs"), {"days": 7, "failed": "true", "cursor": 9}).text
    picker = page.partition('<nav class="periods"')[2].partition("</nav>")[0]
    assert re.findall(r'type="hidden" name="(\w+)" value="(\w+)"', picker) == [("failed", "true")]
