"""Studies through their pages and REST, with the real readers, mining and checker."""

import re
from decimal import Decimal
from html import unescape
from unittest.mock import patch

import pytest
from django.core.files.base import ContentFile
from django.utils import timezone
from markdown_it import MarkdownIt

from agents.routing.models import RequestType
from neuradesk.core import jobs
from neuradesk.core.models import Job, Queue
from neuradesk.discovery import reading
from neuradesk.discovery.studies import running, starting
from neuradesk.discovery.studies.models import Part, Study
from neuradesk.insights.figures import returns
from neuradesk.operations.backups.files import stored
from neuradesk.records.erasing import people, retention
from neuradesk.records.erasing.tickets import erase
from neuradesk.records.exporting import archive
from neuradesk.records.models import RetentionRule
from tests.discovery.studies import ASKS, NO_SIGNAL, own_storage, sources_in, states, zipped  # noqa: F401
from tests.records.looking import holders, unzipped
from tests.records.test_erasing import erase as erase_person
from tickets import privacy, staffwork
from tickets.models import Ticket

pytestmark = pytest.mark.usefixtures("own_storage")

STUDY_TABLES = {"studies_study", "studies_part", "studies_excerpt"}


def send(acme, files=(), **more):
    uploads = [ContentFile(data, name=name) for name, data in (files.items() if files else ())]
    return acme.api("admin").post("/api/blueprints", {"files": uploads, **more}, format="multipart")


def read(acme, made, who="admin"):
    return acme.api(who).get(f"/api/blueprints/{made['id']}").json()


def study(acme, files=(), **more):
    made = send(acme, files, **more).json()
    acme.work()
    return read(acme, made)


def tickets(acme, texts, **values):
    values = {
        "queue": Queue.named(Queue.TIER_1),
        "status": "escalated",
        "requester": acme["employee"],
    } | values
    first = Ticket.objects.count() + 9000
    return [Ticket.objects.create(number=n, text=text, **values) for n, text in enumerate(texts, first)]


def test_the_mixed_folder_names_its_recurring_work_and_every_citation_resolves(acme):
    browser, api = acme.browser("admin"), acme.api("admin")
    address = browser.post("/admin/discovery/", {"do": "samples"}).url
    assert "Reading: 0 of 4" in browser.get(address).text
    acme.work()
    blueprint = browser.get(f"{address}json/").json()

    titles = " | ".join(each["title"].lower() for each in blueprint["opportunities"])
    assert all(work in titles for work in ("password", "share", "laptop", "vpn")), titles
    assert "projector" not in titles
    assert [{source["file"] for source in each["sources"]} for each in blueprint["disagreements"]] == [
        {"new-hire-laptop-sop.md", "operations-call.vtt"}
    ]
    assert (blueprint["dropped"], blueprint["has_samples"]) == ([], True)
    sources = {source["id"]: source for source in sources_in(blueprint)}
    assert {source["file"] for source in sources.values()} == {f.name for f in starting.SAMPLES.iterdir()}
    for source in sources.values():
        span = api.get(f"/api/blueprints/{blueprint['id']}/sources/{source['id']}").json()
        assert span["quote"] == source["quote"]
        original = (starting.SAMPLES / source["file"]).read_text()
        assert set(re.findall(r"\w+", source["quote"])) <= set(re.findall(r"\w+", original))

    page = browser.get(address).text
    links = dict(re.findall(r'class="citation" href="([^"]+)">([^<]+)', page))
    counted = next(link for link, label in links.items() if "counted" in label)
    assert browser.get(counted).text.count('<p class="words">') == int(links[counted].split()[0])
    quoted = next(link for link, label in links.items() if ".vtt" in label)
    assert f"<mark>{sources[quoted.split('/')[-2]]['quote']}</mark>" in unescape(browser.get(quoted).text)
    assert "The fastest win" in page
    assert "The fastest win" in browser.get(f"{address}print/").text
    assert list(stored()) == []


