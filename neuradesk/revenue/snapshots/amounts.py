"""An amount as CRMs and spreadsheets spell it, and its currency."""

import re
from decimal import Decimal
from functools import lru_cache

from babel.numbers import is_currency

MARKS = ("point", "comma")
LARGEST = 10**13
MONEY = r"(?:[A-Za-z]{3} ?[$€£]?|[A-Z]{0,2}\$|[€£¥₹₩₪₺₽]|kr\.?|zł|Kč|Fr\.)"
AMOUNT = re.compile(
    rf"(?P<a>[-+(]?) ?(?P<before>{MONEY})? ?(?P<b>[-(]?) ?(?P<number>[\d.,](?:[\d.,' ]*\d)?(?:[eE]\+?\d\d?)?)"
    rf"(?:[.,]-)?(?P<c>[-)]?) ?(?P<after>{MONEY})?(?P<d>\)?)"
)
PLAIN = re.compile(r"[0-9]{1,13}(?:\.[0-9]{1,2})?")
TIDY = str.maketrans("\xa0\u202f\u2009\u2019\u2212\u2013", "   '--") | {
    0xFF00 + at: 0x20 + at for at in range(95)
}  # full width
# Whole digits, or groups of three with one kind of mark between them, or India's groups of two.
NUMBERS = [
    re.compile(
        rf"(?P<whole>\d*|[1-9]\d{{0,2}}(?P<mark>[{group}' ])(?:\d\d(?P=mark))*\d{{3}}(?:(?P=mark)\d{{3}})*)"
        rf"(?:[{decimal}](?P<part>\d+))?(?P<power>[eE]\+?\d+)?"
    )
    for decimal, group in (".,", ",.")
]
SIGNS = {
    **{"€": "EUR", "£": "GBP", "₹": "INR", "₩": "KRW", "₪": "ILS", "₺": "TRY", "₽": "RUB", "zł": "PLN"},
    **{"Kč": "CZK", "Fr.": "CHF", "kr.": "kr", "US$": "USD", "R$": "BRL", "A$": "AUD", "AU$": "AUD"},
    **{"C$": "CAD", "CA$": "CAD", "NZ$": "NZD", "HK$": "HKD", "S$": "SGD", "MX$": "MXN"},
}
SHARED_SIGNS = {
    "$": ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "MXN", "ARS", "CLP", "COP", "TWD"),
    "¥": ("JPY", "CNY"),
    "kr": ("SEK", "NOK", "DKK", "ISK"),
}


@lru_cache(maxsize=1024)
def currency_of(written: str) -> str | None:
    """Its code, or a sign that several share. None for what is no currency, such as "Mio"."""
    if (name := SIGNS.get(written, written)) in SHARED_SIGNS or not name:
        return name
    return code if is_currency(code := name.rstrip(" $€£").upper()) else None


def same_currency(one: str, other: str) -> bool:
    """As far as can be told. An amount without a currency may be in any."""
    shared = other in SHARED_SIGNS.get(one, ()) or one in SHARED_SIGNS.get(other, ())
    return one == other or shared or not one or not other


def split(cell: str) -> tuple[str, str]:
    """The signed number and the currency. What is not an amount is left as it is."""
    if not cell or len(cell) > 50 or PLAIN.fullmatch(cell):
        return cell, ""
    if found := AMOUNT.fullmatch(cell.translate(TIDY)):
        signs = "".join(found.group("a", "b", "c", "d"))
        before, after = currency_of(found["before"] or ""), currency_of(found["after"] or "")
        if before is None or after is None or not same_currency(before, after):
            return cell, ""
        if signs in ("", "+", "-", "()"):
            return ("-" if signs in ("-", "()") else "") + found["number"], max(before, after, key=len)
    return cell, ""


def _value(number: str, way: int) -> Decimal | None:
    found = NUMBERS[way].fullmatch(number.removeprefix("-")) if len(number) <= 50 else None
    if not found or not (found["whole"] or found["part"]) or len(found["power"] or "") > 4:
        return None
    whole = found["whole"].replace(found["mark"] or " ", "")
    value = Decimal(whole + (f".{found['part']}" if found["part"] else "") + (found["power"] or ""))
    if value >= LARGEST:
        return None
    value = Decimal(f"{value:f}") if found["power"] else value
    return -value if number[0] == "-" else value


def both_ways(number: str) -> tuple[Decimal | None, Decimal | None]:
    """With a decimal point, and with a decimal comma."""
    if PLAIN.fullmatch(number):
        value = Decimal(number)
        return value, None if "." in number else value
    return _value(number, 0), _value(number, 1)
