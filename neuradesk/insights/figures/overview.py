"""The overview's figures."""

from datetime import UTC, date, datetime
from itertools import pairwise
from math import ceil

import numpy as np

from neuradesk.connectors.operations import CATALOGUE
from neuradesk.core.models import Member
from neuradesk.insights.figures.counting import Counter, labels
from neuradesk.insights.figures.definitions import AGES, TOOL_COLUMNS
from neuradesk.insights.figures.facts import CATEGORIES, CHANNELS, OUTCOMES, minute
from neuradesk.insights.figures.values import Attainment, Figure, Ratings, Stretch, Summary, Timing, Tool
from neuradesk.insights.periods import ALL, DAY, Period, midnight
from neuradesk.sla.models import Target
from tickets.models import Rating

MOST_BARS = 62


def summary(viewer: Member, period: Period) -> Summary:
    counter = Counter(viewer, period)
    figure = counter.figure
    return Summary(
        period=period,
        received=figure("received"),
        sample=figure("sample"),
        handled=figure("handled"),
        resolved=figure("resolved"),
        automatic=figure("automatic"),
        simulated=figure("automatic,simulated"),
        outcomes={outcome: figure(outcome) for outcome in OUTCOMES},
        timeline=_timeline(counter),
        categories=_ranked([figure(f"category:{category}") for category in CATEGORIES]),
        channels=_ranked([figure(f"channel:{channel}") for channel in CHANNELS]),
        first_reply=timing(counter, "replied", "first_reply"),
        resolution=timing(counter, "resolved", "resolution"),
        staff_first_reply=timing(counter, "people,replied", "first_reply"),
        staff_resolution=timing(counter, "people,resolved", "resolution"),
        backlog=figure("backlog"),
        backlog_ages=[figure(f"age:{age}") for age in AGES],
        sla={target.value: _attainment(counter, target) for target in Target},
        ratings=_ratings(counter),
        tools=_tools(counter),
        articles=figure("article"),
    )


def _ranked(figures: list[Figure]) -> list[Figure]:
    return sorted((figure for figure in figures if figure.count), key=lambda figure: -figure.count)


def timing(counter: Counter, key: str, fact: str) -> Timing:
    """By nearest rank, so each is the time of a real ticket."""
    seconds = np.sort(counter.rows(key)[fact])
    median, p90 = (int(seconds[ceil(len(seconds) * n / 10) - 1]) if len(seconds) else None for n in (5, 9))
    return Timing(counter.figure(key), median, p90)


def _attainment(counter: Counter, target: Target) -> Attainment:
    decided, met, missed = (
        counter.figure(f"{verdict}:{target.value}") for verdict in ("sla", "met", "missed")
    )
    return Attainment(
        str(target.label), decided, met, missed, met.count / decided.count if decided.count else None
    )


def _ratings(counter: Counter) -> Ratings:
    rated = counter.figure("rated")
    scores = {score: counter.figure(f"rating:{score}") for score in reversed(Rating.Score.values)}
    total = sum(score * figure.count for score, figure in scores.items())
    return Ratings(rated, list(scores.values()), total / rated.count if rated.count else None)


def _tools(counter: Counter) -> list[Tool]:
    rows = counter.rows("proposed")
    tools = [
        Tool(name, operation.title, *(counter.figure(f"{column}:{name}", rows) for column in TOOL_COLUMNS))
        for name, operation in CATALOGUE.items()
        if counter.figure(f"proposed:{name}", rows).count
    ]
    return sorted(tools, key=lambda tool: -tool.proposed.count)


def _timeline(counter: Counter) -> list[Stretch]:
    first, last, created = counter.period.first, counter.period.last, counter.received["created"]
    if counter.period.preset == ALL:
        oldest = int(created.min()) if len(created) else minute(midnight(last))
        first = datetime.fromtimestamp(oldest * 60, UTC).astimezone(counter.period.start.tzinfo).date()
    starts = [*_starts(first, last), last + DAY]
    periods = [Period(start, after - DAY) for start, after in pairwise(starts)]
    edges = [minute(midnight(day)) for day in starts]

    def bars(key: str) -> list[Figure]:
        counts, (label,) = (
            np.histogram(counter.rows(key)["created"], np.array(edges, np.int32))[0],
            labels(key),
        )
        return [
            Figure(key, label, int(count), f"{counter.address}?figure={key}&{period.query}")
            for period, count in zip(periods, counts, strict=True)
        ]

    return list(map(Stretch, periods, bars("received"), bars("automatic")))


def _starts(first: date, last: date) -> list[date]:
    """Of days, weeks, months or years: the shortest of which there are not too many."""
    days = (last - first).days + 1
    if days <= MOST_BARS:
        return [first + DAY * n for n in range(days)]
    if days <= 26 * 7:
        later = [first + DAY * n for n in range(7 - first.weekday(), days, 7)]
    else:
        months = range(1, 13) if days <= MOST_BARS * 30 else [1]
        later = [date(year, month, 1) for year in range(first.year, last.year + 1) for month in months]
    return [first, *(day for day in later if first < day <= last)]
