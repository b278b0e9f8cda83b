"""Trains a router on a labelled file's `train` rows, as the desk would on its history, and scores `test`."""

from math import ceil
from pathlib import Path
from statistics import fmean
from time import perf_counter
from typing import Any

from pydantic import BaseModel

from agents.intake.letters import body
from agents.routing import scoring
from agents.routing.examples import MIN_EXAMPLES, MIN_FOR_A_LABEL, Example, choose
from agents.routing.model import Model, words
from agents.routing.scoring import Verdict
from agents.routing.training import TrainingFailed, train
from knowledge import encoders
from neuradesk.insights.evaluation.metrics import accuracy, macro_f1
from neuradesk.insights.evaluation.rows import BadFile, read_rows

OUT_OF_SCOPE = "oos"


class Row(BaseModel, coerce_numbers_to_str=True):
    text: str
    label: str
    split: str


def evaluate(path: Path) -> dict[str, Any]:
    return train_and_test(path)[0]


def train_and_test(path: Path) -> tuple[dict[str, Any], list[Verdict]]:
    """The figures, and the verdicts on the rows in scope."""
    rows = read_rows(path, Row)
    taught = [row for row in rows if row.split == "train" and row.label != OUT_OF_SCOPE]
    tests = [row for row in rows if row.split == "test"]
    if all(row.label == OUT_OF_SCOPE for row in tests):
        raise BadFile(f'{path}: has no "test" rows in scope.')
    if not (examples := choose(Example(row.text, row.label) for row in taught)):
        raise BadFile(
            f'{path}: needs {MIN_EXAMPLES} different "train" rows, '
            f"and two labels with {MIN_FOR_A_LABEL} rows each."
        )
    try:
        trained = train(examples, encoders.embed([example.text for example in examples]))
    except TrainingFailed as error:
        raise BadFile(f"{path}: {error}") from None
    assert trained is not None

    texts = [body(row.text) for row in tests]
    model, vectors, started = Model.from_bytes(trained.weights), encoders.embed(texts), perf_counter()
    verdicts = scoring.judge(model, texts, vectors, [row.label for row in tests])
    milliseconds = (perf_counter() - started) * 1000 / len(tests)

    known = {tuple(words(example.text)) for example in examples}
    scoped = [verdict for verdict in verdicts if verdict.label != OUT_OF_SCOPE]
    unseen = [
        verdict
        for verdict, text in zip(verdicts, texts, strict=True)
        if verdict.label != OUT_OF_SCOPE and tuple(words(text)) not in known
    ]
    own = trained.figures["levels"]["95"]
    routed = [verdict for verdict in scoped if own and verdict.confidence >= own["threshold"]]
    figures = {
        "accuracy": accuracy(scoped),
        "macro_f1": macro_f1(scoped),
        "coverage_at_95": (scoring.level(scoped, 0.95) or {"coverage": 0.0})["coverage"],
        "out_of_scope_refused": _refused(scoped, [v for v in verdicts if v.label == OUT_OF_SCOPE]),
        "accuracy_on_new_text": accuracy(unseen),
        # Coverage and refusal take their threshold from the test rows. These use the one that training chose.
        "routed": len(routed) / len(scoped),
        "routed_precision": accuracy(routed),
        "examples": len(examples),
        "tested": len(scoped),
        "milliseconds_a_ticket": milliseconds,
    }
    return {name: value and round(value, 4) for name, value in figures.items()}, scoped


def _refused(scoped: list[Verdict], others: list[Verdict]) -> float | None:
    """At the highest threshold that leaves .95 of the rows in scope accepted and right, if there is one."""
    right = sorted((verdict.confidence for verdict in scoped if verdict.right), reverse=True)
    needed = ceil(len(scoped) * 95 / 100)
    if not others or len(right) < needed:
        return None
    return fmean(verdict.confidence < right[needed - 1] for verdict in others)
