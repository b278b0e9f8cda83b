"""Every route and socket, for every role and for an outsider."""

import json
from datetime import date, timedelta
from itertools import count
from uuid import uuid4

import httpx
import pytest
from django.urls import URLResolver
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from neuradesk import urls
from tests.discovery.studies import ASKS
from tests.journeys.route_table import ROLES, ROWS
from tests.running_desk import address
from tests.waiting import wait_until

TICKETS = {
    "open": {"text": "My mouse is broken"},
    "hr_case": {"text": "My team lead keeps bullying me and I want to make a formal complaint"},
    "about_hr": {"text": "Robin keeps bullying me and I want to make a formal complaint"},
    "access": {"text": "Please give me access to Salesforce"},
    "leave": {"text": "I'd like to take leave on {day:%d %B %Y}", "confidential": True},
}
# A draft or a shadow record is made only in a mode of its own, so tests/cases/test_leaks.py tries those.
TAKE_ANOTHER_ID = {
    "api-session",
    "slack-alert",
    *("api-key", "webhook", "mailbox"),
    *("password", "password-mail", "password-check", "settings-change", "knowledge_article_progress"),
    *("incident", "incident-me-too", "import", "export", "erasure"),
    *("draft-decide", "shadow-judge", "api-draft-approve", "api-draft-edit", "api-draft-reject"),
}
DAYS = (date(2045, 3, 6) + timedelta(weeks=n) for n in count())  # The same leave is approved only once.


def names(patterns):
    for pattern in patterns:
        yield from names(pattern.url_patterns) if isinstance(pattern, URLResolver) else [pattern.name]


def test_the_table_has_every_route():
    assert {row[0] for row in ROWS} == set(
        names([*urls.urlpatterns, *urls.socket_urlpatterns, *urls.protocol_routes])
    )


def test_every_route_that_takes_a_ticket_proposal_or_file_has_a_confidential_row():
    def routes(*marks):
        return {row[0] for row in ROWS if any(mark in row[2] for mark in marks)}

    takes_one = routes("{open", "{access", "{unknown}") - TAKE_ANOTHER_ID
    assert takes_one - routes("{hr_case", "{leave") == set()


class Places(dict):
    """Fills in a path, filing whichever ticket it names once."""

    def __init__(self, desk):
        self.desk, self.employee = desk, desk.client("employee")
        self.renew()

    def renew(self):
        self.clear()
        self.ticket, self["member_lookup"] = None, "app_label=connectors&model_name=person&field_name=member"

    def __missing__(self, name):
        self[name] = self.make(name)
        return self[name]

    def make(self, name):
        if name == "article":
            return self.employee.get("/knowledge/search?q=vpn").json()["results"][0]["url"]
        if name == "article_admin":
            return f"/admin/knowledge/article/{self['article'].removeprefix('/articles/')[:36]}"
        if name == "article_api":
            return f"/api{self['article'][:46]}"
        if name == "blueprint":
            admin = self.desk.client("admin")
            made = admin.post("/blueprints", files={"files": ("asks.csv", ASKS)}).json()["id"]
            wait_until(lambda: admin.get(f"/blueprints/{made}").json()["status"] == "ready", seconds=60)
            return made
        if name in ("finding", "review"):
            path = "/pipeline/findings" if name == "finding" else "/pipeline/runs"
            return wait_until(lambda: self.desk.client("admin").get(path).json()["results"], seconds=60)[0][
                "id"
            ]
        if name == "citation":
            made = self.desk.client("admin").get(f"/blueprints/{self['blueprint']}").json()
            return f"{made['id']}/sources/{made['opportunities'][0]['sources'][0]['id']}"
        if name in ("unknown", "nothing"):
            return uuid4()
        if name.endswith("_file"):
            path = f"{self[name.removesuffix('_file')]}/attachments"
            file = self.employee.post(f"/tickets/{path}", files={"file": b"log"}).json()["id"]
            if name != "open_file":  # The team gets a file once the desk has read it.
                wait_until(lambda: self.desk.client("hr").get(f"/tickets/{path}").json()["results"])
            return f"{path}/{file}"
        self.desk.mock.post(
            "/iam/revoke-access", json={"user_id": "dokafor", "resource": "salesforce", "reason": ""}
        )
        fields = TICKETS[name.removesuffix("_proposal")]
        self.ticket = self.employee.ask(**fields | {"text": fields["text"].format(day=next(DAYS))})
        return self.ticket["proposal"]["id"] if name.endswith("_proposal") else self.ticket["ticket_id"]


