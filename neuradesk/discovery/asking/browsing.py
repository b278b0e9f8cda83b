"""The tools with which a model reads one file. They reach nothing else."""

import heapq
from collections.abc import Iterable
from math import ceil

from pydantic import BaseModel, JsonValue

from neuradesk.discovery.checking.claims import WORD
from neuradesk.discovery.values import Parsed, Source
from neuradesk.llm.loop import Tool

PIECE = 2500  # Characters. A longer passage is shown as several.
PAGE = 3600  # Characters in one result.
WRAPPING = 50  # What a piece's number and JSON add.
OUTLINE_ENTRIES = 30


class Outline(BaseModel):
    """How passages begin, at even steps from the first number to the last."""

    first: int
    last: int


class Read(BaseModel):
    """As many passages as fit, from this number on."""

    first: int


class Search(BaseModel):
    """The passages that hold most of these words."""

    words: str


class Browser:
    def __init__(self, parsed: Parsed) -> None:
        cut = [
            (passage, passage.text[start : start + PIECE])
            for passage in parsed.passages
            for start in range(0, len(passage.text), PIECE)
        ]
        self._headings = {number: passage.heading[:100] for number, (passage, _) in enumerate(cut, 1)}
        self.pieces = {
            number: Source(file=parsed.file, locator=passage.locator, quote=text)
            for number, (passage, text) in enumerate(cut, 1)
        }
        self.is_export = parsed.shape == "records"
        self.seen: set[int] = set()
        self.tools = [
            Tool("outline", Outline, self.outline),
            Tool("read", Read, self.read),
            Tool("search", Search, self.search),
        ]

    def characters(self, numbers: Iterable[int]) -> int:
        return sum(len(self.pieces[number].quote) for number in numbers)

    def outline(self, asked: Outline) -> JsonValue:
        numbers = range(max(asked.first, 1), min(asked.last, len(self.pieces)) + 1)
        return [
            f"{number}: {self._headings[number][-40:]} {self.pieces[number].quote[:70]}"
            for number in numbers[:: ceil(len(numbers) / OUTLINE_ENTRIES) or 1]
        ]

    def read(self, asked: Read) -> JsonValue:
        return self._page(range(max(asked.first, 1), len(self.pieces) + 1))

    def search(self, asked: Search) -> JsonValue:
        words = set(WORD.findall(asked.words.casefold())[:20])
        texts = ((number, piece.quote.casefold()) for number, piece in self.pieces.items())
        scored = ((-sum(word in text for word in words), number) for number, text in texts)
        return self._page(number for score, number in heapq.nsmallest(10, scored) if score)

    def _page(self, numbers: Iterable[int]) -> JsonValue:
        page: list[JsonValue] = []
        room = PAGE
        for number in numbers:
            heading, text = self._headings[number], self.pieces[number].quote
            if (room := room - len(heading) - len(text) - text.count("\n") - WRAPPING) < 0 and page:
                break
            page.append({"passage": number, "heading": heading, "text": text})
            self.seen.add(number)
        return page
