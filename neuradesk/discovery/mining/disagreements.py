"""Where two files say different things about the same work."""

from collections.abc import Iterator

from neuradesk.discovery.mining import counting
from neuradesk.discovery.mining.counting import Calendar, Measured
from neuradesk.discovery.mining.opportunities import stated
from neuradesk.discovery.mining.topics import Topic
from neuradesk.discovery.values import Claim, Disagreement, Measure

APART = 1.5  # times; people round
QUESTIONS: dict[Measure, str] = {
    "frequency": "how often it happens",
    "minutes": "how much work it is",
    "wait": "how long it takes",
}


def _files(claim: Claim) -> set[str]:
    return {source.file for source in claim.sources}


def _widest(sides: list[Measured]) -> tuple[Measured, Measured] | None:
    sides = sorted((each for each in sides if not each.assumed and each.value), key=lambda each: each.value)
    pairs = [(sides[0], each) for each in sides] + [(each, sides[-1]) for each in sides]
    apart = [
        (low, high)
        for low, high in pairs
        if high.value >= APART * low.value and _files(low.claim) != _files(high.claim)
    ]
    return max(apart, key=lambda pair: pair[1].value / pair[0].value, default=None)


def _both(topic: Topic, about: Measure | None, first: Claim, second: Claim) -> Disagreement:
    question = QUESTIONS[about] if about else "who owns it"
    sides = (claim.text.removeprefix("Stated as ").removesuffix(".") for claim in (first, second))
    return Disagreement(
        title=topic.title,
        about=about or "owner",
        text=f"The sources differ on {question}: "
        + ", against ".join(s[0].lower() + s[1:] for s in sides)
        + ".",
        sources=[*first.sources, *second.sources],
        figures=[*first.figures, *second.figures],
    )


def disagreements(topic: Topic, calendar: Calendar) -> Iterator[Disagreement]:
    if not topic.pains:
        return
    counted: dict[Measure, Measured | None] = {
        "frequency": calendar.frequency(topic) if topic.groups else None,
        "minutes": counting.minutes(topic),
        "wait": counting.wait(topic),
    }
    for measure, own in counted.items():
        if pair := _widest([*stated(topic, measure), *filter(None, [own])]):
            yield _both(topic, measure, pair[0].claim, pair[1].claim)
    owners = [
        (set(p.owner.lower().split()), Claim(text=f"“{p.owner}”", sources=p.sources))
        for p in topic.pains
        if p.owner
    ]
    for name, claim in owners[1:]:
        if name.isdisjoint(owners[0][0]) and _files(claim) != _files(owners[0][1]):
            yield _both(topic, None, owners[0][1], claim)
            break
