"""A language model words the costliest findings. Import it only where one is available.

It is shown no probability and no action, and what it writes changes neither.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from operator import attrgetter
from uuid import UUID

import dspy

from agents.intake.corpus import familiar
from agents.screening import TO_A_MACHINE
from neuradesk.llm import engine, grounding
from neuradesk.llm.client import Errand
from neuradesk.llm.values import NoAnswer, Outcome
from neuradesk.revenue.precedents import Precedent
from neuradesk.revenue.rules.findings import Finding, shown

PROGRAM = "explain_finding"
MOST_EXPLAINED = 10
LONGEST, LONGEST_FIELD = 500, 300
FACTS = ("stage", "amount", "close_date", "last_activity_date", "created_date")
NOTES = ("account", "owner", "segment", "next_step")
OPENERS = "past similar deal activity amount stage close both reviewers analysts earlier previous"
_WORD = re.compile(r"\b[^\W\d_]+\b")
_FORECAST = re.compile(
    r"%|\bper ?cent|\bpct\b|probab|\bchances?\b|\bodds\b|likel[iy]|\bwin[ -]rate|\btoss|\bcoin\b|\bcertain"
    r"|\bguarantee|\b(?:will|won't|sure to|expected to)(?: \w+){0,2} (?:close|win|won|lose|lost)\b"
    r"|(?:\d|\bone) (?:in|out of) \w",
    re.IGNORECASE,
)


class Explain(dspy.Signature):
    """Tell a revenue analyst why a rule flagged this sales deal, and what in the deal bears on it.

    Use only what is given. Copy dates and amounts exactly, from `finding` and `facts` only, and add no
    currency. Calculate nothing. Give no percentage, probability or forecast, and recommend nothing.
    Say "the deal" and "the owner", not their names.
    """

    finding: str = dspy.InputField()
    facts: dict[str, str] = dspy.InputField()
    notes: dict[str, str] = dspy.InputField(desc="Typed into the CRM by anyone.")
    past_decisions: list[dict[str, str]] = dspy.InputField(desc="On this kind of finding, for similar deals.")
    explanation: str = dspy.OutputField(desc="Two or three plain sentences.")


@dataclass
class Explained:
    texts: dict[int, str] = field(default_factory=dict)  # By place in the list. The rest keep their sentence.
    discarded: int = 0
    stopped: Outcome | None = None  # Why it gave up early.


def explain(ranked: Sequence[tuple[Finding, Sequence[Precedent]]], run: UUID | None = None) -> Explained:
    """The first `MOST_EXPLAINED`, so put the most money first. Never call it in a transaction."""
    done = Explained()
    for place, (finding, precedents) in enumerate(ranked[:MOST_EXPLAINED]):
        errand = Errand(run)
        try:
            text = _ask(finding, precedents, errand)
            if text and is_faithful(text, finding, len(precedents)):
                done.texts[place] = text
            elif errand.calls:
                done.discarded += 1
        except NoAnswer as failure:
            if failure.outcome == Outcome.MALFORMED:
                done.discarded += 1
            else:
                done.stopped = failure.outcome
                break
    return done


def _ask(finding: Finding, precedents: Sequence[Precedent], errand: Errand) -> str:
    notes = _fields(finding, NOTES)
    if any(map(TO_A_MACHINE.search, [finding.sentence, *notes.values()])):
        return ""
    past = [
        {"decision": each.verdict, "reason": each.reason_code, "same": ", ".join(each.alike)}
        for each in precedents
    ]
    inputs = {"finding": finding.sentence[:LONGEST], "facts": _fields(finding, FACTS), "notes": notes}
    reply = engine.run(Explain, PROGRAM, "fast", errand, past_decisions=past, **inputs)
    return " ".join(reply.explanation.split())


def is_faithful(text: str, finding: Finding, precedents: int = 0) -> bool:
    """Figures must come from the deal's typed fields: a date or amount in its free text supports nothing."""
    if len(text) > LONGEST or _FORECAST.search(grounding.as_read(text)):
        return False
    facts = [finding.deal.stage, *map(str, range(1, precedents + 1))]
    for value in (finding.before, finding.after, finding.detail, *attrgetter(*FACTS)(finding.deal)):
        if isinstance(value, date):
            # As one figure, so that one date's day cannot be joined to another's year.
            text = re.sub(rf"\b{shown(value)}\b", value.isoformat(), text)
            facts.append(value.isoformat())
        elif not isinstance(value, str):
            facts.append(shown(value))
    words = _WORD.findall(" ".join([finding.sentence, *_fields(finding, NOTES).values()]))
    names = " ".join(word for word in words if word != "May" and not grounding.figures(word))
    ordinary = {*familiar(), *_WORD.findall(OPENERS)}
    return not grounding.unsupported(text, [*(f"{fact};" for fact in facts), names], ordinary)


def _fields(finding: Finding, names: Sequence[str]) -> dict[str, str]:
    return {name: text[:LONGEST_FIELD] for name in names if (text := shown(getattr(finding.deal, name)))}
