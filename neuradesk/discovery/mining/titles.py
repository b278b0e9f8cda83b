"""Names a group of texts as a person would name the work."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from agents.intake.intent import shortened
from agents.intake.values import Kind
from knowledge import encoders
from knowledge.encoders import Floats
from knowledge.index.words import STOP_WORDS
from neuradesk.discovery.mining.cues import REMOVES, WORK, subject_terms
from neuradesk.discovery.mining.gists import plain
from neuradesk.discovery.mining.grouping import unit
from neuradesk.discovery.values import Pain

LONGEST = 80  # characters
PHRASE_WORDS = 9
TRIED = 8
FITS = 0.5  # the least cosine between a common title and the group
FAVOUR = 0.2  # how much worse than the group's own words it may fit
DANGLING = re.compile(r"(?: (?:on|for|to|of|in|the|from|following))+$")
CLAUSE = re.compile(r"[.!?,;:()](?:\s|$)|[()]| - |\b(?:I|[Ww]e|[Bb]ut|[Bb]ecause|so|[Dd]ue|[Pp]lease)\b")


@cache
def common_work() -> dict[str, Kind]:
    blocks = re.findall(r"\[(\w+)\]\n([^\[]+)", Path(__file__).with_name("work.txt").read_text("utf-8"))
    return {title: Kind(kind) for kind, titles in blocks for title in titles.splitlines()}


@cache
def _common_vectors() -> Floats:
    return encoders.embed(list(common_work()))


def removes(text: str) -> bool:
    """The encoder hardly tells giving from taking away."""
    return bool(REMOVES.search(" ".join(text.split()[:8])))


def _phrases(text: str) -> Iterator[tuple[str, list[str]]]:
    """Each run of a few words that starts and ends with one that means something, and its terms."""
    for clause in CLAUSE.split(text):
        words = clause.split()[:40]
        meant = [subject_terms(word) for word in words]
        ends = [at for at, word in enumerate(words) if meant[at] and word.lower() not in STOP_WORDS]
        # A name such as "Google Ads campaign" stays whole.
        for first in (at for at in ends if at - 1 not in ends or at % PHRASE_WORDS == 0):
            for last in (at for at in ends if first <= at < first + PHRASE_WORDS and at + 1 not in ends):
                yield " ".join(words[first : last + 1]), [t for each in meant[first : last + 1] for t in each]


def _own_words(texts: Sequence[str]) -> list[str]:
    """Phrases of the words that the texts share, so with no one writer's names and places."""
    counts = Counter(term for text in texts for term in set(subject_terms(text)))
    usual = min(max(1.5, len(texts) / 4), len(texts) - 0.5)
    scores = {
        phrase: sum(counts[term] - usual for term in set(terms)) - 0.01 * len(phrase.split())
        for text in dict.fromkeys(texts)
        for phrase, terms in _phrases(text)
    }
    best = sorted(scores, key=lambda phrase: (" " not in phrase, -scores[phrase]))[:TRIED]
    whole = [text for text, n in Counter(texts).items() if n > len(texts) / 2 and len(text) <= LONGEST]
    return [re.sub(r"\b(?:my|our)\b", "the", DANGLING.sub("", each)) for each in whole or best or texts[:1]]


def phrase_in(sentence: str) -> str:
    """The few words of a sentence that say most about the work."""
    scored = (
        (2 * len(WORK.intersection(terms)) + len(terms) - 0.6 * len(phrase.split()), phrase)
        for phrase, terms in _phrases(plain(sentence))
    )
    return shortened(max(scored, default=(0, sentence))[1], LONGEST)


def _objects(title: str) -> list[str]:
    """Sharing its verb is not enough: a refund of a flight is not "Refund a customer"."""
    return subject_terms(title.partition(" ")[2])


def _common_title(texts: Sequence[str], centre: Floats, needed: float) -> str:
    takes_away = sum(map(removes, texts)) > len(texts) / 2
    counts = Counter(term for text in texts for term in set(subject_terms(text)))
    for fit, title in sorted(zip(_common_vectors() @ centre, common_work(), strict=True), reverse=True)[:5]:
        shared = max((counts[term] for term in _objects(title)), default=0) >= len(texts) / 3
        if fit >= needed and shared and removes(title) == takes_away:
            return title
    return ""


def title_for(texts: Sequence[str], mean: Floats) -> str:
    """`texts` are a sample of the group, the most typical first."""
    centre, phrases = unit(mean), _own_words(texts)
    fits = encoders.embed(phrases) @ centre
    needed = max(FITS, float(fits.max()) - FAVOUR)
    return _common_title(texts, centre, needed) or shortened(phrases[int(fits.argmax())], LONGEST)


def title_of_talk(pains: Sequence[Pain], mean: Floats) -> str:
    """Talk wanders, so a common title or a heading is better than its own words."""
    centre = unit(mean)
    if common := _common_title([each.about or each.text for each in pains], centre, FITS):
        return common
    phrases = _own_words([plain(each.text) or each.title for each in pains])
    phrases += dict.fromkeys(each.title for each in pains)
    return shortened(phrases[int((encoders.embed(phrases) @ centre).argmax())], LONGEST)
