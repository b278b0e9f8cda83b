"""The little that a review must know of earlier ones."""

from datetime import date
from typing import Any, NamedTuple, Self

MOST_SLIPS = 20


class Memory(NamedTuple):
    """Of one open deal."""

    stage: str
    since: date  # the day of the first review that saw it in this stage
    came_from: str = ""  # the stage before, if a review saw it move
    slips: tuple[date, ...] = ()  # the close dates that it slipped to, in order

    def as_json(self) -> list[Any]:
        return [self.stage, str(self.since), self.came_from, [str(day) for day in self.slips]]

    @classmethod
    def from_json(cls, stored: list[Any]) -> Self:
        stage, since, came_from, slips = stored
        return cls(stage, date.fromisoformat(since), came_from, tuple(map(date.fromisoformat, slips)))

    def seeing(self, before: str, stage: str, today: date) -> "Memory":
        """A move that is already known, or a review of an earlier day, does not restart the clock."""
        known = stage == self.stage and before in (stage, self.came_from, "")
        if known or today < self.since:
            return self
        return Memory(stage, today, self.stage if before in (stage, "") else before, self.slips)

    def slipping_to(self, day: date) -> "Memory":
        return self._replace(slips=tuple(sorted({*self.slips, day})[-MOST_SLIPS:]))
