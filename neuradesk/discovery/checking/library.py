"""The files of a study, each parsed once, and what a citation points at."""

from collections.abc import Iterable
from dataclasses import dataclass

from neuradesk.discovery.values import Parsed, Passage, Source
from neuradesk.documents.locators import Locator
from neuradesk.llm.grounding import find_quote


@dataclass(frozen=True)
class Span:
    """A passage's text, in three parts."""

    before: str
    quote: str
    after: str
    heading: str


class Library:
    def __init__(self, files: Iterable[Parsed]) -> None:
        self.files: dict[str, dict[Locator, Passage]] = {}
        self._headings: dict[str, None] = {}
        for parsed in files:
            self.files[parsed.file] = {each.locator: each for each in parsed.passages}
            self._headings |= dict.fromkeys([parsed.title, *(each.heading for each in parsed.passages)])

    def has_heading(self, words: str) -> bool:
        return any(words in heading and find_quote(words, heading) for heading in self._headings)

    def passage(self, file: str, locator: Locator) -> Passage:
        """Raises `LookupError`."""
        return self.files[file][locator]

    def span(self, source: Source) -> Span:
        """Raises `LookupError` unless the quote is at that very place."""
        passage = self.passage(source.file, source.locator)
        if not (found := find_quote(source.quote, passage.text)):
            raise LookupError("The quote is not there.")
        start, end = found
        return Span(passage.text[:start], passage.text[start:end], passage.text[end:], passage.heading)
