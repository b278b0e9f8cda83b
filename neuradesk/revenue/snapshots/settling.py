"""Decides for a whole column which of two conventions it follows, and refuses to guess."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from neuradesk.documents.types import Unreadable

T = TypeVar("T")


class Ambiguous(Unreadable):
    """The file reads in two ways. `option` names the field of `Options` that settles it."""

    def __init__(self, message: str, option: str) -> None:
        super().__init__(message)
        self.option = option


def clear_winner(votes: Counter[int]) -> int | None:
    """Three to one, so that a slip of the hand does not unsettle a column."""
    return next((way for way in (0, 1) if votes[way] and votes[way] >= 3 * votes[1 - way]), None)


class Column(Generic[T]):
    """Each different cell, read in both ways: 0 and 1. A way that makes no sense of it gives None."""

    def __init__(self, cells: list[str], both_ways: Callable[[str], tuple[T | None, T | None]]) -> None:
        self.cells = cells
        self.readings: dict[str, tuple[T | None, T | None]] = {}
        self.votes: Counter[int] = Counter()  # from cells that read in one way only
        self.doubtful: dict[str, int] = {}  # cells that read differently, and how often each occurs
        for cell, count in Counter(filter(None, cells)).items():
            first, second = self.readings[cell] = both_ways(cell)
            if first == second:
                continue
            if first is None or second is None:
                self.votes[int(first is None)] += count
            else:
                self.doubtful[cell] = count

    def way_that_agrees(self, known: Iterable[object]) -> int | None:
        """`known` has, for each cell, the same deal's value in the other snapshot. Most do not change."""
        pairs = zip(self.cells, known, strict=False)
        doubtful = ((self.readings[cell], value) for cell, value in pairs if cell in self.doubtful)
        return clear_winner(Counter(both.index(value) for both, value in doubtful if value in both))

    def values(self, way: int | None) -> dict[str, T | None]:
        """With no way chosen, nothing is doubtful, and each cell is read in the way that it can be."""
        if way is None:
            return {cell: both[both[0] is None] for cell, both in self.readings.items()}
        return {cell: both[way] for cell, both in self.readings.items()}