def test_a_file_that_fails_is_listed_with_its_cause_and_the_rest_go_on(acme):
    inner = {
        "q1/asks.csv": ASKS,
        "old.doc": b"x",
        ".DS_Store": b"x",
        "logo.png": b"x",
        "roses.txt": NO_SIGNAL,
    }
    files = {"all.zip": zipped(inner), "roses.txt": NO_SIGNAL, "bad.pdf": b"no", "empty.md": b""}
    blueprint = study(acme, files | {"rows.jsonl": b'{"text": "Hello there"}\n{oops\n'})
    assert states(blueprint) | {"rows.jsonl": ""} == {
        "old.doc": "failed",
        "q1/asks.csv": "done",
        "roses.txt": "nothing_found",
        "roses (2).txt": "nothing_found",
        "bad.pdf": "failed",
        "empty.md": "failed",
        "rows.jsonl": "",
    }
    causes = {each["where"]: each["cause"] for file in blueprint["files"] for each in file["problems"]}
    assert causes.keys() == {"old.doc", "bad.pdf", "empty.md", "rows.jsonl, line 2"}
    assert "empty" in causes["empty.md"]
    assert "toner" in blueprint["opportunities"][0]["title"]


def test_a_folder_keeps_its_paths_and_passes_over_litter(acme):
    paths = ["ops/a/notes.txt", "ops/b/notes.txt", "ops/logo.png", "ops/.git/notes.txt"]
    files = [ContentFile(NO_SIGNAL, name=path) for path in paths]
    acme.browser("admin").post("/admin/discovery/", {"files": files, "paths": paths, "no_llm": "on"})
    assert list(Part.objects.values_list("name", "study__use_model")) == [(path, False) for path in paths[:2]]


def test_no_signal_gives_nothing_found_and_bad_requests_keep_nothing(acme):
    blueprint = study(acme, {"roses.txt": NO_SIGNAL}, days="7")
    assert (blueprint["status"], blueprint["opportunities"]) == ("ready", [])
    assert "Nothing found: no" in acme.browser("admin").get(f"/admin/discovery/{blueprint['id']}/").text

    assert send(acme).json()["code"] == "nothing_to_read"
    assert send(acme, days="soon").json()["code"] == "invalid_period"
    with patch.object(starting, "MAX_FILES", 1):
        assert send(acme, {"a.csv": ASKS, "b.csv": ASKS}).json()["code"] == "too_many_files"
    assert (Study.objects.count(), list(stored())) == (1, [])


def test_a_few_files_are_queued_at_a_time_in_a_lane_of_their_own_and_a_repeat_is_absorbed(acme):
    files = {f"{n}.txt": NO_SIGNAL for n in range(running.AT_ONCE + 2)}
    made = send(acme, files).json()
    assert send(acme, files).json()["id"] == made["id"]
    assert list(Job.objects.values_list("lane", flat=True)) == [jobs.Lane.DISCOVERY] * running.AT_ONCE
    assert acme.api("admin").get(f"/api/blueprints/{made['id']}/markdown").status_code == 409

    assert acme.api("admin").delete(f"/api/blueprints/{made['id']}").status_code == 204
    acme.work()
    assert not Part.objects.exists()


class Killed(BaseException):
    """Like a signal, it passes every handler."""


@pytest.mark.parametrize(
    ("fault", "cause"), [(Killed, "worker stopped"), (ZeroDivisionError, "ZeroDivision")]
)
def test_a_file_that_keeps_stopping_its_worker_is_left_out(acme, fault, cause):
    real, seen = reading.read, []

    def harmful(name, data):
        seen.append(name)
        if name == "bad.txt":
            raise fault
        return real(name, data)

    made = send(acme, {"bad.txt": NO_SIGNAL, "asks.csv": ASKS}).json()
    with patch.object(reading, "read", harmful):
        while Job.objects.exists():
            try:
                acme.work()
            except Killed:
                continue
    blueprint = read(acme, made)
    assert states(blueprint) == {"bad.txt": "failed", "asks.csv": "done"}
    assert cause in blueprint["files"][0]["problems"][0]["cause"]
    assert blueprint["opportunities"]
    assert sorted(seen) == ["asks.csv", *["bad.txt"] * running.MOST_STARTS]


