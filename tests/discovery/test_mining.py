import json
from io import BytesIO

import numpy as np
import pytest
from openpyxl import Workbook

from neuradesk.discovery import reading
from neuradesk.discovery.checking.library import Library
from neuradesk.discovery.checking.results import checked_blueprint, checked_findings
from neuradesk.discovery.mining import grouping
from neuradesk.discovery.mining.analysis import analyse
from neuradesk.discovery.mining.joining import join
from neuradesk.discovery.mining.quantities import stated_in
from neuradesk.discovery.returns import override
from neuradesk.discovery.studies.wording import worth
from neuradesk.discovery.values import Assumptions, Blueprint, Findings, Parsed
from tests.discovery.company_files import FILES, NO_SIGNAL, mail, tickets, transcript

pytestmark = pytest.mark.usefixtures("models")
PASSWORDS = ["Forgot my password", "Please reset my password", "I need a new password, I forgot mine"]


def study(files, **assumed):
    """Through JSON, as it is stored, and through the citation check, which must find nothing to drop."""
    parsed = [
        each
        for name, data in files.items()
        for each in reading.read(name, data.encode() if isinstance(data, str) else data)
    ]
    assert all(isinstance(each, Parsed) for each in parsed), parsed
    library = Library(parsed)
    findings = [Findings.model_validate_json(analyse(each).model_dump_json()) for each in parsed]
    blueprint = Blueprint.model_validate_json(join(findings, Assumptions(**assumed)).model_dump_json())
    assert [claim for each in findings for claim in checked_findings(each, library).dropped] == []
    assert checked_blueprint(blueprint, library).dropped == []
    return blueprint


def named(blueprint, word):
    (found,) = (each for each in blueprint.opportunities if word in each.title.lower())
    return found


def inputs(opportunity):
    return {each.name: (each.value, each.basis) for each in opportunity.inputs}


@pytest.fixture(scope="module")
def company(models):
    return study(FILES | NO_SIGNAL, rate=60)


def test_an_export_gives_counts_a_period_and_minutes(company):
    resets = named(company, "password")
    assert resets.text.startswith("30 requests, in 3 distinct wordings")
    assert inputs(resets) == {
        "frequency": (round(30 / 70 * 365.25 / 12, 2), "cited"),
        "minutes": (10, "cited"),
        "rate": (60, "assumed"),
        "share": (0.7, "assumed"),
        "effort": (4, "assumed"),
    }
    assert resets.returns.net == pytest.approx(13.04 * 12 * 10 / 60 * 60 * 0.7 - 4 * 60, abs=0.01)
    assert {each.file for each in resets.sources} == {"tickets.csv", "operations.vtt"}
    assert not any("regards" in each.quote for each in resets.sources)


def test_talk_gives_figures_for_the_work_that_it_refers_to(company):
    invoices, report = inputs(named(company, "invoice")), inputs(named(company, "sales report"))
    assert (invoices["frequency"], invoices["minutes"]) == ((520, "cited"), (6, "cited"))
    assert (report["frequency"], report["minutes"]) == ((4.33, "cited"), (180, "cited"))
    assert company.opportunities[0] == named(company, "invoice")
    assert not any("timesheet" in each.text for each in company.opportunities)


def test_each_says_how_the_desk_can_handle_it(company):
    assert named(company, "password").handling.operation == "reset-password"
    assert "printer won't print" in named(company, "printer").handling.body
    assert named(company, "invoice").handling.way == "none"
    assert named(company, "disk").alert
    assert company.win.handling.way != "none"
    assert company.win.steps


def test_disagreements_cite_both_sides(company):
    assert {each.about: {source.file for source in each.sources} for each in company.disagreements} == {
        "wait": {"onboarding.md", "operations.vtt"},
        "owner": {"onboarding.md", "operations.vtt"},
        "frequency": {"tickets.csv", "operations.vtt"},
    }


def test_workflows_bottlenecks_and_leads(company):
    (workflow,) = company.workflows
    assert (workflow.title, len(workflow.steps)) == ("New hire onboarding", 3)
    assert workflow.systems == ["Workday", "Okta"]
    assert "Hiring manager" in workflow.actors
    assert "The median request stays open for 6 days." in [each.text for each in company.bottlenecks]
    assert [each.company for each in company.leads] == ["Northwind Traders"]


def test_files_with_no_signal_and_quoted_mail_give_nothing(company):
    assert company.nothing_found == sorted([*NO_SIGNAL, "expenses-reply.eml"])
    assert study(NO_SIGNAL).opportunities == []


