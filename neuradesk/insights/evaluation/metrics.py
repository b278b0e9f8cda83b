"""The arithmetic of scores. What cannot be worked out is None, never 0."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from hashlib import sha256
from statistics import fmean
from typing import Any

from agents.routing.scoring import Verdict

BINS = 10


def share(outcomes: Sequence[bool]) -> float | None:
    return _ratio(sum(outcomes), len(outcomes))


def accuracy(verdicts: Sequence[Verdict]) -> float | None:
    return share([verdict.right for verdict in verdicts])


def macro_f1(verdicts: Sequence[Verdict]) -> float:
    return round(fmean(each["f1"] for each in by_label(verdicts)), 4)


def by_label(verdicts: Sequence[Verdict]) -> list[dict[str, Any]]:
    """`taken_for` is the label's row of the confusion matrix."""
    taken_for: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for verdict in verdicts:
        taken_for[verdict.label][verdict.predicted] += 1
    predicted = Counter(verdict.predicted for verdict in verdicts)

    def scores(label: str) -> dict[str, Any]:
        hits, support = taken_for[label][label], taken_for[label].total()
        return {
            "name": label,
            "precision": _ratio(hits, predicted[label]),
            "recall": _ratio(hits, support),
            "f1": _ratio(2 * hits, support + predicted[label]),
            "support": support,
            "taken_for": dict(taken_for[label]),
        }

    return [scores(label) for label in sorted({*taken_for, *predicted})]


def reliability(verdicts: Sequence[Verdict]) -> list[dict[str, Any]]:
    """For each band of confidence that has rows: how sure the desk was, and how often it was right."""
    bands = defaultdict(list)
    for verdict in verdicts:
        bands[min(int(verdict.confidence * BINS), BINS - 1)].append(verdict)
    return [
        {
            "low": band / BINS,
            "high": (band + 1) / BINS,
            "rows": len(within),
            "confidence": round(fmean(verdict.confidence for verdict in within), 4),
            "accuracy": accuracy(within),
        }
        for band, within in sorted(bands.items())
    ]


def calibration_error(bands: Sequence[dict[str, Any]]) -> float | None:
    """The expected calibration error: the gap between the two, averaged over the rows."""
    gaps = sum(band["rows"] * abs(band["confidence"] - band["accuracy"]) for band in bands)
    return _ratio(gaps, sum(band["rows"] for band in bands))


def misses(marks: Iterable[dict[str, bool]], rows: Iterable[dict[str, str]]) -> list[dict[str, Any]]:
    """The rows that lost a score, each with the names of those that it `missed`."""
    return [
        row | {"missed": [name for name, is_met in mark.items() if not is_met]}
        for mark, row in zip(marks, rows, strict=True)
        if not all(mark.values())
    ]


def mistakes(verdicts: Sequence[Verdict], rows: Iterable[dict[str, str]]) -> list[dict[str, Any]]:
    """The rows that got a wrong label."""
    return [
        row | {"missed": ["accuracy", "macro_f1"], "label": verdict.label, "taken_for": verdict.predicted}
        for verdict, row in zip(verdicts, rows, strict=True)
        if not verdict.right
    ]


def fingerprint(rows: Iterable[object]) -> str:
    return sha256(json.dumps(sorted(map(str, rows))).encode()).hexdigest()[:16]


def _ratio(part: float, whole: int) -> float | None:
    return round(part / whole, 4) if whole else None