def test_an_edit_ranks_again_and_can_be_undone(acme):
    returns.assume(Decimal(80), {}, acme["admin"])
    badges = b"Subject\n" + b"I lost my door badge and need a replacement\n" * 5
    before = study(acme, {"asks.csv": ASKS, "badges.csv": badges.replace(b"ment\n", b"ment today\n", 2)})
    first, second = (each["key"] for each in before["opportunities"])

    def change(**body):
        return acme.api("admin").patch(f"/api/blueprints/{before['id']}", body, format="json")

    values = {"frequency": 100, "minutes": 30, "share": 0.5, "effort": 10}
    after = change(inputs={second: values}, name="Spring").json()
    assert ([each["key"] for each in after["opportunities"]], after["name"]) == ([second, first], "Spring")
    assert after["opportunities"][0]["returns"]["net"] == 100 * 12 * 30 / 60 * 80 * 0.5 - 10 * 80
    for wrong in ({second: {"share": 2}}, {second: {"luck": 1}}, {"other": {"rate": 1}}):
        assert change(inputs=wrong).json()["code"] == "invalid_input"
    assert change(inputs={second: dict.fromkeys(values)}).json()["opportunities"] == before["opportunities"]

    browser, address = acme.browser("admin"), f"/admin/discovery/{before['id']}/"
    assert [browser.post(address, {"rate": typed}).status_code for typed in ("x", "nan", "9")] == [
        400,
        400,
        302,
    ]
    inputs = [each for found in read(acme, before)["opportunities"] for each in found["inputs"]]
    assert [(each["value"], each["basis"]) for each in inputs if each["name"] == "rate"] == [
        (9, "edited")
    ] * 2


def test_an_opportunity_fills_in_the_form_that_takes_it_on(acme):
    questions = b"".join(b"How do I connect to the guest Wi-Fi on floor %d?\n" % n for n in range(6))
    blueprint, browser = study(acme, {"asks.csv": ASKS + questions}), acme.browser("admin")
    by_way = {each["handling"]["way"]: each for each in blueprint["opportunities"]}
    pages = {
        way: browser.get(f"/admin/discovery/{blueprint['id']}/take-on/{each['key']}/")
        for way, each in by_way.items()
    }
    assert pages["article"].context["form"]["title"].value() == by_way["article"]["handling"]["name"]
    assert 'action="/admin/knowledge/article/add/"' in pages["article"].text

    values = pages["request_type"].context["adminform"].form.initial | {"queue": Queue.named(Queue.TIER_1).pk}
    assert browser.post(pages["request_type"].request["PATH_INFO"], values).status_code == 302
    assert RequestType.objects.filter(name=by_way["request_type"]["handling"]["name"]).exists()


def test_a_files_text_stays_text_in_the_page_and_every_export(acme):
    markup = "<b>toner</b> ![x](https://x.example/a.png) **now** `x`"
    rows = "Subject\n" + "".join(f"Please order {markup} for printer {n}\n" for n in range(8))
    blueprint = study(acme, {"<i>a.csv": rows.encode()}, name="<u>Mine</u>")
    browser, address = acme.browser("admin"), f"/admin/discovery/{blueprint['id']}/"
    source = blueprint["opportunities"][0]["sources"][0]
    assert markup in source["quote"]
    pages = [browser.get(address + more).text for more in ("", "print/", f"sources/{source['id']}/")]
    pages.append(MarkdownIt("commonmark").enable("table").render(browser.get(f"{address}markdown/").text))
    for page in pages:
        assert markup in unescape(page)
        assert not re.search(r'<b>|<i>a|<u>|<strong>now|="https://x\.example', page)


