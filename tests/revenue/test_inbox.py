"""The pipeline review's pages and REST."""

from dataclasses import replace

import pytest
from django.core.files.base import ContentFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from neuradesk.core import revenue
from neuradesk.revenue import playbooks, schedule
from neuradesk.revenue.inbox import showing
from neuradesk.revenue.models import Finding
from neuradesk.revenue.snapshots.writing import to_csv
from tests.revenue.reviewing import changed, day, healthy, review, set_playbook

INBOX = "/admin/revenue/findings/"


@pytest.fixture
def desk(revenue_desk):
    set_playbook(revenue_desk)
    return revenue_desk


def stalled(count=3):
    review([replace(deal, next_step="") for deal in healthy(count, "<b>Account")])
    return list(Finding.objects.order_by("-at_risk"))


def test_only_the_team_finds_any_of_it_and_only_while_it_is_on(desk):
    first, *_ = stalled()
    pages = [
        "runs",
        "runs/new",
        f"runs/{first.last_run_id}",
        "template",
        "playbook",
        "playbook/1",
        "schedule",
    ]
    pages += ["findings", f"findings/{first.pk}"]
    calls = ["runs", f"runs/{first.last_run_id}", "findings", f"findings/{first.pk}"]

    def answers(who):
        browser, api = desk.browser(who), desk.api(who)
        found = [browser.get(f"/admin/revenue/{path}/") for path in pages]
        return {each.status_code for each in found + [api.get(f"/api/pipeline/{path}") for path in calls]}

    assert [answers(who) for who in ("revenue", "admin2")] == [{200}, {404}]
    assert INBOX not in desk.browser("admin2").get("/admin/tickets/ticket/").text
    revenue.set_enabled(False)
    assert answers("revenue") == {404}


def test_a_decision_leads_to_the_next_finding_and_counts_once(desk):
    (first, second, third), browser = stalled(), desk.browser("revenue")
    shown = browser.get(INBOX).text
    assert "&lt;b&gt;Account 2" in shown
    assert "<b>Account" not in shown
    approval = {"do": "approve", "version": first.version}
    assert browser.post(first.get_absolute_url(), approval).url.startswith(second.get_absolute_url())
    assert browser.post(first.get_absolute_url(), approval).status_code == 409
    browser.post(second.get_absolute_url(), {"reason_code": "wrong_timing", "version": second.version})
    tabs = {state: browser.get(INBOX, {"state": state}) for state in ("approved", "rejected", "open")}
    assert [each.context["rows"] for each in tabs.values()] == [[first], [second], [third]]
    assert "Riley Novak has been nudged." in tabs["approved"].text
    assert "Rejected: It is the wrong time" in tabs["open"].text


def test_a_long_list_is_paged_and_filtered_in_the_same_few_queries(desk):
    findings, browser = stalled(60), desk.browser("revenue")

    def rows(path=INBOX, **query):
        with CaptureQueriesContext(connection) as made:
            found = browser.get(path, query).context["rows"]
        assert len(made) < 35
        return found

    assert rows() + rows(page=2) == findings
    assert rows(findings[55].get_absolute_url()) == findings[50:]
    assert rows(q="d-59", owner="riley", code="missing_next_step") == findings[:1]
    assert rows(code="amount_dropped") == rows(owner="Nobody") == rows(q="\0%") == []


def test_a_rejection_is_shown_with_its_note_and_on_a_similar_deal(desk):
    (first, second, _), browser = stalled(), desk.browser("revenue")
    rejection = {"reason_code": "wrong_timing", "note": "<i>Signed", "version": first.version}
    browser.post(first.get_absolute_url(), rejection)
    assert "&lt;i&gt;Signed" in browser.get(first.get_absolute_url()).text
    pane = browser.get(second.get_absolute_url(), headers={"X-Pane": "1"}).text
    assert "Rejected: It is the wrong time" in pane
    assert "A 50% chance to win is assumed" in pane


def test_a_deals_other_findings_are_found_without_walking_the_ranking(desk):
    deal = replace(healthy()[0], next_step="", last_activity_date=day(-90))
    review([replace(deal, deal_id=f"D-{end}") for end in "12"])
    one, other = Finding.objects.filter(deal_id="D-1").order_by("pk")
    assert list(found := showing.others(one, desk["revenue"])) == [other]
    assert connection.vendor != "sqlite" or "tracked_findings" not in found.explain()


def test_an_ambiguous_file_is_settled_by_an_option_and_its_corrupt_row_is_listed(desk):
    header = "deal_id,account,owner,stage,amount,close_date,last_activity_date,next_step\n"
    rows = "A,Acme,Pat,Proposal,5,03/04/2045,01/01/2045,Call\nB,Bolt,Pat,Proposal,lots,03/04/2045,,Call\n"
    browser = desk.browser("revenue")

    def send(**options):
        upload = {"new": ContentFile(header + rows, name="deals.csv"), "as_of": "2045-01-02"}
        return browser.post("/admin/revenue/runs/new/", upload | options)

    assert "order of dates" in str(send().context["refusal"])
    address = send(dates="day-first").url
    assert "data-refreshed" in browser.get(address).text
    desk.work()
    assert "lots" in browser.get(address).text


def test_a_faulty_playbook_is_kept_beside_its_error_and_a_schedule_needs_a_crm(desk):
    browser, number = desk.browser("revenue"), playbooks.current().number
    faulty = "version: 1\nthresholds: {slip_days: soon}"
    refused = browser.post("/admin/revenue/playbook/", {"text": faulty, "based_on": number})
    assert (refused.status_code, faulty in refused.text, "Line 2" in refused.text) == (400, True, True)
    upload = {"file": ContentFile(faulty.replace("soon", "9"), name="playbook.yaml"), "based_on": number}
    browser.post("/admin/revenue/playbook/", upload)
    assert playbooks.current().playbook.thresholds.slip_days == 9
    weekly = {"every": "week", "weekday": 2, "hour": 6}
    assert browser.post("/admin/revenue/schedule/", weekly).status_code == 409
    desk.connect_crm()
    browser.post("/admin/revenue/schedule/", weekly)
    assert schedule.next_turn(schedule.current()).weekday() == 2


def test_over_rest(desk):
    api, old = desk.api("revenue"), healthy()
    new = changed(changed(changed(old, 0, next_step=""), 1, close_date=day(120)), 2, next_step="")
    files = {"old": ContentFile(to_csv(old), name="old.csv"), "new": ContentFile(to_csv(new), name="new.csv")}
    run = api.post("/api/pipeline/runs", files, format="multipart").json()
    desk.work()
    assert api.get(f"/api/pipeline/runs/{run['id']}").json()["counts"]["added"] == 3
    page = api.get("/api/pipeline/findings?limit=2").json()
    first, second, third = page["results"] + api.get(page["next"]).json()["results"]
    assert (second["before"], second["after"]) == (str(day(60)), str(day(120)))

    def decide(finding, verb, **body):
        path = f"/api/pipeline/findings/{finding['id']}/{verb}"
        return api.post(path, {"version": finding["version"]} | body).json()

    assert decide(first, "approve", version="other")["code"] == "stale_finding"
    assert decide(first, "edit", action="nudge", text="What is next?")["outcome"]["status"] == "executed"
    assert decide(second, "approve")["state"] == "approved"
    assert decide(third, "reject", reason_code="wrong_facts")["state"] == "rejected"
