"""`questions.jsonl` is model-written and model-labelled, and the weights were chosen with it in view."""

import json
import os
import subprocess
import sys

import pytest

from neuradesk.insights.evaluation.answers import evaluate
from neuradesk.insights.evaluation.rows import BadFile
from neuradesk.insights.evaluation.shipped import ARTICLES, QUESTIONS

ROW = '{"text": "When is payday?", "answerable": true, "relevant": ["pay-and-payslips.md"]}\n'


@pytest.mark.slow
def test_the_command_needs_no_desk_and_the_sample_articles_keep_their_floor(models, tmp_path):
    environment = os.environ | {
        "NEURADESK_DATA_DIR": str(tmp_path),
        "DJANGO_SETTINGS_MODULE": "neuradesk.settings",
    }
    command = [sys.executable, "-m", "neuradesk", "eval", "answers", ARTICLES, QUESTIONS, "--json"]
    figures = json.loads(subprocess.check_output(command, env=environment))
    floors = {"hit_at_1": 0.94, "hit_at_3": 0.98, "answered": 0.48, "answer_precision": 0.93}
    assert all(figures[name] >= floor for name, floor in floors.items()), figures
    assert figures["faithfulness"] == figures["relevance"] == "not run"
    assert not list(tmp_path.glob("*.sqlite3"))


@pytest.mark.parametrize(
    ("corpus", "rows", "cause"),
    [
        ("hr/pay-and-payslips.md", "", "holds no rows"),
        ("hr/pay-and-payslips.md", ROW + "{oops", "line 2: Invalid JSON"),
        ("hr/pay-and-payslips.md", '{"text": "Hi"}', "line 1: answerable: Field required"),
        ("hr/pay-and-payslips.md", ROW.replace("{", '{"split": "train", '), 'no row is in "dev"'),
        ("hr/sick-leave.md", ROW, 'none called "pay-and-payslips.md"'),
        ("absent", ROW, "absent"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(models, organisation, tmp_path, corpus, rows, cause):
    (tmp_path / "questions.jsonl").write_text(rows)
    with pytest.raises(BadFile, match=cause):
        evaluate(ARTICLES / corpus, tmp_path / "questions.jsonl")