def test_quotes_are_in_the_files_as_saved(company):
    claims = [
        *company.opportunities,
        *company.bottlenecks,
        *company.disagreements,
        *company.workflows[0].steps,
    ]
    assert [s for claim in claims for s in claim.sources if s.quote not in FILES[s.file]] == []


def test_the_order_of_files_does_not_matter(company):
    assert study(dict(reversed((FILES | NO_SIGNAL).items())), rate=60) == company


def test_an_edit_ranks_again(company):
    printer = named(company, "printer")
    edited = override(company, {printer.key: {"frequency": 5000}})
    assert edited.opportunities[0].key == printer.key
    assert inputs(edited.opportunities[0])["frequency"] == (5000, "edited")
    assert edited.opportunities[0].returns.formula.startswith("5000 ")


def test_a_quick_return_does_not_take_zero_months(company):
    assert "within a month" in worth(override(company, {company.fastest_win: {"frequency": 5000}}).win)


@pytest.mark.parametrize("edit", [{"share": 1.5}, {"minutes": -1}, {"rate": float("nan")}, {"luck": 1}])
def test_an_impossible_edit_is_refused(company, edit):
    with pytest.raises(ValueError, match=r"must be between|inputs are"):
        override(company, {company.fastest_win: edit})


def test_copies_and_overlaps_count_once_and_say_so():
    doubled = tickets() + tickets(7).partition("\n")[2]
    blueprint = study({"a.csv": doubled, "a copy.csv": doubled, "later.csv": tickets(14, first=64)})
    assert named(blueprint, "password").text.startswith("33 requests")
    assert sorted(blueprint.notes) == [
        "a copy.csv is the same as a.csv, and counts once.",
        "a.csv: 7 repeated records count once.",
        "later.csv: 7 requests are also in another file, and count once.",
    ]


def workbook(rows):
    book, data = Workbook(), BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(data)
    return data.getvalue()


@pytest.mark.parametrize(
    "files",
    [
        {"a.jsonl": "\n".join(json.dumps({"body": f'"Urgent"\n{text}'}) for text in PASSWORDS)},
        {"a.json": json.dumps({"issues": [{"fields": {"summary": text}} for text in PASSWORDS]})},
        {"a.xlsx": workbook([["Who", "What"], *(["Sam", text] for text in PASSWORDS)])},
        {
            "a.md": "".join(
                f"- {text}\n" for text in [*PASSWORDS, "I can't open the VPN", "Where is my payslip?"]
            )
        },
        {
            f"{at}.eml": mail("Password", f"Hello,\n\n{text}. Please help.")
            for at, text in enumerate(PASSWORDS)
        },
    ],
    ids=lambda files: next(iter(files)),
)
def test_requests_in_any_format_with_no_period(files):
    resets = named(study(files, months=3), "password")
    assert resets.text.startswith("3 requests")
    assert inputs(resets)["frequency"] == (1, "assumed")


def test_forms_are_named_without_placeholders_and_kept_apart():
    forms = ["Shared Folder Access", "Remove Shared Folder Access", "Shared Mailbox Access"]
    rows = [f"[TICKET] - New ticket received - {form} - [NAME] ({n})" for form in forms for n in range(6)]
    blueprint = study({"forms.csv": "\n".join(["Subject", *rows])})
    assert {each.title: each.handling.operation for each in blueprint.opportunities} == {
        "Give access to a file share or shared folder": "provision-access",
        "Remove access to a file share or shared folder": "revoke-access",
        "Give access to a shared mailbox": "provision-access",
    }


def test_a_step_that_is_spoken_is_a_workflow():
    said = (
        "First the supplier mails the invoice. Then finance checks it in Xero. Finally a manager approves it."
    )
    (workflow,) = study({"call.vtt": transcript(f"Kim: {said}")}).workflows
    assert [step.text[:5] for step in workflow.steps] == ["First", "Then ", "Final"]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("We get twenty-five calls a day, five minutes each.", [("frequency", 525), ("minutes", 5)]),
        ("About 1,200 to 1,500 orders per month.", [("frequency", 1200)]),
        ("It happens twice a month and takes half an hour.", [("frequency", 2), ("minutes", 30)]),
        ("I spend two days every month on it.", [("frequency", 1), ("minutes", 960)]),
        ("People wait a couple of weeks.", [("wait", 14)]),
        ("Replies are sent within 12 hours.", [("wait", 0.5)]),
        ("We get two hundred and fifty orders a month.", [("frequency", 250)]),
        ("We get 1.5k orders a month.", [("frequency", 1500)]),
        ("A couple of hundred orders a month.", [("frequency", 200)]),
        ("Two dozen orders a month.", [("frequency", 24)]),
        ("The licence is $40 a month.", []),
        ("She works 20 hours a week.", []),
        ("That took place two weeks ago.", []),
    ],
)
def test_stated_quantities(sentence, expected):
    assert [(each.measure, each.value) for each in stated_in(sentence)] == expected


