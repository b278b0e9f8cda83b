"""Works a figure out from the passages that it names."""

import re
from collections.abc import Callable, Iterable
from datetime import date
from hashlib import blake2b
from statistics import median

from neuradesk.discovery.values import Figure, Passage, Rows
from neuradesk.documents.dates import ORDERS, SERIAL, day_of
from neuradesk.documents.locators import Locator

DATE = re.compile(r"\d{4}-\d\d-\d\d|\d{1,4}[./-]\w{1,9}[./-]\d{2,4}|[A-Za-z]{3,9}\.? (?:\d\d?,? )?\d{4}")
ISO = re.compile(r"\d{4}-\d\d-\d\d")
MONTH = re.compile(r"[A-Za-z]{3,9}\.? \d{4}")
CLOCK = re.compile(r"(\d{1,4}):(\d\d)(?::\d\d)?")
AMOUNT = re.compile(r"(\d{1,9}(?:[.,]\d+)?) ?([a-z]?)[a-z]*", re.IGNORECASE)
UNIT = re.compile(
    r"\b(?:(?P<d>days?)|(?P<h>h|hrs?|hours?)|(?P<m>mins?|minutes?)|(?P<s>secs?|seconds?|timespent))\b"
)
MINUTES = {"d": 24 * 60, "h": 60, "m": 1, "s": 1 / 60}


def digest(text: str) -> str:
    """The same for the same words, whatever their case and spacing."""
    return blake2b(" ".join(text.casefold().split()).encode(errors="ignore"), digest_size=6).hexdigest()


def words_of(column: str) -> str:
    """ "fields.timeSpent_h" as "fields time spent h"."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column))).lower()


def day_in(cell: str, day_first: bool = False) -> date | None:
    """In the other order if this one makes no date. "March 2026" counts from its first day."""
    if len(cell) > 60 or not (DATE.search(cell) or SERIAL.fullmatch(cell)):
        return None
    text = cell[:10] if ISO.match(cell) else f"1 {cell}" if MONTH.fullmatch(cell) else cell.partition(" (")[0]
    orders = ORDERS if day_first else ORDERS[::-1]
    return next(filter(None, (day_of(text, order) for order in orders)), None)


def days_in(cells: list[str]) -> list[date | None]:
    """One date such as 25/03 or 1.3. shows that the whole column has the day first."""
    day_first = any(re.match(r"(?:1[3-9]|[23]\d)[/-]\d\d?[/-]|\d\d?\.\d\d?\.", cell) for cell in cells)
    return [day_in(cell, day_first) for cell in cells]


def minutes_in(cell: str, column: str) -> float | None:
    """A bare number needs its unit in the column's name."""
    if clock := CLOCK.fullmatch(cell):
        return int(clock[1]) * 60 + int(clock[2])
    if len(cell) > 40 or AMOUNT.sub("", cell).strip():
        return None
    named = UNIT.search(words_of(column))
    amounts = [(number, unit.lower() or (named and named.lastgroup)) for number, unit in AMOUNT.findall(cell)]
    if not all(unit in MINUTES for _, unit in amounts):
        return None
    return sum(float(_decimal(number)) * MINUTES[str(unit)] for number, unit in amounts) or None


def _decimal(number: str) -> str:
    return re.sub(r",(?=\d{3}$)", "", number).replace(",", ".")


def _cell(passage: Passage, column: str) -> str:
    return passage.fields.get(column, "") if column else passage.text


def days_waited(passage: Passage, column: str, since: str = "") -> float | None:
    if not since:
        minutes = minutes_in(_cell(passage, column), column)
        return minutes and minutes / MINUTES["d"]
    cells = [_cell(passage, since), _cell(passage, column)]
    # One row cannot show whether the day comes first, so the shorter wait is taken.
    readings = ([day_in(cell, day_first) for cell in cells] for day_first in (False, True))
    waits = [(closed - opened).days for opened, closed in readings if opened and closed and opened <= closed]
    return min(waits, default=None)


def _measured(how: str, rows: Rows, passages: list[Passage]) -> Iterable[float | None]:
    if how == "days_spanned":
        days = days_in([_cell(each, rows.column) for each in passages])
        return (day.toordinal() if day else None for day in days)
    if how == "median_days":
        return (days_waited(each, rows.column, rows.since) for each in passages)
    return (minutes_in(_cell(each, rows.column), rows.column) for each in passages)


def _wordings(rows: Rows, find: Callable[[str, Locator], Passage]) -> list[str]:
    if not rows.quotes:
        return [_cell(find(rows.file, locator), rows.column) for locator in dict.fromkeys(rows.locators)]
    quoted = dict.fromkeys(zip(rows.locators, rows.quotes, strict=False))
    return [quote for locator, quote in quoted if quote in find(rows.file, locator).text]


def recompute(figure: Figure, find: Callable[[str, Locator], Passage]) -> float:
    """`find` gives the passage of a file at a locator. Raises `LookupError` if it cannot be worked out."""
    if figure.how in ("count", "distinct"):
        wordings = [wording for rows in figure.over for wording in _wordings(rows, find)]
        return len(wordings if figure.how == "count" else set(map(digest, wordings)))
    values = [
        value
        for rows in figure.over
        for value in _measured(figure.how, rows, [find(rows.file, each) for each in rows.locators])
        if value is not None
    ]
    if not values:
        raise LookupError("The passages hold nothing to measure.")
    return max(values) - min(values) + 1 if figure.how == "days_spanned" else round(median(values), 1)
