"""A model cites numbered passages. Code turns each number into a place, and checks what is claimed."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from pydantic import BaseModel

from neuradesk.discovery.checking.claims import WORD, Fault, listing, sources_of, verify, wording_of
from neuradesk.discovery.checking.library import Library
from neuradesk.discovery.values import Claim, Dropped, Source
from neuradesk.documents.locators import Lines
from neuradesk.llm import grounding

RULES = (
    "Cite each claim: a passage's number, and a quote of at least five words copied from it in one piece. "
    "Give no number, name or link that the quotes lack. Count nothing, and work nothing out. Write in "
    "sentence case. Leave a list empty where there is nothing for it."
)
NOWHERE = Lines(first=0, last=0)


class Citation(BaseModel):
    passage: int
    quote: str


@dataclass
class Referee:
    library: Library
    shown: dict[int, Source]  # What each number stands for.
    file: str = ""  # that a number with no passage is laid to
    dropped: list[Dropped] = field(default_factory=list)

    def sources(self, citations: Iterable[Citation]) -> list[Source]:
        return list(dict.fromkeys(map(self._source, citations)))

    def _source(self, citation: Citation) -> Source:
        place = self.shown.get(citation.passage) or Source(file=self.file, locator=NOWHERE, quote="")
        source = place.model_copy(update={"quote": citation.quote})
        with suppress(LookupError):  # With the file's own spacing and quotation marks.
            return source.model_copy(update={"quote": self.library.span(source).quote})
        return source

    def held(self, names: Iterable[str], sources: list[Source]) -> list[str]:
        """Those of the names that the cited passages hold."""
        text = "\n".join(self._passages(sources)).casefold()
        return [name for name in names if grounding.find_quote(name.casefold(), text)]

    def admits(self, what: str, claim: Claim, fewest_places: int = 1) -> bool:
        """Beyond what every claim must pass, a model's names, links and commands must be its sources'."""
        sources = sources_of(claim)
        try:
            verify(claim, self.library)
            if len({(source.file, source.locator) for source in sources}) < fewest_places:
                raise Fault("no_source")
            passages = self._passages(sources)
            for each in [claim, *getattr(claim, "steps", [])]:
                text = "\n".join(wording_of(each))
                if grounding.unsupported(text, passages, ordinary=set(WORD.findall(text.lower()))):
                    raise Fault("name")
        except Fault as fault:
            self.dropped.append(listing(what, claim, fault, self.library))
            return False
        return True

    def _passages(self, sources: list[Source]) -> list[str]:
        found = (self.library.files.get(source.file, {}).get(source.locator) for source in sources)
        return [f"{passage.heading}\n{passage.text}" for passage in found if passage]