def test_a_lead_that_states_a_volume_is_kept():
    said = "We would like a quote for 12 shipments a month. Our budget is fixed."
    assert len(study({"lead.eml": mail("Deliveries", said)}).leads) == 1


@pytest.mark.parametrize("header", ["Date,Caller,Topic,Mins", "Date,Who,Topic,Time spent (min)"])
def test_a_log_of_calls_need_not_ask_for_anything(header):
    rows = [f"2026-03-{day},Sam,Moved a table booking,6" for day in (10, 15, 20)]
    assert inputs(named(study({"log.csv": "\n".join([header, *rows])}), "booking"))["minutes"] == (6, "cited")


def test_a_chore_is_not_lost_among_requests_that_share_a_word():
    rows = [f"{n},Please reschedule my appointment" for n in range(3)]
    notes = "Jo spends an hour every day phoning patients to confirm upcoming appointments."
    blueprint = study({"a.csv": "\n".join(["Ticket,Subject", *rows]), "notes.txt": notes})
    chore, requests = blueprint.opportunities
    assert (inputs(chore)["minutes"], requests.text[:10]) == ((60, "cited"), "3 requests")


def test_requests_are_named_for_what_they_ask_and_not_for_why():
    rows = [
        f"{n},A visitor is coming on {day}. What is the guest Wi-Fi password?"
        for n, day in enumerate(["Monday", "Tuesday", "Friday"])
    ]
    assert named(study({"a.csv": "\n".join(["Ticket,Subject", *rows])}), "wi-fi").handling.way == "article"


def test_an_aside_is_not_the_work_that_came_before():
    said = [
        "Kim: The supplier invoices go to the finance team.",
        "Lee: I feed the cat twice a day, takes 10 minutes.",
    ]
    assert study({"call.vtt": transcript(*said)}).opportunities == []


def test_one_line_of_work_by_hand_is_enough():
    (found,) = study(
        {"a.txt": "Jo copies the meter readings into a spreadsheet every Monday, 2 hours."}
    ).opportunities
    assert inputs(found)["minutes"] == (120, "cited")


def test_a_time_apiece_is_heard_in_any_trade():
    (parsed,) = reading.read(
        "a.txt", b"Staff team notes\n\nRegrinding a blade takes him 20 minutes each time."
    )
    assert [each.value for pain in analyse(parsed).pains for each in pain.quantities] == [20]


@pytest.mark.parametrize(
    "sentence",
    [
        "The portal aims to reduce delays and waste for staff.",
        "While we wait, the manager drafts the contract.",
    ],
)
def test_an_aim_or_a_next_step_is_no_bottleneck(sentence):
    assert study({"policy.txt": sentence}).bottlenecks == []


@pytest.mark.parametrize(
    ("asked", "is_personal"),
    [("Invoice has the wrong surcharge", False), ("My manager keeps bullying me", True)],
)
def test_only_cases_about_people_are_personal(asked, is_personal):
    (found,) = study(
        {"a.csv": "\n".join(["Ticket,Subject", *(f"{n},{asked}" for n in range(3))])}
    ).opportunities
    assert (inputs(found)["share"][0] == 0) is is_personal


def test_a_bad_line_is_named_and_the_rest_is_read():
    failure, parsed = reading.read("a.jsonl", b'{"text": "Reset my password"}\n{oops\n')
    assert str(failure) == "a.jsonl, line 2: is not valid JSON"
    assert len(parsed.passages) == 1


def test_grouping_compares_a_bounded_number_at_once(monkeypatch):
    monkeypatch.setattr(grouping, "BATCH", 50)
    monkeypatch.setattr(grouping, "CARRIED", 50)
    sizes, agglomerate = [], grouping._agglomerate
    monkeypatch.setattr(
        grouping, "_agglomerate", lambda *given: sizes.append(len(given[0])) or agglomerate(*given)
    )
    vectors = np.random.default_rng(0).normal(size=(1000, 384))
    vectors[::10] += 2 * vectors[1]
    vectors[1] = vectors[3] * -1
    clusters = (grouping.Cluster([at], grouping.unit(each), 1) for at, each in enumerate(vectors))
    largest, *rest = grouping.group(clusters, np.zeros((1, 384)))
    assert sorted(largest.items) == list(range(0, 1000, 10))
    assert (len(rest), max(sizes)) == (900, 100)