@pytest.fixture(scope="module")
def browsers(desk):
    browsers = {role: httpx.Client(base_url=desk.url, trust_env=False) for role in ROLES}
    for role, browser in browsers.items():
        browser.get("/accounts/login/")
        if role != "nobody":
            form = {"login": address(role), "password": desk.password}
            assert submit(browser, "POST", "/accounts/login/", form).status_code == 302
    return browsers


def submit(browser, method, path, form):
    return browser.request(method, path, data=form, headers={"X-CSRFToken": browser.cookies["csrftoken"]})


def listen(url, token=None, cookie=None):
    headers = {} if cookie is None else {"Cookie": f"sessionid={cookie}"}
    with connect(url.replace("http", "ws", 1), additional_headers=headers, proxy=None) as stream:
        try:
            if token is not None:
                stream.send(json.dumps({"token": token}))
            first = json.loads(stream.recv(timeout=20))
            return 101 if "html" in first or first["node"] == "intake" else None
        except ConnectionClosed as closed:
            return closed.rcvd.code - 4000


@pytest.fixture(scope="module")
def unchanged(desk):
    """For the requests that only read."""
    return Places(desk)


def outcome(desk, places, browser, role, method, path):
    path, token = path.format_map(places), "none" if role == "nobody" else desk.client(role).token
    proposal = (places.ticket or {}).get("proposal") or {"id": "0" * 32}
    body = {"text": "hello", "helped": True, "proposal_id": proposal["id"], "do": "reply"}
    body |= {"reason_code": "wrong_timing", "arguments": {"minutes": 60}}
    if method == "TOKEN":
        return listen(desk.url + path, token=token)
    if method == "COOKIE":
        return listen(desk.url + path, cookie=browser.cookies.get("sessionid", "none"))
    if method == "UPLOAD":
        answer = browser.post(path, files={"file": b"log"}, headers={"Authorization": f"Bearer {token}"})
    elif method == "SCIM":  # With a person's token. `tests/scim` tries the keys.
        answer = browser.post(path, json=body, headers={"Authorization": f"Bearer {token}"})
    elif method == "RPC":  # The browser's cookie goes along, and must count for nothing.
        question = {"message": {"role": "user", "parts": [{"type": "text", "text": "vpn"}]}}
        call = {"method": "tools/list"} if path == "/mcp" else {"method": "tasks/send", "params": question}
        headers = {"Authorization": f"Bearer {token}", "Accept": "application/json"}
        answer = browser.post(path, json={"jsonrpc": "2.0", "id": 1} | call, headers=headers)
        assert answer.is_error or "result" in answer.json()
    elif path.startswith("/api/"):
        verb, body = ("POST", body | {"internal": True}) if method == "NOTE" else (method, body)
        answer = browser.request(verb, path, json=body, headers={"Authorization": f"Bearer {token}"})
        assert answer.is_success or answer.json().keys() >= {"code", "message"}
    else:
        answer = submit(browser, method, path, body)
    if answer.headers.get("location", "").startswith("/accounts/login/"):
        return "in"
    if places.ticket and method != "GET" and not answer.is_error:
        places.employee.settled(places.ticket)
        places.renew()  # So that no request sees another's effects.
    return answer.status_code


@pytest.mark.parametrize("row", ROWS, ids=lambda row: " ".join(row[1:3]))
def test_each_role_gets_its_answer(desk, browsers, unchanged, row):
    _, method, path, *expected = row
    places = unchanged if method in ("GET", "TOKEN", "COOKIE") else Places(desk)
    answers = {role: str(outcome(desk, places, browsers[role], role, method, path)) for role in ROLES}
    assert answers == dict(zip(ROLES, expected, strict=True))
