"""The knowledge agent: answers from the organisation's articles, suggests some, or stays silent."""

from collections.abc import Collection
from uuid import UUID

from agents.intake.values import Kind
from knowledge.answering import consult
from knowledge.passages import Findings
from neuradesk.core.models import Member

# An article can settle these. Any other request needs something done, so articles are only context.
ANSWERABLE = {Kind.IT_QUESTION, Kind.HR_QUESTION, Kind.FAULT}


def look_up(
    reader: Member, *, question: str, kind: Kind, exclude: Collection[UUID] = (), taught: bool = True
) -> Findings:
    return consult(question, reader, may_answer=kind in ANSWERABLE, exclude=exclude, taught=taught)
