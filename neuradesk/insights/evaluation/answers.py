"""Scores search and answers on labelled questions, in the current organisation."""

import time
from collections.abc import Sequence
from pathlib import Path
from uuid import uuid4

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from knowledge.answering import consult
from knowledge.importing import import_path
from knowledge.learning import learn
from knowledge.models import Article
from knowledge.passages import Passage
from knowledge.search import search
from neuradesk.core.organisations import add_member
from neuradesk.insights.evaluation.judging import Figures, judge
from neuradesk.insights.evaluation.metrics import share
from neuradesk.insights.evaluation.rows import BadFile, read_rows


class Question(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    text: str = Field(min_length=1)
    answerable: bool
    relevant: list[str] = []
    split: str | None = None

    def hits(self, passages: Sequence[Passage]) -> list[bool]:
        return [self.answerable and passage.source in self.relevant for passage in passages]


def evaluate(corpus: Path, questions: Path, *, learning: bool = False, judging: bool = True) -> Figures:
    rows = read_rows(questions, Question)
    scored = [row for row in rows if row.split == "dev"] if any(row.split for row in rows) else rows
    taught = [row for row in rows if row.split == "train"] if learning else []
    if not scored:
        raise BadFile(f'{questions}: has splits, but no row is in "dev".')
    if learning and not taught:
        raise BadFile(f'{questions}: has no "train" rows to learn from.')
    if failures := import_path(corpus, progress=True).failures:
        raise BadFile("\n".join(["The corpus could not be read in full.", *map(str, failures)]))
    named = {source for row in scored for source in row.relevant}
    if named and named.isdisjoint(Article.objects.values_list("source", flat=True)):
        raise BadFile(f'{questions}: names no article of {corpus}. It has none called "{min(named)}".')
    teach(taught)
    return score(scored, judging)


def teach(questions: Sequence[Question]) -> None:
    """Each asker says whether the desk's answer helped. If none did, they confirm what staff send."""
    ids = dict(Article.objects.values_list("source", "pk"))
    for number, question in enumerate(questions):
        asker, ticket = add_member(f"asker{number}@evaluation.example", "Asker", "!"), uuid4()
        findings = consult(question.text, asker, may_answer=True)
        if findings.verdict == "answer":
            helped = question.hits(findings.passages)[0]
            learn(question.text, findings.passages[0].article, helped, ticket, answered=True, by=asker)
            if helped:
                continue
        for source in [source for source in question.relevant if source in ids][:1]:
            learn(question.text, ids[source], True, ticket, answered=False, by=asker)


def score(questions: Sequence[Question], judging: bool = True) -> Figures:
    reader = add_member("reader@evaluation.example", "Reader", "!")
    search("load the index", reader)
    first, top_three, answered, offered, right, times = [], [], [], [], [], []
    for question in questions:
        started = time.perf_counter()
        findings = consult(question.text, reader, may_answer=True)
        times.append((time.perf_counter() - started) * 1000)
        if findings.verdict == "answer":
            right.append(question.hits(findings.passages)[0])
        if question.answerable:
            hits = question.hits(search(question.text, reader, limit=3))
            first.append(any(hits[:1]))
            top_three.append(any(hits))
            answered.append(findings.verdict == "answer")
            offered.append(any(question.hits(findings.passages)))
    return {
        "hit_at_1": share(first),
        "hit_at_3": share(top_three),
        "answered": share(answered),
        "answer_precision": share(right),
        "answered_or_suggested": share(offered),
        "questions": len(questions),
        "answerable": len(first),
        "answers": len(right),
        "right_answers": sum(right),
        "median_ms": round(float(np.median(times)), 1),
        "p95_ms": round(float(np.percentile(times, 95)), 1),
        **(judge([question.text for question in questions], reader) if judging else {}),
    }
