"""Stored evaluations: the arithmetic, the rows that each measure uses, the page, the API and the command."""

import json
import os
import re
import subprocess
import sys
from html import unescape
from io import StringIO
from random import Random

import pytest
from django.core.management import CommandError, call_command
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support

from agents.autonomy import modes
from agents.intake.values import Kind
from agents.routing import learning
from agents.routing.scoring import Verdict
from knowledge.models import Article
from neuradesk.insights.evaluation import fixed_sets, metrics, own_sets, running, shipped
from neuradesk.insights.evaluation.models import Evaluation, Result
from tests.llm.conftest import fake  # noqa: F401
from tests.llm.fake import error, replying
from tests.routing.history import ROWS, as_csv
from tickets import feedback, privacy
from tickets.importing.history import History
from tickets.importing.storing import import_tickets
from tickets.models import HiddenFrom

PAGE, LATEST = "/admin/insights/evaluation/", "/api/evals/latest"
WIFI = "How do I connect to the guest Wi-Fi?"


@pytest.fixture
def quickly(monkeypatch):
    """Few of the shipped cases, and no child process."""
    cases = shipped.read_cases(shipped.CASES)[::10]
    monkeypatch.setattr(shipped, "read_cases", lambda path: cases)
    monkeypatch.delitem(running.SHIPPED, "sample_retrieval")
    return cases


def by_measure(results):
    return {result["measure"]: result for result in results}


def test_the_scores_equal_scikit_learns():
    chance = Random(0)
    verdicts = [Verdict(chance.choice("abc"), chance.choice("abd"), 0.5) for _ in range(200)]
    truth, guesses, _ = zip(*verdicts, strict=True)
    ours = metrics.by_label(verdicts)
    theirs = precision_recall_fscore_support(truth, guesses, zero_division=0)
    for name, column in zip(("precision", "recall", "f1", "support"), theirs, strict=True):
        assert [label[name] or 0 for label in ours] == pytest.approx(column, abs=1e-4)
    matrix = [[label["taken_for"].get(other, 0) for other in "abcd"] for label in ours]
    assert matrix == confusion_matrix(truth, guesses).tolist()
    assert (ours[2]["precision"], ours[3]["recall"]) == (None, None)  # Unknown, not 0.


def test_calibration_weighs_each_bands_gap_by_its_rows():
    bands = metrics.reliability([Verdict("a", "a", 1.0)] * 3 + [Verdict("a", "b", 0.4)])
    assert [(band["low"], band["rows"], band["accuracy"]) for band in bands] == [(0.4, 1, 0), (0.9, 3, 1)]
    assert metrics.calibration_error(bands) == 0.1


def test_an_admin_starts_one_and_the_trend_breaks_where_the_rows_change(acme, quickly):
    admin, api = acme.browser("admin"), acme.api("admin")
    assert api.get(LATEST).json() == {"evaluated_at": None, "is_running": False, "results": [], "trend": []}
    assert "No evaluation yet" in admin.get(PAGE).text
    for _ in range(2):
        admin.post(PAGE)
        admin.post(PAGE)
        assert api.get(LATEST).json()["is_running"]
        acme.work()
    quickly.pop()
    call_command("eval", "all", "--org", "acme", stdout=StringIO())

    latest = api.get(LATEST).json()
    assert [[point["rows"] for point in series["points"]] for series in latest["trend"]] == [[15, 15], [14]]
    results = by_measure(latest["results"])
    assert {name: result["status"] for name, result in results.items()} == {
        "categories": "scored",
        "routing": "no_rows",
        "retrieval": "no_rows",
        "judge": "not_configured",
    }
    assert sum(label["support"] for label in results["categories"]["labels"]) == 14
    page = admin.get(PAGE)
    assert all(words in page.text for words in ("model-labelled", "Small sample", "Not configured"))
    assert len(page.context["sections"][0]["trend"]["strokes"]) == 1
    assert acme.api("admin@globex.example").get(LATEST).json()["results"] == []


def test_a_measure_that_keeps_failing_is_named_and_the_evaluation_ends(acme, quickly, monkeypatch):
    monkeypatch.setitem(running.OWN, "retrieval", None)
    running.start(acme["admin"])
    acme.work()
    results = by_measure(acme.api("admin").get(LATEST).json()["results"])
    assert (results["categories"]["status"], results["retrieval"]["status"]) == ("scored", "failed")


def test_the_command_takes_a_labelled_file_and_stores_nothing_if_it_is_bad(acme, quickly, tmp_path):
    path = tmp_path / "ours.jsonl"
    path.write_text('{"text": "I forgot my password", "label": "passwords"}')
    with pytest.raises(CommandError, match="line 1: label"):
        call_command("eval", "all", "--categories", path)
    with pytest.raises(CommandError, match="no organisation"):
        call_command("eval", "all", "--org", "nobody")
    assert not Evaluation.objects.exists()

    path.write_text('{"text": "I forgot my password", "label": "password_reset"}')
    call_command("eval", "all", "--categories", path, "--json", stdout=(out := StringIO()))
    evaluations = json.loads(out.getvalue())["evaluations"]
    assert [each["organisation"] for each in evaluations] == ["acme", "globex"]
    for each in evaluations:
        ours = by_measure(each["results"])["file_categories"]
        assert (ours["scores"]["accuracy"], ours["scored_on"]) == (1, "The file ours.jsonl.")


