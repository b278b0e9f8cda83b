"""What is asked, and when: a steady office week, with one bad day in the week before this one."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo
from functools import cache
from pathlib import Path
from random import Random

from pydantic import BaseModel

from neuradesk.core.business_time import Calendar
from neuradesk.core.models import Queue

DAYS = 90
IMPORTED_DAYS = 14  # Before those, from the desk that Acme had then.
A_DAY = (9, 8, 7, 7, 5, 0.6, 0.4)  # Tickets on average, from Monday.
AN_HOUR = {7: 1, 8: 4, 9: 10, 10: 10, 11: 8, 12: 4, 13: 6, 14: 7, 15: 6, 16: 4, 17: 2, 18: 1}
SPIKE = 26
SEED = "acme"
ON_OTHERS = ("revoke-access", "lock-account", "delete-account")


class Topic(BaseModel, frozen=True, extra="forbid"):
    texts: list[str]
    category: str
    replies: list[str] = []  # What staff say if it reaches them.
    queue: str = Queue.TIER_1
    priority: str = "medium"
    tags: list[str] = []
    section: str = ""  # The heading of the passage that answers it.
    operation: str = ""
    resource: str = ""
    weight: float = 0
    by: str = ""  # One of the demo's sign-ins, in place of a made-up colleague.
    days_ago: int = 0


class Topics(BaseModel, frozen=True, extra="forbid"):
    colleagues: list[str]
    words: dict[str, list[str]]
    topic: list[Topic]
    spike: Topic
    once: list[Topic]

    def draw(self, dice: Random) -> Topic:
        return dice.choices(self.topic, [each.weight for each in self.topic])[0]

    def draw_words(self, dice: Random, leave: tuple[date, date]) -> dict[str, str]:
        start, end = (f"{day.day} {day:%B}" for day in leave)
        return {name: dice.choice(words) for name, words in self.words.items()} | {"start": start, "end": end}


@dataclass(frozen=True)
class Arrival:
    at: datetime
    topic: Topic
    dice: Random
    is_imported: bool = False


@cache
def load() -> Topics:
    return Topics(**tomllib.loads(Path(__file__).with_name("topics.toml").read_text("utf-8")))


def draw_leave(dice: Random, calendar: Calendar, asked_on: date) -> tuple[date, date]:
    start = calendar.working_day(asked_on, dice.randint(8, 20))
    return start, calendar.working_day(start, dice.randint(2, 5))


def arrivals(today: date, zone: tzinfo) -> list[Arrival]:
    """Oldest first. A day is seeded by its distance from this Monday, so past weeks are always the same."""
    monday, found = today - timedelta(today.weekday()), []
    for ago in range(DAYS + IMPORTED_DAYS):
        day = today - timedelta(ago)
        dice = Random(f"{SEED} {(day - monday).days}")
        topics = list(_ordinary(day, dice))
        topics += [load().spike] * SPIKE * (day == monday - timedelta(6))
        topics += [each for each in load().once if each.days_ago == ago]
        for topic in topics:
            clock = time(dice.choices([*AN_HOUR], [*AN_HOUR.values()])[0], *divmod(dice.randrange(3600), 60))
            found.append(
                Arrival(datetime.combine(day, clock, zone), topic, Random(dice.random()), ago >= DAYS)
            )
    return sorted(found, key=lambda each: each.at)


def _ordinary(day: date, dice: Random) -> Iterator[Topic]:
    passed = 0.0
    while (passed := passed + dice.expovariate(A_DAY[day.weekday()])) < 1:
        yield load().draw(dice)
