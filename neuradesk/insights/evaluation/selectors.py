"""Stored evaluations, as the page, the API and the command give them."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from django.db.models import QuerySet

from neuradesk.core.models import Member
from neuradesk.insights.evaluation.models import Evaluation, Result
from tickets.models import Ticket

TREND = 20  # evaluations
TOLD = ("measure", "status", "scored_on", "labelled_by", "note", "rows", "is_small", "fingerprint")
FIGURES = ("scores", "labels", "calibration")


def latest() -> dict[str, Any]:
    finished = list(_finished()[:TREND])
    return {
        "evaluated_at": finished[0].finished_at if finished else None,
        "is_running": Evaluation.objects.filter(finished_at=None).exists(),
        "results": described(finished[0].results.all()) if finished else [],
        "trend": _trend(finished),
    }


def latest_results() -> QuerySet[Result]:
    return Result.objects.filter(evaluation__in=list(_finished()[:1]))


def mistakes(result: Result, reader: Member, score: str = "", **cell: str) -> list[dict[str, Any]]:
    """A `ticket` is None where the reader may not see it today: it is erased, a case, or kept from them."""
    rows = [
        row
        for row in result.mistakes
        if (not score or score in row["missed"]) and cell.items() <= row.items()
    ]
    named = Ticket.ordinary_worked_by(reader).filter(
        pk__in=[row["ticket"] for row in rows if "ticket" in row]
    )
    tickets = {str(ticket.pk): ticket for ticket in named}
    return [row | {"ticket": tickets.get(row.get("ticket", ""))} for row in rows]


def _finished() -> QuerySet[Evaluation]:
    return Evaluation.objects.exclude(finished_at=None).order_by("-finished_at", "-pk")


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
