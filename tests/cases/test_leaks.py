"""To anyone outside its team, a desk with confidential cases looks exactly like the desk without them."""

import re
from difflib import unified_diff
from itertools import product
from uuid import uuid4

import pytest
from django.core.files.base import ContentFile
from django.urls import URLResolver

from agents.autonomy import modes
from agents.autonomy.models import Intention
from neuradesk import urls
from neuradesk.records.models import Export
from tests.cases.sample import ABOUT_ROBIN, LEAVE, team
from tests.records.looking import unzipped
from tickets import conversation, staffwork, watching
from tickets.queueing import assignment, tags
from tickets.search import indexing

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]  # Thousands of requests.

MARK = "zebrafinch"
OUTSIDERS = ["it", "admin", "colleague", "manager", "hr"]  # Every case here is about Robin, who is "hr".
EXPORTS = "/admin/data/exports/"
QUERIES = ["", f"?q={MARK}", "?status=all&view=all", "?q=%232", "?ticket=2"]
PARAMETER = re.compile(r"<(?:uuid:\w+|path:object_id)>")
CHANGING = re.compile(
    r'(?<=csrfmiddlewaretoken" value=")\w+|(?<=form_id" value=")\w+|<time.*?</time>|(?<=data-seen=")\d+'
    r"|<dt>Head</dt>.*?</dd>",  # The audit chain's length is meant to be known.
    re.S,
)


def routes(patterns, prefix="/"):
    for each in patterns:
        route = prefix + str(each.pattern)
        yield from routes(each.url_patterns, route) if isinstance(each, URLResolver) else [route]


ROUTES = sorted(set(routes(urls.urlpatterns)))
ENDLESS = ["/api/admin/stream"]  # tests/feeds/test_stream.py looks for its leaks.
PLAIN = [route for route in ROUTES if "<" not in route and route not in ENDLESS]
WITH_AN_ID = [route for route in ROUTES if "<" in route and "<" not in PARAMETER.sub("", route)]


class Visitor:
    def __init__(self, acme, who):
        self.api, self.browser = acme.api(who), acme.browser(who)

    def ask(self, path, method="get", **body):
        answer = getattr(self.api if path.startswith("/api/") else self.browser, method)(path, body or None)
        content = b"".join(answer) if answer.streaming else answer.content
        return answer.status_code, CHANGING.sub("", content.decode(errors="replace"))

    def crawl(self, known):
        """Every page without an id, with searches and filters, and every page of a ticket they may know."""
        seen = {path: self.ask(path) for path in [*PLAIN, *(PARAMETER.sub(known, r) for r in WITH_AN_ID)]}
        lists = [path for path in PLAIN if seen[path][0] == 200 and re.search("ticket|audit|notif", path)]
        return seen | {path + query: self.ask(path + query) for path, query in product(lists, QUERIES[1:])}


def settle(acme):
    acme.catch_up()
    indexing.catch_up()


def file_cases(acme, it):
    """One that intake finds, one that is ticked, and one that turns private after IT has worked on it."""
    files = [ContentFile(f"A diary about {MARK}".encode(), name=f"{MARK}.txt")]
    found = acme.ask(f"{ABOUT_ROBIN} about {MARK}", files=files)
    ticked = acme.ask(LEAVE, keep_from=["rsingh"])
    assert ticked.proposal
    late = acme.ask(f"My mouse is broken, it is a {MARK}")
    assignment.assign(late, acme["admin"], acme["it"])
    watching.watch(late, [acme["admin"]])
    tags.add(late, acme["it"], MARK)
    conversation.add_message(late, acme["it"], f"@Alex Vance look at this {MARK}", internal=True)
    staffwork.resolve(late, acme["it"], f"Replaced the {MARK}")
    settle(acme)
    assert MARK in it.ask("/admin/tickets/ticket/?status=all")[1]
    acme.reply(late, ABOUT_ROBIN)

    held = [
        acme.ask(f"{text} {MARK}") for text in ("Reset the password of Sam Lee.", "My screen is cracked,")
    ]
    for ticket in held:
        acme.reply(ticket, ABOUT_ROBIN)
    for ticket in (cases := [found, ticked, late, *held]):
        assert team(ticket) == {"hr2"}
        tags.add(ticket, acme["hr2"], f"{MARK}2")
        conversation.add_message(ticket, acme["hr2"], f"@Robin Singh @Chris Diaz {MARK}", internal=True)
    acme.reply(found, f"We will look into {MARK}", "hr2")
    settle(acme)
    return cases


@pytest.fixture
def ordinary(acme):
    modes.choose({"password_reset": "draft", "incident_report": "shadow"}, acme["admin"])
    ticket = acme.ask("My mouse is broken")
    settle(acme)
    return ticket


def test_a_confidential_case_shows_on_no_page_of_anyone_else(acme, ordinary):
    visitors = {who: Visitor(acme, who) for who in OUTSIDERS}
    for visitor in visitors.values():
        for path in (ordinary.get_absolute_url(), "/notifications"):
            visitor.ask(path)  # Looking marks notifications as read.
    before = {who: visitor.crawl(str(ordinary.pk)) for who, visitor in visitors.items()}

    file_cases(acme, visitors["it"])

    leaks = []
    for who, visitor in visitors.items():
        for path, (status, text) in visitor.crawl(str(ordinary.pk)).items():
            was_status, was = before[who][path]
            if (status, text) != (was_status, was):
                diff = unified_diff(was.splitlines(), text.splitlines(), n=0)
                leaks.append((who, path, [line.strip()[:200] for line in diff][2:8]))
    assert leaks == [], "\n".join(map(str, leaks))

    for who, of in [("admin", "desk"), ("hr", "cases"), ("hr2", "cases")]:
        browser = acme.browser(who)
        browser.post(EXPORTS, {"of": of})
        acme.work()
        archive = unzipped(b"".join(browser.post(f"{EXPORTS}{Export.objects.get(member=acme[who]).pk}/")))
        assert (MARK in str(archive)) is (who == "hr2")


def test_a_case_answers_anyone_else_as_an_unknown_id_does(acme, ordinary):
    visitors, insider = {who: Visitor(acme, who) for who in OUTSIDERS}, Visitor(acme, "hr2")
    cases = file_cases(acme, visitors["it"])
    assert insider.ask(f"/api/tickets?q={MARK}")[1].count("ticket_id") == len(cases)
    ids = [
        cases[0].pk,
        cases[2].pk,
        cases[1].proposal_id,
        *Intention.objects.filter(ticket__in=cases[3:]).values_list("pk", flat=True),
    ]
    assert len(list(filter(None, ids))) == 5
    file = str(cases[0].attachments.get().pk)
    wrong_methods = set()  # Refused before the view is reached, so alike for everyone.
    for (who, visitor), route, method in product(visitors.items(), WITH_AN_ID, ["get", "post"]):
        if (route, method) in wrong_methods:
            continue
        paths = [PARAMETER.sub(file, PARAMETER.sub(str(pk), route, count=1)) for pk in [uuid4(), *ids]]
        answers = [visitor.ask(paths[0], method)]
        is_shut = answers[0][0] in (403, 405)  # To this role or method, so one real id is enough.
        answers += [visitor.ask(path, method) for path in paths[1 : 2 if is_shut else None]]
        assert {status for status, _ in answers} == {answers[0][0]}, (who, method, route)
        assert not any(MARK in text for _, text in answers), (who, method, route)
        if answers[0][0] == 405:
            wrong_methods.add((route, method))