def test_retrieval_is_scored_without_its_lessons_and_without_cases(acme, articles):
    guide = Article.objects.get(source="guest-wifi.md")
    odd = "How do I get the purple thing sorted for Thursday?"
    tickets = [acme.ask(text) for text in (WIFI, odd, WIFI)]
    for ticket in tickets:
        feedback.record(ticket, guide.pk, True, acme["employee"])
    privacy.make_confidential(tickets[2])
    acme.work()
    result = own_sets.retrieval()
    assert (result.rows, result.scores, result.is_small) == (2, {"hit_at_1": 0.5, "hit_at_3": 0.5}, True)


def test_a_wrong_cell_opens_its_rows_but_not_those_of_the_operators_file(acme, quickly, tmp_path):
    quickly[:] = [(Kind.RESET_PASSWORD, WIFI), (Kind.RESET_PASSWORD, "I forgot my password")]
    (path := tmp_path / "ours.jsonl").write_text(json.dumps({"text": WIFI, "label": "password_reset"}))
    call_command("eval", "all", "--org", "acme", "--categories", path, stdout=StringIO())
    admin = acme.browser("admin")
    links = set(map(unescape, re.findall(r'href="([^"]*/mistakes/[^"]*)"', admin.get(PAGE).text)))
    assert f"{PAGE}mistakes/?measure=categories&label=password_reset&taken_for=question" in links
    assert all([row["text"] for row in admin.get(link).context["page"]] == [WIFI] for link in links)
    for query in ("measure=file_categories", "label=question"):
        assert WIFI not in admin.get(f"{PAGE}mistakes/?{query}").text


def test_a_missed_ticket_is_listed_until_it_becomes_a_case(acme, articles, quickly):
    ticket = acme.ask("How do I get the purple thing sorted for Thursday?")
    feedback.record(ticket, Article.objects.get(source="guest-wifi.md").pk, True, acme["employee"])
    running.evaluate_now([fixed_sets.categories()])
    admin, address = acme.browser("admin"), f"{PAGE}mistakes/?measure=retrieval&score=hit_at_3"
    assert "purple thing" in admin.get(address).text
    privacy.make_confidential(ticket)
    page = admin.get(address).text
    assert ("purple thing" in page, "Not shown: 1" in page) == (False, True)


def test_the_judge_reads_drafts_and_answers_but_no_case(acme, articles, request):
    acme.ask(WIFI)
    privacy.make_confidential(acme.ask(WIFI, "colleague"))
    HiddenFrom.objects.create(ticket=acme.ask(WIFI), member=acme["manager"])
    modes.choose({"question": "draft"}, acme["admin"])
    drafted = acme.ask(WIFI, "manager")
    model = request.getfixturevalue("fake")
    model.script, model.respond = (
        [{"faithful": True, "relevant": False}],
        replying(faithful=True, relevant=True),
    )
    result = own_sets.judge()
    assert (result.rows, len(model.heard), result.scores) == (2, 2, {"faithfulness": 1, "relevance": 0.5})
    assert result.mistakes == [{"ticket": str(drafted.pk), "missed": ["relevance"]}]
    model.respond = lambda heard: error(401, "invalid_api_key")
    result = own_sets.judge()
    assert (result.status, "key was refused" in result.note) == (Result.Status.FAILED, True)


@pytest.mark.slow
def test_routing_is_scored_on_the_held_out_fifth_and_on_a_file(acme, tmp_path):
    import_tickets(History("history.csv", as_csv(ROWS)))
    acme.work()
    result = own_sets.routing()
    assert result.rows == sum(learning.fold_of(text) == 0 for text, _ in ROWS)
    assert result.scores["accuracy"] > 0.8

    splits = ["test", "train", "train", "train"] * len(ROWS)
    rows = [
        {"text": text, "label": queue, "split": split}
        for (text, queue), split in zip(ROWS, splits, strict=False)
    ]
    (tmp_path / "queues.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert [label["support"] for label in fixed_sets.file_routing(tmp_path / "queues.jsonl").labels] == [
        8
    ] * 3


@pytest.mark.slow
def test_the_command_works_before_there_is_a_desk(models, tmp_path):
    settings = {"NEURADESK_DATA_DIR": str(tmp_path), "DJANGO_SETTINGS_MODULE": "neuradesk.settings"}
    command = [sys.executable, "-m", "neuradesk", "eval", "all", "--json"]
    (evaluation,) = json.loads(subprocess.check_output(command, env=os.environ | settings))["evaluations"]
    results = by_measure(evaluation["results"])
    assert evaluation["organisation"] is None
    assert results["categories"]["scores"]["accuracy"] > 0.88
    assert results["sample_retrieval"]["scores"]["hit_at_1"] > 0.94
