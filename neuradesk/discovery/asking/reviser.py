"""A model revises the blueprint once: it may name opportunities better, and join evidence across files."""

from typing import Any, Literal
from uuid import UUID

import dspy
from django.utils.translation import gettext as _
from pydantic import BaseModel

from neuradesk.discovery.asking.citing import RULES, Citation, Referee
from neuradesk.discovery.checking.library import Library
from neuradesk.discovery.values import Blueprint, Bottleneck, Claim, Disagreement, Opportunity, Source
from neuradesk.llm import engine
from neuradesk.llm.client import Errand
from neuradesk.llm.values import NoAnswer

SECONDS = 180
MOST_OF_EACH = 10  # opportunities, bottlenecks and workflows that it is shown
MOST_SOURCES = 3  # of each
MOST_CHARACTERS = 250  # of a quote
ROOM = 14_000  # Characters in all.


class Renaming(BaseModel):
    key: str
    title: str


class Joint(BaseModel):
    title: str
    text: str
    citations: list[Citation]


class Holdup(Joint):
    kind: Literal["complaint", "wait", "manual"]


class Conflict(Joint):
    about: Literal["frequency", "minutes", "wait", "owner"]


class Revise(dspy.Signature):
    """Revise a draft blueprint of the work that a company could automate. Add only what it lacks."""

    draft: list[dict[str, Any]] = dspy.InputField(desc="Its entries, each with its evidence.")
    titles: list[Renaming] = dspy.OutputField(desc="For opportunities whose title does not name the work.")
    bottlenecks: list[Holdup] = dspy.OutputField(desc="That two or more passages show together.")
    disagreements: list[Conflict] = dspy.OutputField(desc="Where passages contradict each other. Cite both.")


def revise(blueprint: Blueprint, library: Library, study: UUID) -> Blueprint:
    """No count, input or return is the model's to change, and it can remove nothing."""
    draft, shown = _draft(blueprint)
    if not draft:
        return blueprint
    signature = Revise.with_instructions(f"{Revise.instructions} {RULES}")
    try:
        reply = engine.run(
            signature, "revise_blueprint", "reasoning", Errand(study, seconds=SECONDS), draft=draft
        )
    except NoAnswer as failure:
        note = _("The language model did not revise the blueprint. %(cause)s") % {"cause": failure}
        return blueprint.model_copy(update={"notes": [*blueprint.notes, note]})
    referee = Referee(library, shown)
    titles = {each.key: each.title.strip() for each in reply.titles}
    revised = {
        "opportunities": [_renamed(each, titles.get(each.key), referee) for each in blueprint.opportunities],
        "bottlenecks": _joined(blueprint.bottlenecks, Bottleneck, reply.bottlenecks, referee),
        "disagreements": _joined(blueprint.disagreements, Disagreement, reply.disagreements, referee),
        "notes": [*blueprint.notes, _("A language model revised the wording once, and code checked it.")],
    }
    return blueprint.model_copy(update=revised | {"dropped": blueprint.dropped + referee.dropped})


def _draft(blueprint: Blueprint) -> tuple[list[dict[str, Any]], dict[int, Source]]:
    draft: list[dict[str, Any]] = []
    numbers: dict[Source, int] = {}
    for name in ("opportunities", "bottlenecks", "disagreements", "workflows"):
        for claim in getattr(blueprint, name)[:MOST_OF_EACH]:
            evidence = [
                {
                    "passage": numbers.setdefault(source, len(numbers) + 1),
                    "file": source.file,
                    "text": source.quote[:MOST_CHARACTERS],
                }
                for source in claim.sources[:MOST_SOURCES]
            ]
            entry = {"in": name, **claim.model_dump(include={"key", "title"}), "evidence": evidence}
            if len(str([*draft, entry])) <= ROOM:
                draft.append(entry)
    return draft, {number: source for source, number in numbers.items()}


def _renamed(opportunity: Opportunity, title: str | None, referee: Referee) -> Opportunity:
    if title and referee.admits("title", Claim(text=title, sources=opportunity.sources)):
        return opportunity.model_copy(update={"title": title})
    return opportunity


def _joined(known: list[Any], kind: type[Claim], offered: list[Joint], referee: Referee) -> list[Any]:
    joined = list(known)
    for each in offered:
        claim = kind(**each.model_dump(exclude={"citations"}), sources=referee.sources(each.citations))
        is_new = not any(_places(claim) <= _places(other) for other in joined)
        if referee.admits(kind.__name__.lower(), claim, fewest_places=2) and is_new:
            joined.append(claim)
    return joined


def _places(claim: Claim) -> set[object]:
    return {(source.file, source.locator) for source in claim.sources}
