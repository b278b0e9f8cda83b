"""Measures on files: those that come with the desk, and the operator's. They need no organisation."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from django.utils.translation import gettext as _
from pydantic import BaseModel, Field

from agents.intake.agent import understand
from agents.intake.directory import NOBODY, Directory
from agents.intake.values import Kind, Request
from agents.routing.scoring import Verdict
from neuradesk.core.text import MAX_TEXT
from neuradesk.insights.evaluation import metrics, shipped, triage
from neuradesk.insights.evaluation.answers import Question
from neuradesk.insights.evaluation.models import Result
from neuradesk.insights.evaluation.rows import BadFile, read_rows
from tickets.models import Ticket

Measure = Result.Measure


class Categorised(BaseModel):
    text: str = Field(min_length=1, max_length=MAX_TEXT)
    label: Ticket.Category


def categories() -> Result:
    cases = [
        (text, [Kind(kind).category for kind in shipped.kinds_in(label)])
        for label, text in shipped.read_cases(shipped.CASES)
    ]
    result = _categorised(Measure.CATEGORIES, cases, shipped.DIRECTORY, shipped.ME)
    result.scored_on = _("Hard cases that come with the desk. It was not trained on them.")
    result.labelled_by = _("Model-written and model-labelled.")
    result.note = _(
        "They share an author with the training examples, and one led to a fix, so expect less on real "
        "tickets. Where a case has two fair readings, either counts. No language model is asked."
    )
    return result


def sample_retrieval() -> Result:
    result = _retrieved(Measure.SAMPLE_RETRIEVAL, shipped.ARTICLES, shipped.QUESTIONS)
    result.scored_on = _("Questions about the sample articles, which come with the desk.")
    result.labelled_by = _("Model-written and model-labelled.")
    result.note = _(
        "Search was tuned with these in view. They show that it works here, not how it does on your articles."
    )
    return result


def file_categories(path: Path) -> Result:
    cases = [(row.text, [row.label.value]) for row in read_rows(path, Categorised)]
    return _from_file(_categorised(Measure.FILE_CATEGORIES, cases, NOBODY, None), path)


def file_routing(path: Path) -> Result:
    figures, verdicts = triage.train_and_test(path)
    result = classified(Measure.FILE_ROUTING, verdicts, read_rows(path, triage.Row))
    result.scores |= {name: figures[name] for name in ("routed", "routed_precision")}
    result.note = _("A router learned from its train rows, and was scored on its test rows.")
    return _from_file(result, path)


def file_retrieval(corpus: Path, questions: Path) -> Result:
    return _from_file(_retrieved(Measure.FILE_RETRIEVAL, corpus, questions), questions)


def classified(measure: str, verdicts: Sequence[Verdict], rows: Sequence[object]) -> Result:
    return Result(
        measure=measure,
        rows=len(verdicts),
        fingerprint=metrics.fingerprint(rows),
        scores={"accuracy": metrics.accuracy(verdicts), "macro_f1": metrics.macro_f1(verdicts)},
        labels=metrics.by_label(verdicts),
    )


def _categorised(
    measure: str, cases: Sequence[tuple[str, list[str]]], directory: Directory, requester: str | None
) -> Result:
    verdicts = []
    for text, fair in cases:
        got = understand(Request(text=text, requester=requester), directory)
        category = got.kind.category
        verdicts.append(Verdict(category if category in fair else fair[0], category, got.confidence))
    result = classified(measure, verdicts, cases)
    result.mistakes = metrics.mistakes(verdicts, [{"text": text} for text, _fair in cases])
    result.calibration = metrics.reliability(verdicts)
    result.scores["calibration_error"] = metrics.calibration_error(result.calibration)
    return result


def _retrieved(measure: str, corpus: Path, questions: Path) -> Result:
    """In a child process, since the articles go into a throwaway database and not into the desk's."""
    rows = read_rows(questions, Question)
    arguments = ["eval", "answers", str(corpus.absolute()), str(questions.absolute()), "--json", "--no-judge"]
    child = subprocess.run(
        [sys.executable, "-P", "-m", "neuradesk", *arguments],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        capture_output=True,
        text=True,
    )
    if child.returncode:
        raise BadFile(child.stderr.rpartition("CommandError: ")[2].strip())
    figures = json.loads(child.stdout)
    return Result(
        measure=measure,
        rows=figures["questions"],
        fingerprint=metrics.fingerprint([corpus.name, *rows]),
        scores={name: figures[name] for name in ("hit_at_1", "hit_at_3", "answered", "answer_precision")},
    )


def _from_file(result: Result, path: Path) -> Result:
    result.mistakes = []  # The operator's rows are not for every organisation's admins.
    result.scored_on = _("The file %s.") % path.name
    result.labelled_by = _("Whoever made that file.")
    return result
