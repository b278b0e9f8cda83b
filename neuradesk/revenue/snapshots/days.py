"""A date as CRMs and spreadsheets spell it."""

import re
from collections.abc import Iterable
from datetime import date
from functools import cache, lru_cache

from babel.dates import get_month_names

from neuradesk.documents.dates import ORDERS, day_of

YEARS = range(1980, 2101)
TIME = re.compile(
    r"(?:,? +(?:at )?|(?<=\d)T)(?:[01]?\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:[.,]\d+)?)?"
    r"(?:\s?[AaPp]\.?[Mm]\.?)? ?(?:[A-Z]{1,4})? ?(?:[+-]\d\d(?::?\d\d)?)?$"
)
SERIAL_TIME = re.compile(r"(?<=^\d{5})[.,]\d+$")
# The general parser would make a date of "123456", or of "1 2 3".
SHAPE = re.compile(r"\d{5}|(?:19|20)\d{6}|\d{1,4}([./ -]) ?\d\d?\1 ?\d{1,4}\.?|.*[^\W\d_]{3}.*")
DOTTED = re.compile(r"\d\d?\. ?\d\d?\.")
SHORT_YEAR = re.compile(r"(\d\d?)[./-]\d\d?[./-](\d\d?)")
LANGUAGES = ("de", "es", "fr", "it", "nl", "pt")


@cache
def _english_months() -> dict[str, str]:
    english = get_month_names("abbreviated", locale="en")
    return {"de": "", "mrz": "Mar"} | {
        name.lower().rstrip("."): english[number]
        for language in LANGUAGES
        for names in (
            get_month_names("wide", locale=language),
            get_month_names("abbreviated", locale=language),
        )
        for number, name in names.items()
    }


def without_time(cell: str) -> str:
    """A column has few days, however many times it has, and each is parsed once."""
    return SERIAL_TIME.sub("", TIME.sub("", cell)) if 6 < len(cell) < 60 and cell[4::3] != "--" else cell


def has_year_first(cells: Iterable[str]) -> bool:
    """In 27/03/05 and 27/04/19 the first number is the steady one, as a year is."""
    ends = [(int(found[1]), int(found[2])) for found in map(SHORT_YEAR.fullmatch, cells) if found]
    firsts, lasts = [first for first, _ in ends], [last for _, last in ends]
    return bool(ends) and min(firsts) >= 20 and max(lasts) - min(lasts) > max(firsts) - min(firsts)


@lru_cache(maxsize=8192)
def both_ways(cell: str) -> tuple[date | None, date | None]:
    """Day first, and month first."""
    if len(cell) > 40 or not SHAPE.fullmatch(cell := " ".join(cell.split())):
        return None, None
    english = re.sub(r"[^\W\d_]+", lambda word: _english_months().get(word[0].lower(), word[0]), cell)
    first, second = (
        day if (day := day_of(english, order)) and day.year in YEARS else None for order in ORDERS
    )
    return first, second
