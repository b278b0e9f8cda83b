"""Every figure of the overview and the net return, against an independent count."""

import html
import re
from datetime import date, timedelta
from urllib.parse import parse_qsl, urlsplit

import pytest

from neuradesk.core.models import Queue, QueueStaff
from neuradesk.core.scope import current_organisation
from neuradesk.insights.figures import returns
from neuradesk.insights.figures.counting import Counter
from neuradesk.insights.periods import Period
from neuradesk.llm.models import Call
from tests.insights.by_hand import ZONE, Count
from tests.insights.stories import Stories
from tickets.models import Ticket

TIMINGS = ["first_reply", "resolution", "staff_first_reply", "staff_resolution"]


@pytest.fixture
def stories(acme, articles):
    organisation = current_organisation()
    organisation.time_zone = ZONE.key
    organisation.save(update_fields=["time_zone"])
    QueueStaff.objects.create(queue=Queue.named(Queue.HR), member=acme["admin2"])
    return Stories(acme, seed=10)


def figures_in(body):
    if isinstance(body, dict) and "url" in body:
        yield body
    elif isinstance(body, dict | list):
        for each in body.values() if isinstance(body, dict) else body:
            yield from figures_in(each)


def dates_of(figure):
    query = dict(parse_qsl(urlsplit(figure["url"]).query))
    assert query["figure"] == figure["key"]
    return date.fromisoformat(query["from"]), date.fromisoformat(query["to"])


def check(stories):
    stories.acme.catch_up()
    today = current_organisation().today()
    for who in ("admin", "admin2"):
        count, api = Count(stories.told, who), stories.acme.api(who)
        for since, until in [(3000, -1), (6, -1), (60, 2)]:
            days = (today - timedelta(since), today - timedelta(until))
            query = dict(zip(["from", "to"], days, strict=True))
            summary, roi = (api.get(f"/api/metrics/{each}", query).json() for each in ("summary", "roi"))
            counter = Counter(stories.acme[who], Period(*days))
            for figure in figures_in([summary, roi]):
                expected = count.numbers(figure["key"], *dates_of(figure))
                assert figure["count"] == len(expected), (who, figure)
                if dates_of(figure) == days:
                    assert counter.numbers(figure["key"]).tolist() == expected, (who, figure)
            check_summary(summary, count, days)
            check_return(roi, count, days, stories.loose_costs if until < 0 else [])


def check_summary(summary, count, days):
    told = [count.told[number] for number in count.numbers("received", *days)]
    bars = [bar["received"] for bar in summary["timeline"]]
    for parts in (summary["outcomes"].values(), summary["categories"], summary["channels"], bars):
        assert sum(part["count"] for part in parts) == len(told)
    assert sum(age["count"] for age in summary["backlog_ages"]) == summary["backlog"]["count"]
    for timing in map(summary.get, TIMINGS):
        assert (timing["median_seconds"], timing["p90_seconds"]) == count.timing(
            timing["tickets"]["key"], *days
        )
    for target, attainment in summary["sla"].items():
        met, missed = (len(count.numbers(f"{verdict}:{target}", *days)) for verdict in ("met", "missed"))
        assert attainment["share"] == (met / (met + missed) if met + missed else None)
    scores = [each.rating for each in told if each.rating]
    assert summary["ratings"]["mean"] == (sum(scores) / len(scores) if scores else None)
    used = {tool.partition(":")[2] for each in told for tool in each.tools}
    assert {tool["operation"] for tool in summary["tools"]} == used


def check_return(roi, count, days, loose_costs):
    def minutes(key):
        return sum(roi["minutes"][count.tickets[number].category] for number in count.numbers(key, *days))

    keys = {name: f"real,{name}" for name in ("confirmed", "assumed", "waiting")}
    for name, key in (keys | {"simulated": "simulated,automatic"}).items():
        assert roi[name]["hours"] == pytest.approx(minutes(key) / 60)
        assert roi[name]["dollars"] == pytest.approx(minutes(key))  # At $60 an hour.
    costs = [cost for number in count.numbers("received", *days) for cost in count.told[number].costs]
    for name, each in {"ticket_cost": costs, "other_cost": loose_costs}.items():
        dollars = pytest.approx(float(sum(filter(None, each))))
        assert roi[name] == {"calls": len(each), "unpriced_calls": each.count(None), "dollars": dollars}
    spent = float(sum(filter(None, costs + loose_costs)))
    assert roi["net"] == pytest.approx(minutes("real,confirmed") - spent)


def listed(api, url):
    page = api.get(url).json()
    return [row["number"] for row in page["results"]] + (listed(api, page["next"]) if page["next"] else [])


def test_every_figure_equals_an_independent_count(stories, acme, tmp_path):
    returns.assume(60, {"question": 7}, acme["admin"])
    for story in (stories.answers, stories.held_back, stories.with_staff, stories.actions):
        story()
        Counter(acme["admin"], Period.all_time())  # So that what follows changes stored facts.
    stories.ratings_and_costs()
    Ticket.objects.filter(number__lte=2).update(is_sample=True)
    check(stories)
    stories.import_history(tmp_path)
    stories.merge()
    stories.make_confidential()
    check(stories)
    stories.erase()
    check(stories)

    summary = (api := acme.api("admin2")).get("/api/metrics/summary?days=all").json()
    assert all(figure["count"] for figure in figures_in([summary["outcomes"], summary["sla"]]))
    count, days = Count(stories.told, "admin2"), (date.min, current_organisation().today())
    for figure in (
        summary["received"],
        summary["backlog"],
        summary["simulated"],
        summary["outcomes"]["staff"],
    ):
        assert listed(api, figure["url"] + "&limit=7") == count.numbers(figure["key"], *days)


@pytest.mark.slow
def test_each_number_on_the_pages_opens_that_many_tickets(stories, acme):
    stories.answers()
    stories.actions()
    stories.ratings_and_costs()
    acme.catch_up()
    browser = acme.browser("admin")
    pages = "".join(browser.get(f"/admin/insights/overview/{page}?days=7").text for page in ("", "return/"))
    links = set(re.findall(r'<a class="figure[ a-z]*" href="(/[^"]+)">(\d+)</a>', pages))
    assert len(links) > 50
    for address, count in links:
        assert browser.get(html.unescape(address)).text.count("/change/") == int(count), address
    assert Call.objects.filter(cost=None).exists()
    assert "have no known price" in browser.get("/admin/insights/overview/return/?days=all").text
