"""What a request asks for, without what people and ticket systems wrap around it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from agents.intake import letters
from neuradesk.core.sentences import SENTENCE_END
from neuradesk.discovery.mining.cues import subject_terms

READ = 2000  # characters
GIST_WORDS = 45
QUOTE_CHARACTERS = 200
FORM = 5  # requests that open alike

# An anonymiser's placeholders, addresses, tags, and what holds a number: none says what the work is.
PARTICULAR = re.compile(
    r"\[[A-Z][A-Z_ \d]{1,30}\]|<[^<>\n]{1,200}>|\{\{?\w{1,30}\}\}?|https?://\S+|(?<!\S)\S{1,64}@\S+"
    r"|(?<![\w#-])#?(?:[A-Za-z]{1,8}-)?\d[\w./:%-]*|\b[A-Za-z]{2,8}\d+\w*|[¼½¾¹²³]"
)
DASH = re.compile(r"(?:^|\s)[-\u2013\u2014|](?=\s|$)")
NOTICE = re.compile(
    r"(?:\w+ ){0,5}(?:ticket|case|request|incident) (?:\w+ ){0,2}"
    r"(?:received|forwarded|assigned|created|opened|updated)(?: \w+){0,3}"
    r"|(?:\w+ ){0,2}(?:received on|reminder (?:of|for)) (?:\w+ ){0,2}ticket|(?:initiated|raised"
    r"|reported|submitted) by(?: \w+){0,2}",
    re.IGNORECASE,
)
PLEASANTRY = re.compile(
    r"(?:i )?hope |sorry |(?:many )?thank|(?:best|kind) regards|my name is|(?:i )?look(?:ing)? forward"
    r"|(?:please )?let me know if you|(?:dear|hi|hello)\b[\w ./]{0,25}[,.!]?$",
    re.IGNORECASE,
)
GREETING = re.compile(r"^(?:dear|hi|hello|hey)\b[\w ./]{0,25}[,!]\s*", re.IGNORECASE)
PAUSE = re.compile(rf"{SENTENCE_END.pattern}| - | {{3,}}")
ESCAPED = re.compile(r'["\\\n\r\t]')  # A file would hold these differently.


def plain(text: str) -> str:
    text = re.sub(r"\([^()]{0,4}\)", " ", " ".join(PARTICULAR.sub(" ", text).split()))
    return " ".join(text.split()).strip(" -.,:;")


def _parts(text: str) -> list[str]:
    """Of "New ticket received - Printer jam - Dana", the last two."""
    parts = [part for part in map(plain, DASH.split(PARTICULAR.sub(" ", text))) if re.search(r"\w\w", part)]
    while parts and NOTICE.fullmatch(parts[0]):
        del parts[0]
    if parts and NOTICE.fullmatch(parts[0].partition(":")[0]):
        parts[0] = parts[0].partition(":")[2].strip()
    return parts


def _sentences(text: str) -> list[str]:
    found = (GREETING.sub("", each.strip()) for each in SENTENCE_END.split(letters.body(text[:READ])))
    said = {each.rstrip(".!").casefold(): each for each in found if each and not PLEASANTRY.match(each)}
    # A subject has no stop of its own, and the body often repeats it.
    return [each if each[-1] in ".?!:" else f"{each}." for each in said.values()]


def _adds_nothing(parts: list[str]) -> bool:
    """Whether the first part is followed only by names, or by a form that repeats it."""
    rest = " ".join(parts[1:])
    return parts[0] in rest or not re.search(r"\b[a-z]{3,}", rest)


def _explained(forms: set[str], openings: list[list[str]]) -> dict[str, str]:
    """A form's name may be jargon, so it takes along the words that its body mostly starts with."""
    starts: dict[str, Counter[str]] = {form: Counter() for form in forms}
    for head, *rest in openings:
        if head in forms:
            words = " ".join(rest).partition(head)[2].lstrip(". ").split()[:8]
            # Only as far as a small word, since the names that follow have capitals.
            starts[head].update(" ".join(words[:n]) for n, word in enumerate(words, 1) if word.islower())
    explained = {}
    for form, counts in starts.items():
        usual = [start for start, n in counts.items() if n >= max(3, 0.7 * max(counts.values()))]
        start = max(usual, key=len, default="")
        adds = set(subject_terms(start)) - set(subject_terms(form))
        explained[form] = f"{form}: {start}" if len(adds) > 1 else form
    return explained


def gists(texts: Sequence[str]) -> list[str]:
    """Learns the file's own forms and footers from how often they come. Empty where nothing is asked."""
    written = {text: _sentences(text) for text in dict.fromkeys(texts)}
    # A footer follows many different openings, and the body of a form only one.
    pairs = {(plain(each[0])[:20], later) for each in written.values() for later in each[1:]}
    footers = {
        line for line, count in Counter(later for _, later in pairs).items() if count >= _many(written)
    }
    parts = {
        text: _parts(" ".join(each[:1] + [line for line in each[1:] if line not in footers]))
        for text, each in written.items()
    }
    openings = [parts[text] for text in texts if parts[text]]
    heads = Counter(each[0] for each in openings)
    bare = Counter(each[0] for each in openings if _adds_nothing(each))
    named = {head for head, n in bare.items() if n >= max(FORM, heads[head] / 2) and subject_terms(head)}
    forms = _explained(named, openings)

    def gist(each: list[str]) -> str:
        if each and each[0] in forms:
            each = [forms[each[0]]]
        elif each[1:] and heads[each[0]] >= max(FORM, len(texts) / 3):
            each = each[1:]
        return " ".join(" - ".join(each).split()[:GIST_WORDS])

    return [gist(parts[text]) for text in texts]


def _many(texts: dict[str, list[str]]) -> float:
    return max(FORM, len(texts) / 5)


def is_slight(quote: str) -> bool:
    """Too little to stand as a citation, unless it is a whole line that the claim repeats."""
    return len(re.findall(r"[^\W_]+", quote)) < 3 or len(quote) < 10


def quote_for(text: str, gist: str) -> str:
    """The run of `text` that says most of its gist, and that no file format would have escaped."""
    wanted = set(subject_terms(gist))
    opening = text if len(text) <= READ else text[:READ].rsplit(" ", 1)[0]
    runs = [_from_sentence(run.strip(), wanted) for run in ESCAPED.split(opening)]
    return max(runs, key=lambda run: (len(wanted.intersection(subject_terms(run))), bool(run)))


def _from_sentence(run: str, wanted: set[str]) -> str:
    """From the first piece that bears on the gist to the last, within the length of a quote."""
    cuts = [0, *(found.end() for found in PAUSE.finditer(run)), len(run)]
    telling = [
        (start, end)
        for start, end in pairwise(cuts)
        if wanted.intersection(subject_terms(plain(run[start:end]))) and not PLEASANTRY.match(run[start:end])
    ] or [(0, len(run))]
    start = telling[0][0]
    end = max((end for _, end in telling if end - start <= QUOTE_CHARACTERS), default=len(run))
    if len(run[start:end].split()) < 4:  # Too little to be a citation.
        start, end = 0, len(run)
    quote = run[start:end] if len(run[start:end].split()) < 7 else GREETING.sub("", run[start:end])
    return (quote if len(quote) <= QUOTE_CHARACTERS else quote[:QUOTE_CHARACTERS].rsplit(" ", 1)[0]).strip(
        " -"
    )
