"""Frequencies and durations, as people state them."""

import re
from collections.abc import Iterator

from neuradesk.discovery.mining.cues import COMPLAINS, MANUAL, WAITS, any_of
from neuradesk.discovery.values import Quantity
from neuradesk.llm.quantities import NUMBER_WORDS, SPELT, amount_of

LOOSELY = {"once": "1", "twice": "2", "couple": "2"}
NUMBERS = NUMBER_WORDS | set(LOOSELY)
A_MONTH = {"day": 21, "week": 52 / 12, "fortnight": 26 / 12, "month": 1, "quarter": 1 / 3, "year": 1 / 12}
ADVERBS = {"daily": "day", "weekly": "week", "monthly": "month", "quarterly": "quarter", "annually": "year"}
MINUTES = {"min": 1, "minute": 1, "hr": 60, "hour": 60}
DAYS = {"day": 1, "week": 7, "month": 30}
WORKING_DAY = 8 * 60

_LOOSE = rf"(?:{'|'.join(LOOSELY)})(?:(?: of)? {SPELT.pattern})?"
_ONE = rf"(?:(?:a )?(?:{SPELT.pattern}|{_LOOSE})(?: of)?|\d{{1,3}}(?:,\d{{3}})+|\d{{1,6}}(?:\.\d+)?)"
_NUMBER = rf"(?<![\w$€£.,:/#-])(?P<low>{_ONE})(?:(?: ?[-\u2013] ?| to | or ){_ONE})?"
_UNIT = r"(?:min(?:ute)?|hr|hour|day|week|month)s?\b"
_PERIOD = "|".join(A_MONTH)
_EVERY = (
    rf"(?:(?:an?|per|each|every|every single) |/ ?)(?:working |business )?(?P<period>{_PERIOD})\b"
    r"|(?:each|every) (?P<named>morning|evening|night|(?:mon|tues|wednes|thurs|fri)day)\b"
    rf"|(?P<adverb>{'|'.join(ADVERBS)})\b"
)
COUNT = re.compile(
    rf"{_NUMBER} ?(?:(?!{_UNIT}|percent|dollars|euros|[ap]m\b)[a-z-]+ ){{0,5}}?(?:{_EVERY})", re.I
)
EVERY = re.compile(rf"\b(?:{_EVERY})", re.IGNORECASE)
DURATION = re.compile(
    rf"(?:{_NUMBER}|\b(?P<half>half an?)|\b(?<!once )(?<!twice )(?<!times )an?)[ -]?"
    rf"(?:(?:full|whole|business|working|calendar) )?(?P<unit>{_UNIT})(?P<more> and a half)?(?! (?:ago|old))",
    re.IGNORECASE,
)
TAKES = any_of(
    r"takes?|taking|took|spends?|spending|spent|costs? (?:us|me)|los(?:e|es|ing)|wast\w+|eats?|burns?|each"
)
PROMISES = any_of(
    r"within|turnaround|lead time|sla|no (?:more|later) than"
    r"|(?:done|ready|completed?) in(?= \S+ \S* ?(?:day|hour|week))"
)
SPENDS = any_of(r"spend\w*|spent|los(?:e|es|ing)|wast\w+|takes? (?:me|us|her|him)")
APIECE = re.compile(
    r" (?:each|apiece|per|a time|every time)\b(?! (?:day|week|month|year))|.*\beach one", re.I
)


def _number(words: str) -> float:
    """Of a range the lower end is taken, so that no return is overstated."""
    said = words.lower().replace(",", "").split()
    return float(amount_of(" ".join(LOOSELY.get(word, word) for word in said if word not in ("a", "of"))))


def _a_month(found: re.Match[str]) -> float:
    if named := found["named"]:
        return A_MONTH["week" if named.lower().endswith("day") else "day"]
    return A_MONTH[found["period"].lower() if found["period"] else ADVERBS[found["adverb"].lower()]]


def _blanked(sentence: str, found: re.Match[str] | None) -> str:
    return sentence[: found.start()] + "_" * len(found[0]) + sentence[found.end() :] if found else sentence


def stated_in(sentence: str) -> Iterator[Quantity]:
    count = next((each for each in COUNT.finditer(sentence) if not DURATION.search(each[0][:-7])), None)
    if count and count["adverb"] and re.match(r" (?!and|but|so|from|to|in|by)\w", sentence[count.end() :]):
        count = None  # "120 monthly payments"
    if count:
        yield Quantity(measure="frequency", value=_number(count["low"]) * _a_month(count), words=count[0])
    rest = _blanked(sentence, count)
    duration = DURATION.search(rest)
    every = None if count else EVERY.search(_blanked(rest, duration))
    is_work = TAKES.search(_blanked(sentence, every)) or MANUAL.search(sentence) or COMPLAINS.search(sentence)
    if every and is_work and (duration or not every["adverb"] or every.end() >= len(sentence) - 1):
        yield Quantity(measure="frequency", value=_a_month(every), words=every[0], batch=True)
    if not duration:
        return
    unit, words = duration["unit"].lower().removesuffix("s"), duration[0]
    amount = _number(duration["low"]) if duration["low"] else 0.5 if duration["half"] else 1
    amount += 0.5 * bool(duration["more"])
    batch = bool(every) and not APIECE.match(sentence, duration.end())
    waits = WAITS.search(sentence) or PROMISES.search(sentence)
    if unit in MINUTES and not (waits and not SPENDS.search(sentence)) and amount * MINUTES[unit] != 24 * 60:
        if count or is_work:
            yield Quantity(measure="minutes", value=amount * MINUTES[unit], words=words, batch=batch)
    elif unit == "day" and (SPENDS.search(sentence) or (every and TAKES.search(sentence))) and not waits:
        yield Quantity(measure="minutes", value=amount * WORKING_DAY, words=words, batch=batch)
    elif waits or TAKES.search(sentence):
        days = amount * DAYS[unit] if unit in DAYS else amount * MINUTES[unit] / (24 * 60)
        yield Quantity(measure="wait", value=days, words=words)
