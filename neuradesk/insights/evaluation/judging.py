"""A language model's view of the answers that askers would get: the articles' own, and generated ones."""

import random
from collections.abc import Callable, Sequence
from typing import TypeVar

from agents import consulting
from agents.intake.values import Kind
from knowledge.answering import consult
from knowledge.passages import Passage
from neuradesk.core.models import Member
from neuradesk.insights.evaluation.metrics import share
from neuradesk.llm import choosing
from neuradesk.llm.client import Errand
from neuradesk.llm.values import NoAnswer, Outcome

MOST_QUESTIONS = 50  # Each costs up to three calls.
PATIENCE_SECONDS = 150
MEASURES = ("faithfulness", "relevance")

Figures = dict[str, float | str | None]
Reply = tuple[str, str, Sequence[Passage]]  # the question, the answer, and what it cites
Marks = dict[int, dict[str, bool]]  # by a case's place, its verdict on each measure
Case = TypeVar("Case")


def judge(questions: Sequence[str], reader: Member) -> Figures:
    chosen = random.Random(0).sample(questions, min(len(questions), MOST_QUESTIONS))
    return judge_each(chosen, lambda question, errand: (question, *_answer(question, reader, errand)))[0]


def judge_each(cases: Sequence[Case], reply_to: Callable[[Case, Errand], Reply]) -> tuple[Figures, Marks]:
    """A case with no answer is passed over."""
    if not choosing.is_available():
        return dict.fromkeys(MEASURES, "not run"), {}
    from agents.programs.answer import check

    marks: Marks = {}
    malformed = 0
    for place, case in enumerate(cases):
        errand = Errand(seconds=PATIENCE_SECONDS)
        try:
            question, text, passages = reply_to(case, errand)
            if text:
                verdict = check(question, passages, text, errand, "judge")
                marks[place] = dict(zip(MEASURES, verdict, strict=True))
        except NoAnswer as failure:
            if failure.outcome != Outcome.MALFORMED:
                return {**dict.fromkeys(MEASURES, "not run"), "judge_failed": str(failure)}, {}
            malformed += 1
    shares = {name: share([each[name] for each in marks.values()]) for name in MEASURES}
    return {**shares, "judged": len(marks), "malformed": malformed}, marks


def _answer(question: str, reader: Member, errand: Errand) -> tuple[str, Sequence[Passage]]:
    findings = consult(question, reader, may_answer=True)
    if findings.verdict == "answer":
        return findings.passages[0].text, findings.passages
    if not consulting.may_answer(question, Kind.IT_QUESTION, findings):
        return "", ()
    draft = consulting.answer(errand, question=question, findings=findings)
    return draft.text, draft.citations
