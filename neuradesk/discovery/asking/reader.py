"""A model reads one file, and what passes the checks is added to what was found without it."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal
from uuid import UUID

import dspy
from django.utils.translation import gettext as _
from pydantic import BaseModel

from neuradesk.discovery.asking.browsing import Browser, Read
from neuradesk.discovery.asking.citing import RULES, Citation, Referee
from neuradesk.discovery.checking.claims import sources_of
from neuradesk.discovery.checking.library import Library
from neuradesk.discovery.mining.quantities import stated_in
from neuradesk.discovery.mining.titles import phrase_in
from neuradesk.discovery.values import Claim, Dropped, Findings, Lead, Pain, Parsed, Workflow
from neuradesk.llm import loop
from neuradesk.llm.client import Errand
from neuradesk.llm.values import NoAnswer

# A prompt and its reply stay within the 8,000 tokens a minute of Groq's free plan.
LIMITS = loop.Limits(tool_calls=6, tokens=30_000, shown=9000)
SECONDS = 300  # Enough to wait out that limit a few times.
LISTS = {Workflow: "workflows", Pain: "pains", Lead: "leads"}


class Statement(BaseModel):
    text: str
    citations: list[Citation]


class Process(BaseModel):
    title: str
    steps: list[Statement]
    actors: list[str]
    systems: list[str]


class Trouble(Citation):
    kind: Literal["complaint", "wait", "manual", "frequency", "duration"]


class Prospect(Statement):
    company: str


class Study(dspy.Signature):
    """Read a company's file for work that could be automated. Report what is new to you at each turn."""

    passages: int = dspy.InputField(desc="How many the file has, numbered from 1.")
    opening: list[dict[str, Any]] = dspy.InputField(desc="The first of them.")
    rejected: list[str] = dspy.InputField(desc="Why claims from an earlier reading were dropped.")
    workflows: list[Process] = dspy.OutputField(desc="Routines that people carry out, step by step.")
    pains: list[Trouble] = dspy.OutputField(desc="Slow, manual or repeated work. Quote whole sentences.")
    leads: list[Prospect] = dspy.OutputField(desc="Outsiders who show interest in buying.")


def read_with_model(parsed: Parsed, found: Findings, library: Library, study: UUID) -> Findings:
    """A weak reading, which loses more claims than it keeps, is done once more."""
    browser = Browser(parsed)
    referee = Referee(library, browser.pieces, parsed.file)
    try:
        claims = _reading(browser, referee, study)
    except NoAnswer as failure:
        note = _("Read without the language model. %(cause)s") % {"cause": failure}
        return found.model_copy(update={"notes": [*found.notes, f"{parsed.file}: {note}"]})
    notes = []
    if len(referee.dropped) > len(claims):
        try:
            claims += _reading(browser, referee, study)
            notes.append(_("The language model read it twice, since most of its first claims were dropped."))
        except NoAnswer as failure:
            notes.append(_("The language model's second reading failed. %(cause)s") % {"cause": failure})
    seen, whole = browser.characters(browser.seen), browser.characters(browser.pieces)
    extent = _("The language model read %(seen)s of its %(whole)s characters.")
    notes.append(extent % {"seen": f"{seen:,}", "whole": f"{whole:,}"})
    more = {
        "notes": [*found.notes, f"{parsed.file}: {' '.join(notes)}"],
        "dropped": found.dropped + referee.dropped,
    }
    return found.model_copy(update=_merged(found, claims) | more)


def _reading(browser: Browser, referee: Referee, study: UUID) -> list[Claim]:
    run = loop.run(
        Study.with_instructions(f"{Study.instructions} {RULES}"),
        "study_file",
        "reasoning",
        Errand(study, seconds=SECONDS),
        browser.tools,
        LIMITS,
        passages=len(browser.pieces),
        opening=browser.read(Read(first=1)),
        rejected=_causes(referee.dropped),
    )
    # A model may repeat itself from turn to turn.
    claims = {
        claim.model_dump_json(): claim
        for reply in run.replies
        for claim in _claims(reply, referee, browser.is_export)
    }
    return [claim for claim in claims.values() if referee.admits(type(claim).__name__.lower(), claim)]


def _causes(dropped: Sequence[Dropped]) -> list[str]:
    return list(dict.fromkeys(f"A {each.what}: {each.why}" for each in dropped))


def _claims(reply: Any, referee: Referee, is_export: bool) -> Iterator[Claim]:
    for process in reply.workflows:
        steps = [Claim(text=step.text, sources=referee.sources(step.citations)) for step in process.steps]
        cited = [source for step in steps for source in step.sources]
        yield Workflow(
            title=process.title,
            text=process.title,
            sources=cited[:1],
            steps=steps,
            actors=referee.held(process.actors, cited),
            systems=referee.held(process.systems, cited),
        )
    for pain in reply.pains:
        # Code reads its amounts, and tells from the quote alone which work they are about. In an export,
        # one requester's "every day" says nothing of how often the desk is asked.
        (source,) = referee.sources([pain])
        stated = [] if is_export else list(stated_in(source.quote))
        yield Pain(
            kind=pain.kind,
            title=phrase_in(source.quote),
            text=source.quote,
            about=source.quote,
            sources=[source],
            quantities=stated,
        )
    for lead in reply.leads:
        cited = referee.sources(lead.citations)
        yield Lead(company="".join(referee.held([lead.company], cited)), text=lead.text, sources=cited)


def _merged(found: Findings, claims: list[Claim]) -> dict[str, Any]:
    """Words that a claim of the same kind already cites are not counted as a second finding."""
    merged = {name: list(getattr(found, name)) for name in LISTS.values()}
    for claim in claims:
        known = merged[LISTS[type(claim)]]
        if not any(_overlap(claim, other) for other in known):
            known.append(claim)
    return merged


def _overlap(claim: Claim, other: Claim) -> bool:
    return any(
        ours.locator == theirs.locator and (ours.quote in theirs.quote or theirs.quote in ours.quote)
        for ours in sources_of(claim)
        for theirs in sources_of(other)
    )
