"""The knowledge agent's one question: do the articles answer this?"""

from collections.abc import Collection
from uuid import UUID

from knowledge.confidence import MATCHES
from knowledge.index.catalogue import shelf_for, shelf_for_everyone
from knowledge.passages import Findings
from knowledge.ranking import rank
from knowledge.verdicts import judge
from neuradesk.core.models import Member


def consult(
    question: str,
    reader: Member,
    *,
    may_answer: bool,
    exclude: Collection[UUID] = (),
    in_public: bool = False,
    taught: bool = True,
) -> Findings:
    """`exclude` has the articles already offered on this ticket. Raises `ModelsUnavailable`."""
    # Tied leaders are no answer and are all suggested, so their order is not worth the wait.
    shelf = shelf_for_everyone() if in_public else shelf_for(reader, taught)
    matches = rank(shelf, question, MATCHES + len(exclude), break_ties=False)
    fresh = [
        match
        for match in matches
        if match.article.id not in exclude and match.precedent.refused.isdisjoint([reader.pk, None])
    ]
    # A runner-up does not become the answer because a better article has been tried.
    return judge(fresh, may_answer=may_answer and fresh[:MATCHES] == matches[:MATCHES])
