"""Lays an evaluation out for its page."""

from itertools import pairwise
from typing import Any

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from neuradesk.core.models import Queue
from neuradesk.insights.evaluation.models import Result
from tickets.models import Ticket

Measure = Result.Measure

# The first that a result has is the one that its trend draws.
SCORES = {
    "accuracy": (_("Accuracy"), _("Rows that got the right label")),
    "macro_f1": (_("Mean F1"), _("Each label counts alike")),
    "calibration_error": (_("Calibration error"), _("Mean gap between sure and right; lower is better")),
    "routed": (_("Routed"), _("Rows that it was sure enough of")),
    "routed_precision": (_("Routed rightly"), _("Of those routed")),
    "hit_at_1": (_("Right article first"), _("Of the questions that have one")),
    "hit_at_3": (_("In the first three"), _("Of the questions that have one")),
    "answered": (_("Answered outright"), _("Of the questions that have an answer")),
    "answer_precision": (_("Answers that were right"), _("Of those given")),
    "faithfulness": (_("Faithful"), _("The articles state all that it says")),
    "relevance": (_("Relevant"), _("It settles what was asked")),
}
WIDEST_MATRIX = 25  # labels


def sections(latest: dict[str, Any], mistakes: dict[str, list[Any]]) -> list[dict[str, Any]]:
    return [
        _section(
            result,
            {score for row in mistakes.get(result["measure"], []) for score in row["missed"]},
            [series["points"] for series in latest["trend"] if series["measure"] == result["measure"]],
        )
        for result in latest["results"]
    ]


def label_names(measure: str) -> dict[str, Any]:
    if measure == Measure.ROUTING:
        return dict(Queue.objects.values_list("slug", "name"))
    return dict(Ticket.Category.choices) if measure in (Measure.CATEGORIES, Measure.FILE_CATEGORIES) else {}


def _section(result: dict[str, Any], missed: set[str], trend: list[Any]) -> dict[str, Any]:
    """`missed` are the scores that have rows to show."""
    shown, names = [name for name in SCORES if name in result["scores"]], label_names(result["measure"])
    url = f"{reverse('evaluation-mistakes')}?measure={result['measure']}"
    labels = [each | {"title": names.get(each["name"], each["name"])} for each in result["labels"]]
    return result | {
        "title": Measure(result["measure"]).label,
        "state": Result.Status(result["status"]).label,
        "tiles": [
            (*SCORES[name], result["scores"][name], f"{url}&score={name}" if name in missed else "")
            for name in shown
        ],
        "mistakes_url": url if missed else "",
        "labels": labels,
        "matrix": _matrix(labels) if len(labels) <= WIDEST_MATRIX else [],
        "dots": [_dot(band["confidence"], band["accuracy"]) for band in result["calibration"]],
        "trend": _trend(trend, shown) if shown and sum(map(len, trend)) > 1 else None,
    }


def _matrix(labels: list[dict[str, Any]]) -> list[tuple[dict[str, Any], list[tuple[str, int]]]]:
    return [
        (row, [(column["name"], row["taken_for"].get(column["name"], 0)) for column in labels])
        for row in labels
    ]


def _trend(trend: list[Any], shown: list[str]) -> dict[str, Any]:
    """A line for each series, so none joins scores from different rows."""
    last = sum(map(len, trend)) - 1
    places = (place / last for place in range(last + 1))
    lines = [[_dot(next(places), point["scores"][shown[0]] or 0) for point in series] for series in trend]
    return {
        "columns": [SCORES[name][0] for name in shown],
        "dots": [dot for line in lines for dot in line],
        "strokes": [(*one, *other) for line in lines for one, other in pairwise(line)],
        "series": [
            [point | {"values": [point["scores"].get(name) for name in shown]} for point in series]
            for series in trend
        ],
    }


def _dot(across: float, up: float) -> tuple[str, str]:
    """As percentages of a chart, written so that no locale changes them."""
    return f"{100 * across:.1f}%", f"{100 * (1 - up):.1f}%"
