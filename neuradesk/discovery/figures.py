"""Works a figure out from the passages that it names."""

import re
from collections.abc import Callable
from datetime import date
from hashlib import blake2b
from statistics import median

from dateutil import parser

from neuradesk.discovery.values import Figure, Passage
from neuradesk.documents.locators import Locator

DATE = re.compile(r"\d{4}-\d\d-\d\d|\d{1,4}[./-]\w{1,9}[./-]\d{2,4}|[A-Za-z]{3,9}\.? (?:\d\d?,? )?\d{4}")
CLOCK = re.compile(r"(\d{1,4}):(\d\d)(?::\d\d)?")
AMOUNT = re.compile(r"(\d{1,9}(?:[.,]\d+)?) ?([hms]?)[a-z]*", re.IGNORECASE)
UNIT = re.compile(r"(?<![a-z])(?:(?P<h>h|hrs?|hours?)|(?P<m>mins?|minutes?)|(?P<s>secs?|seconds?))(?![a-z])")
MINUTES = {"h": 60, "m": 1, "s": 1 / 60}


def digest(text: str) -> str:
    """The same for the same words, whatever their case and spacing."""
    return blake2b(" ".join(text.casefold().split()).encode(errors="ignore"), digest_size=6).hexdigest()


def words_of(column: str) -> str:
    """ "fields.timeSpent_h" as "fields time spent h"."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column))).lower()


def day_in(cell: str, day_first: bool = False) -> date | None:
    if len(cell) > 60 or not DATE.search(cell):
        return None
    try:
        if re.match(r"\d{4}-\d\d-\d\d", cell):
            return date.fromisoformat(cell[:10])
        return parser.parse(cell, dayfirst=day_first and not cell[:4].isdigit(), ignoretz=True).date()
    except (ValueError, OverflowError):
        return None


def days_in(cells: list[str]) -> list[date | None]:
    """One date such as 25/03 or 1.3. shows that the whole column has the day first."""
    day_first = any(re.match(r"(?:1[3-9]|[23]\d)[/-]\d\d?[/-]|\d\d?\.\d\d?\.", cell) for cell in cells)
    return [day_in(cell, day_first) for cell in cells]


def minutes_in(cell: str, column: str) -> float | None:
    """A bare number needs its unit in the column's name."""
    if clock := CLOCK.fullmatch(cell):
        return int(clock[1]) * 60 + int(clock[2])
    named = UNIT.search(words_of(column))
    amounts = [(number, unit.lower() or (named and named.lastgroup)) for number, unit in AMOUNT.findall(cell)]
    if not amounts or AMOUNT.sub("", cell).strip() or re.search(r"\d ?[dw]", cell):
        return None
    total = [float(number.replace(",", ".")) * MINUTES[unit] for number, unit in amounts if unit]
    return sum(total) if len(total) == len(amounts) else None


def recompute(figure: Figure, find: Callable[[str, Locator], Passage]) -> float:
    """`find` gives the passage of a file at a locator. Raises `LookupError` if it cannot be worked out."""
    cells = [
        (passage.fields.get(rows.column, "") if rows.column and passage.fields else passage.text, rows.column)
        for rows in figure.over
        for passage in (find(rows.file, locator) for locator in dict.fromkeys(rows.locators))
    ]
    if figure.how == "count":
        return len(cells)
    if figure.how == "distinct":
        return len({digest(cell) for cell, _ in cells})
    if figure.how == "days_spanned" and (days := list(filter(None, days_in([cell for cell, _ in cells])))):
        return (max(days) - min(days)).days + 1
    if figure.how == "median_minutes" and (
        spent := list(filter(None, (minutes_in(*cell) for cell in cells)))
    ):
        return round(median(spent), 1)
    raise LookupError("The passages hold nothing to measure.")
