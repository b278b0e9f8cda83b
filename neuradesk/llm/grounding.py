"""Checks generated text against its sources: each number, date, name, link and command must occur there.

It cannot tell that a claim has been turned round, and it refuses some fair rewordings. Refusing is cheap.
"""

import html
import re
import unicodedata
from collections.abc import Container, Iterable, Iterator, Sequence

from neuradesk.llm import quantities
from neuradesk.llm.quantities import NUMBER_WORDS, number_in

_MARKER = re.compile(r" ?\[(\d{1,9}(?:, ?\d{1,9})*)\](?![(:\[])")
_STEP_NUMBER = re.compile(r"^[ \t]*\d{1,2}[.)] ", re.MULTILINE)
_LINK = re.compile(
    r"\b(?:[a-z]+://|mailto:|tel:)[^\s<>()\"`]+"
    r"|(?<![\w.@+-])[\w@+-]+(?:\.[\w@+-]+)*\.[^\W\d_][\w-]+(?:[/:?#][^\s<>()\"`]*)?"
    r"|\\\w[\w$-]*(?:\\[\w$-]+)*",
    re.IGNORECASE,
)
# Markup that can lead somewhere, and code that someone may run. These must be copied exactly.
_VERBATIM = re.compile(
    r"\][(:]\s*<?([^\s)>]+)|(<(?![a-z]+://)[a-z/!?][^>]*>?)|(?:```|~~~)\w*(.*?)(?:```|~~~|\Z)|`([^`]+)`",
    re.IGNORECASE | re.DOTALL,
)
_WORD = re.compile(r"[^\W_]+")
_COMPOUND = re.compile(r"[^\W_]+(?:-[A-Z][^\W_]*)*")  # "Acme-Guest" is one name.
_STRAIGHT = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")
UNSPACED = r"\u0e00-\u0eff\u3040-\u9fff"  # Thai, Lao, Japanese and Chinese: a quote may end anywhere.
_LETTER = rf"[^\W_{UNSPACED}]"
_WITHIN = re.compile(rf"(?<={_LETTER})(?={_LETTER})|(?<=\d[.,])(?=\d)|(?<=\d)(?=[.,]\d)")

_PLAIN_OPENERS = frozenset(
    _WORD.findall(
        "a an the i you your it its they their this that these there if when once after before then next "
        "first finally also otherwise to for in on at by with from and but or so yes no not do please"
    )
)


def cited(text: str, numbers: Iterable[int], count: int) -> list[int] | None:
    """The sources, numbered from 1, that are listed or marked in the text. None unless each resolves."""
    marked = (int(number) for marker in _MARKER.findall(text) for number in marker.split(","))
    found = list(dict.fromkeys([*numbers, *marked]))
    return found if found and all(1 <= number <= count for number in found) else None


def without_markers(text: str) -> str:
    return _MARKER.sub("", text).strip()


def unsupported(text: str, sources: Sequence[str], ordinary: Container[str] = ()) -> list[str]:
    """What the sources do not hold. A capital opening a sentence marks a name unless it is `ordinary`."""
    source = "\n".join(sources)
    exact = " ".join(source.split())
    copied = (" ".join("".join(parts).split()) for parts in _VERBATIM.findall(text))
    missing = [
        part for part in copied if not re.search(rf"(?<![\w/.-]){re.escape(part)}(?!\.?[\w/-])", exact)
    ]

    text, source = as_read(text), as_read(source)
    links = _links(source)
    links |= {link.partition("/")[0] for link in links}
    missing += sorted(_links(text) - links)

    text, source = _LINK.sub("link", text), _LINK.sub("link", source) + " " + " ".join(links)
    stated = quantities.figures(source)
    # A table states its rates in its header, far from the numbers, so an answer's rates are not compared.
    amounts = {figure for figure in quantities.figures(text) if " per " not in figure}
    missing += sorted(amounts - stated - set(map(number_in, stated)))
    known = {_stem(word) for word in _WORD.findall(source) + _COMPOUND.findall(source)}
    return missing + [name for name in _names(text, ordinary) if _stem(name) not in known]


def figures(text: str) -> set[str]:
    return quantities.figures(" ".join(as_read(text).split()))


def find_quote(quote: str, text: str) -> tuple[int, int] | None:
    """Where these very words are, in one piece. Only spacing and the shape of a quotation mark may differ.

    It cannot start or end within a word or a number: "5 hours" is not in "1.5 hours".
    """
    words = unicodedata.normalize("NFC", quote).translate(_STRAIGHT).split()
    if not words:
        return None
    if (at := _whole(quote.strip(), text)) >= 0:
        return at, at + len(quote.strip())
    wanted, pieces = " ".join(words), list(re.finditer(r"\S+", text.translate(_STRAIGHT)))
    if (at := _whole(wanted, " ".join(piece[0] for piece in pieces))) < 0:
        return None
    places = [place for piece in pieces for place in range(piece.start(), piece.end() + 1)]
    return places[at], places[at + len(wanted) - 1] + 1


def _whole(part: str, text: str) -> int:
    at = text.find(part)
    while at >= 0 and (_WITHIN.match(text, at) or _WITHIN.match(text, at + len(part))):
        at = text.find(part, at + 1)
    return at


def as_read(text: str) -> str:
    """Markdown can hide a link or a number behind entities, escapes, emphasis and invisible characters."""
    text = unicodedata.normalize("NFKC", html.unescape(text))
    text = "".join(character for character in text if unicodedata.category(character) != "Cf")
    return _STEP_NUMBER.sub("- ", re.sub(r"[*`~]|\\(?=\W)|(?<!\w)_+|_+(?!\w)", "", text))


def _links(text: str) -> set[str]:
    found = {re.sub(r"^https?://", "", link.rstrip(".,;:!?/]'")) for link in _LINK.findall(text)}
    return {link for link in found if link}


def _names(text: str, ordinary: Container[str]) -> Iterator[str]:
    for sentence in re.split(r"[.!?:]\s+|\n", text):
        for place, word in enumerate(_COMPOUND.findall(sentence)):
            lower = word.lower()
            plain = (
                lower in _PLAIN_OPENERS
                or lower in NUMBER_WORDS
                or lower in ordinary
                or _stem(word) in ordinary
            )
            if word != lower and word != "I" and not (place == 0 and plain):
                yield word


def _stem(word: str) -> str:
    return word.casefold().replace("-", "").removesuffix("s")
