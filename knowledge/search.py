"""Search as a person does it: the articles worth a look, best first."""

from knowledge.index.catalogue import shelf_for
from knowledge.passages import Passage
from knowledge.ranking import Match, rank
from neuradesk.core.models import Member

MAX_QUERY_CHARACTERS = 10_000

# Gibberish shares no word with an article, yet its vector always lands somewhere near one.
SIMILAR_WITHOUT_WORDS = 0.35


def _related(match: Match) -> bool:
    return match.coverage > 0 or bool(match.precedent.helped) or match.similarity >= SIMILAR_WITHOUT_WORDS


def search(query: str, reader: Member, limit: int = 10, taught: bool = True) -> list[Passage]:
    """One passage for each article. Raises `ModelsUnavailable`."""
    return [match.passage() for match in rank(shelf_for(reader, taught), query, limit) if _related(match)]
