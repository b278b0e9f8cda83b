"""The figures in English text, each in one spelling: "two dozen hrs" and "24 hours" are both "24 hour"."""

import re
from decimal import Decimal

_ONES = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SMALL = {word: n for n, word in enumerate(f"{_ONES} seventeen eighteen nineteen".split())}
_SMALL |= {word: n * 10 for n, word in enumerate(_TENS.split(), 2)}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "k": 10**3, "million": 10**6, "billion": 10**9}
NUMBER_WORDS = frozenset({*_SMALL, *_SCALES} - {"k"})

_BELOW_100 = rf"(?:(?:{_TENS.replace(' ', '|')})[ -](?:{'|'.join(_ONES.split()[1:10])})|{'|'.join(_SMALL)})\b"
_SCALE = r"(?:dozen|hundred|thousand|million|billion)\b"
SPELT = re.compile(
    rf"\b(?:(?<!\d[.,:/])\d{{1,9}}(?:\.\d{{1,9}})?(?:k\b| {_SCALE})"
    rf"|(?:{_BELOW_100}[ -])?{_SCALE}(?:[ -](?:and )?{_BELOW_100}|[ -]{_SCALE}){{0,6}}|{_BELOW_100})"
)
_MONTHS = "january|february|march|april|may|june|july|august|september|october|november|december"
_PERIODS = "second|minute|hour|day|week|month|quarter|year"
_UNITS = f"{_PERIODS}|percent|character|[kmgt]b"
_SHORT = {"sec": "second", "min": "minute", "hr": "hour", "h": "hour", "wk": "week", "yr": "year"}
_CURRENCIES = {"dollar": "$", "usd": "$", "euro": "€", "eur": "€", "pound": "£", "gbp": "£"}
_EVERY = {"hourly": "hour", "daily": "day", "weekly": "week", "monthly": "month", "quarterly": "quarter"}
_EVERY |= {"yearly": "year", "annually": "year"}

_DIGITS = r"\d+(?:[.,:/-]\d+)*"
_NUMBER = re.compile(
    rf"([$€£])? ?({_DIGITS})(?:st|nd|rd|th)?"
    rf"(?:[ -]?(%|[ap]m\b|(?:m|bn)\b)|(?: of| (?!per )[a-z]+)??[ -]?({_UNITS}|{_MONTHS})s?\b)?"
    rf"(?=(?: [a-z-]+){{0,3}}? per ({_PERIODS})\b|)"
)
# Amounts and dates with no number in them.
_WORDY = re.compile(
    rf"\b(?:{_MONTHS.replace('may|', '')}|(?:mon|tues|wednes|thurs|fri|satur|sun)day|tomorrow|yesterday"
    r"|(?:half|halved|doubled|tripled|dozens|hundreds|thousands|millions|billions|\w+fold(?<!unfold))\b"
    r"|(?:third|quarter|fifth|tenth)(?=s? of\b))"
)


def figures(text: str) -> set[str]:
    """Each number with its currency, unit, month or rate: 5 days is no support for 5 weeks."""
    text = _in_digits(text.lower())
    found = set(_WORDY.findall(text))
    for currency, number, sign, unit, period in _NUMBER.findall(text):
        amount = f"{currency}{number} {sign or unit}".strip()
        found |= {amount, f"{amount} per {period}"} if period else {amount}
    return found


def number_in(figure: str) -> str:
    """Without its currency and unit. Empty for a figure such as "half"."""
    return found[0] if (found := re.search(_DIGITS, figure)) else ""


def _in_digits(text: str) -> str:
    text = re.sub(rf"\b({_MONTHS}) (\d{{1,2}})(?:st|nd|rd|th)?\b", r"\2 \1", text)
    text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", re.sub(r" per ?cent\b", "%", text))
    text = re.sub(r"\bthrice\b", "3 times", re.sub(r"\btwice\b", "2 times", text))
    text = re.sub(
        rf"\b((?:takes?|took|taking|waits?|waited|about|within|for) )an?(?= (?:{_PERIODS})\b)",
        r"\g<1>1",
        text,
    )
    # "One" is mostly a pronoun, so alone it counts only before a unit.
    text = re.sub(rf"\bone\b(?=(?: working)? (?:{_UNITS})|%)", "1", SPELT.sub(_value, text))
    text = re.sub(rf"(?<=\d) ?({'|'.join(_SHORT)})s?\b", lambda short: f" {_SHORT[short[1]]}", text)
    text = re.sub(
        rf"(?<![\d.])([\d.]+) ({'|'.join(_CURRENCIES)})s?\b", lambda sum: _CURRENCIES[sum[2]] + sum[1], text
    )
    text = re.sub(rf"\b(?:{'|'.join(_EVERY)})\b", lambda word: f"per {_EVERY[word[0]]}", text)
    return re.sub(rf"(?: (?:an?|each|every) |/)(?=(?:{_PERIODS})\b)", " per ", text)


def _value(spelt: re.Match[str]) -> str:
    return "one" if spelt[0] == "one" else f"{amount_of(spelt[0]).normalize():f}"


def amount_of(number: str) -> Decimal:
    """Of plain digits, or of what `SPELT` matches."""
    total = group = Decimal(0)
    for word in re.findall(r"[\d.]+|[a-z]+", number.replace(" and ", " ")):
        if word not in _SCALES:
            group += _SMALL[word] if word in _SMALL else Decimal(word)
        elif _SCALES[word] < 1000:
            group = (group or Decimal(1)) * _SCALES[word]
        else:
            total, group = total + (group or 1) * _SCALES[word], Decimal(0)
    return total + group
