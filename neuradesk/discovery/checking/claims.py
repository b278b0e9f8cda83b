"""Whether one claim stands: its citations resolve, its quotes are there, and its figures have a source."""

import math
import re
from collections.abc import Iterable, Iterator
from typing import TypeVar

from neuradesk.discovery.checking.amounts import says
from neuradesk.discovery.checking.library import Library, Span
from neuradesk.discovery.figures import recompute
from neuradesk.discovery.values import Cause, Claim, Dropped, Figure, Pain, Source, Workflow
from neuradesk.llm import grounding

FEWEST_WORDS, FEWEST_CHARACTERS = 3, 10
AROUND = 60  # Characters on each side of a quote that may change what its numbers mean.
WORD = re.compile(rf"[{grounding.UNSPACED}]|[^\W_]+")
QUOTATION = re.compile(
    r'"([^"]+)"|«([^«»]+)»|'
    r"\u201c([^\u201c\u201d]+)\u201d|(?<!\w)[\'\u2018]([^\'\u2019]+ [^\'\u2019]+)[\'\u2019](?!\w)"
)
LINE = re.compile(r"^(?:- |\d+\. )?(.+)", re.MULTILINE)
UNITS = {"days_spanned": "day", "median_minutes": "minute", "median_days": "day"}

C = TypeVar("C", bound=Claim)


class Fault(Exception):
    def __init__(self, cause: Cause, source: Source | None = None) -> None:
        super().__init__(cause)
        self.cause, self.source = cause, source


def check(claims: Iterable[C], library: Library) -> tuple[list[C], list[Dropped]]:
    kept, dropped = [], []
    for claim in claims:
        try:
            verify(claim, library)
            kept.append(claim)
        except Fault as fault:
            dropped.append(listing(type(claim).__name__.lower(), claim, fault, library))
    return kept, dropped


def listing(what: str, claim: Claim, fault: Fault, library: Library) -> Dropped:
    """Nothing that the claim says is repeated: only a file and a place that exist."""
    source = fault.source or next(iter(claim.sources), None)
    if source is None or source.file not in library.files:
        return Dropped(what=what, cause=fault.cause)
    where = str(source.locator) if source.locator in library.files[source.file] else ""
    return Dropped(what=what, cause=fault.cause, file=source.file, where=where)


def verify(claim: Claim, library: Library) -> None:
    """Raises `Fault`."""
    steps = claim.steps if isinstance(claim, Workflow) else []
    if not (claim.sources or claim.figures or steps):
        raise Fault("no_source")
    for step in steps:
        verify(step, library)
    sources = sources_of(claim)
    # The bar keeps a number from taking the next field's unit.
    own = [part for part in wording_of(claim) if not _is_excerpt(part, sources)]
    wording = " | ".join(part for part in own if not _is_name(part, claim, library))
    said = " ".join([*wording_of(claim), *(step.text for step in steps)])
    spans = [_span(source, said, library) for source in sources]
    worked = {form for figure in claim.figures for form in _worked_out(figure, library)}
    for file in {each.file for each in sources} | {r.file for f in claim.figures for r in f.over}:
        wording = wording.replace(file, "a file")  # "tickets-2025.csv" states no figure.
    if (wanted := grounding.figures(wording) - worked) and wanted - set().union(*map(_stated, spans)):
        raise Fault("figure")
    for quotation in QUOTATION.findall(wording):
        words = _plain("".join(quotation))
        if not any(words in _plain(f"{s.heading} {s.before}{s.quote}{s.after}") for s in spans):
            raise Fault("quotation")
    quantities = claim.quantities if isinstance(claim, Pain) else []
    if not all(says(each.words, each.measure, each.value, spans) for each in quantities):
        raise Fault("figure")


def sources_of(claim: Claim) -> list[Source]:
    steps = claim.steps if isinstance(claim, Workflow) else []
    return [*claim.sources, *(source for step in steps for source in step.sources)]


def wording_of(claim: Claim) -> list[str]:
    """Every field that a reader sees."""
    parts = [getattr(claim, name, "") for name in ("title", "text", "owner", "company")]
    for name in ("actors", "systems", "steps"):
        parts += [each for each in getattr(claim, name, []) if isinstance(each, str)]
    return list(filter(None, parts))


def _is_excerpt(words: str, sources: list[Source]) -> bool:
    """A long request, cut to make a title, may end between a number and its unit."""
    return words.endswith("…") and any(grounding.find_quote(words[:-1], each.quote) for each in sources)


def _is_name(words: str, claim: Claim, library: Library) -> bool:
    """Work may be named by a file's own heading, as in "Windows 11 setup", which no quote repeats."""
    is_title = words == getattr(claim, "title", None) and bool(grounding.figures(words))
    return is_title and library.has_heading(words.removesuffix("…"))


def _plain(text: str) -> str:
    return " ".join(WORD.findall(text.casefold()))


def _span(source: Source, wording: str, library: Library) -> Span:
    if source.file not in library.files:
        raise Fault("no_file", source)
    if source.locator not in library.files[source.file]:
        raise Fault("no_place", source)
    if not WORD.search(source.quote):
        raise Fault("short_quote", source)
    try:
        span = library.span(source)
    except LookupError:
        raise Fault("not_there", source) from None
    if len(WORD.findall(span.quote)) < FEWEST_WORDS or len(span.quote) < FEWEST_CHARACTERS:
        # A request may be no more than "Printer", but "High" from its priority shows nothing.
        passage = library.passage(source.file, source.locator)
        whole = [*passage.fields.values(), *LINE.findall(passage.text)]
        telling = len(span.quote) >= FEWEST_CHARACTERS or _plain(span.quote) in _plain(wording)
        if not (telling and span.quote in map(str.strip, whole)):
            raise Fault("short_quote", source)
    return span


def _stated(span: Span) -> set[str]:
    """A quote that stops at "two" does not state 2 if the source goes on to "hundred"."""
    before, after = span.before[-AROUND:].rpartition("\n")[2], span.after[:AROUND].partition("\n")[0]
    return grounding.figures(span.quote) & grounding.figures(before + span.quote + after)


def _worked_out(figure: Figure, library: Library) -> Iterator[str]:
    try:
        value = recompute(figure, library.passage)
    except LookupError:
        raise Fault("calculation") from None
    if not math.isclose(value, figure.value):
        raise Fault("calculation")
    yield f"{value:.10g}"
    if unit := UNITS.get(figure.how):
        yield f"{value:.10g} {unit}"