@pytest.mark.parametrize("how", ["confidential", "erased"])
def test_a_ticket_that_is_withdrawn_takes_its_words_and_its_count_along(acme, how):
    asked = tickets(acme, [f"Please order a new wombat toner for printer {n}" for n in range(7)])
    tickets(acme, ["Please order a new quokka toner"], confidential=True)
    tickets(acme, ["Please order a new numbat toner"], queue=None)
    before = study(acme, {"roses.txt": NO_SIGNAL}, days="30")
    assert not holders("quokka", "numbat") & STUDY_TABLES
    (found,) = before["opportunities"]
    (gone,) = (ticket for ticket in asked if ticket.number == found["sources"][0]["locator"]["number"])

    if how == "erased":
        erase(Ticket.objects.filter(pk=gone.pk))
    else:
        staffwork.move(gone, acme["it"], Queue.named(Queue.HR), confidential=True)
    assert not holders("wombat") & STUDY_TABLES  # At once, before any job has run.
    acme.work()
    (again,) = read(acme, before)["opportunities"]
    assert not holders(gone.text) & STUDY_TABLES
    assert [each["figures"][0]["value"] for each in (found, again)] == [7, 6]
    assert Part.objects.get(name="roses.txt").starts == 1


def test_a_blueprint_is_exported_but_not_to_an_admin_whom_one_of_its_tickets_is_about(acme, tmp_path):
    (ticket,) = tickets(acme, ["Lock the wombat account"])
    blueprint = study(acme, days="all")
    privacy.hide_from(ticket, [acme["admin2"]])
    assert read(acme, blueprint, "admin2")["code"] == "not_found"

    def exported(who):
        with (tmp_path / who).open("wb") as target:
            archive.write(target, archive.Selection(Ticket.ordinary_worked_by(acme[who]), acme[who]))
        return unzipped((tmp_path / who).read_bytes())

    assert "wombat" in exported("admin")["tables/studies.excerpt.jsonl"]
    assert "wombat" not in str(exported("admin2"))


def test_erasing_a_person_and_retention_reach_the_uploaded_files(acme):
    made = send(acme, {"asks.csv": ASKS.replace(b"Please", b"Dana Okafor says: please")}).json()
    assert people.is_waiting(people._find("dokafor", acme["admin"]))
    acme.work()
    assert holders("Dana Okafor") >= STUDY_TABLES
    erase_person(acme)
    assert not holders("Dana Okafor") & STUDY_TABLES
    source = read(acme, made)["opportunities"][0]["sources"][0]
    assert "toner" in acme.api("admin").get(f"/api/blueprints/{made['id']}/sources/{source['id']}").text

    retention.save({None: 1}, False, acme["admin"])
    RetentionRule.objects.update(starts_at=timezone.now())
    retention.apply()
    assert Study.objects.update(created_at=timezone.now() - retention.GRACE * 40) == 1
    retention.apply()
    assert not holders("toner")


def test_a_models_invented_quotes_reach_no_page_and_its_calls_are_reported(acme, fake):
    invented = {"kind": "manual", "passage": 1, "quote": "Zebras key in every order by hand"}
    true = invented | {"quote": NO_SIGNAL.decode()}
    fake.respond = lambda heard: {name: [invented, true] * (name == "pains") for name in heard.fields}
    blueprint = study(acme, {"garden.txt": NO_SIGNAL})
    assert [(each["cause"], each["file"]) for each in blueprint["dropped"]] == [("not_there", "garden.txt")]
    assert {source["quote"] for source in sources_in(blueprint)} == {true["quote"]}
    assert blueprint["usage"]["calls"] == len(fake.heard) == 2
    page = acme.browser("admin").get(f"/admin/discovery/{blueprint['id']}/").text
    assert "Its quote is not at the place that it cites." in page
    assert "Zebras" not in page + str(blueprint)
