"""Stored evaluations, as the page, the API and the command give them."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from neuradesk.insights.evaluation.models import Evaluation, Result

TREND = 20  # evaluations
TOLD = ("measure", "status", "scored_on", "labelled_by", "note", "rows", "is_small", "fingerprint")
FIGURES = ("scores", "labels", "calibration")


def latest() -> dict[str, Any]:
    finished = list(Evaluation.objects.exclude(finished_at=None).order_by("-finished_at", "-pk")[:TREND])
    return {
        "evaluated_at": finished[0].finished_at if finished else None,
        "is_running": Evaluation.objects.filter(finished_at=None).exists(),
        "results": described(finished[0].results.all()) if finished else [],
        "trend": _trend(finished),
    }


def described(results: Iterable[Result]) -> list[dict[str, Any]]:
    in_order = sorted(results, key=lambda result: Result.Measure.values.index(result.measure))
    return [{name: getattr(result, name) for name in (*TOLD, *FIGURES)} for result in in_order]


def _trend(evaluations: list[Evaluation]) -> list[dict[str, Any]]:
    """A series ends where its rows change, since scores on other rows say nothing of progress."""
    scored = Result.objects.filter(evaluation__in=evaluations, status=Result.Status.SCORED)
    in_order = scored.order_by("measure", "evaluation__finished_at", "pk")
    rows = in_order.values_list("measure", "fingerprint", "evaluation__finished_at", "rows", "scores")
    return [
        {
            "measure": measure,
            "fingerprint": fingerprint,
            "points": [{"evaluated_at": row[2], "rows": row[3], "scores": row[4]} for row in series],
        }
        for (measure, fingerprint), series in groupby(rows, lambda row: row[:2])
    ]
