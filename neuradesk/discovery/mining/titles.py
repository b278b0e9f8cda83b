"""Names a group of texts as a person would name the work."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import filterfalse
from pathlib import Path

from agents.intake.intent import shortened
from agents.intake.values import Kind
from knowledge import encoders
from knowledge.encoders import Floats
from knowledge.index.words import STOP_WORDS
from neuradesk.discovery.mining.cues import REMOVES, WORK, subject_terms
from neuradesk.discovery.mining.gists import plain
from neuradesk.discovery.mining.grouping import unit
from neuradesk.llm import grounding

LONGEST = 80  # characters
PHRASE_WORDS = 9
TRIED = 8
FITS = 0.5  # the least cosine between a common title and the group
FITS_WELL = 0.62  # from which it is taken, though one wording for all would fit better
FAVOUR = 0.2  # how much worse than the group's own words it may fit
DANGLING = re.compile(r"(?: (?:on|for|to|of|in|the|from|following))+$")
ALARM = re.compile(r"^\W*(?:alert|alarm|warning|critical)\W+", re.IGNORECASE)
CLAUSE = re.compile(r"[.!?,;:()](?:\s|$)|[()\"]| - |\b(?:I|[Ww]e|[Bb]ut|[Bb]ecause|so|[Dd]ue|[Pp]lease)\b")


@cache
def common_work() -> dict[str, Kind]:
    blocks = re.findall(r"\[(\w+)\]\n([^\[]+)", Path(__file__).with_name("work.txt").read_text("utf-8"))
    return {title: Kind(kind) for kind, titles in blocks for title in titles.splitlines()}


@cache
def common_vectors() -> Floats:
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
        if all(counts[term] > 1 for term in subject_terms(" ".join(re.findall(r" ([A-Z][a-z]+)", phrase))))
    }
    best = sorted(
        filterfalse(grounding.figures, scores), key=lambda phrase: (" " not in phrase, -scores[phrase])
    )[:TRIED]
    whole = [
        text for text, n in Counter(texts).items() if n > max(2, len(texts) / 2) and len(text) <= LONGEST
    ]
    whole = [ALARM.sub("", each.partition(". ")[0]).strip() for each in filterfalse(grounding.figures, whole)]
    return [re.sub(r"\b(?:my|our)\b", "the", DANGLING.sub("", each)) for each in whole or best or texts[:1]]


def phrase_in(sentence: str) -> str:
    """The few words of a sentence that say most about the work."""
    scored = (
        (2 * len(WORK.intersection(terms)) + len(terms) - 0.6 * len(phrase.split()), phrase)
        for phrase, terms in _phrases(plain(sentence))
        if not grounding.figures(phrase)
    )
    return shortened(max(scored, default=(0, sentence))[1], LONGEST)


def _objects(title: str) -> list[str]:
    """Sharing its verb is not enough: a refund of a flight is not "Refund a customer"."""
    return subject_terms(title.partition(" ")[2])


def _common_title(texts: Sequence[str], centre: Floats, needed: float) -> str:
    takes_away = sum(map(removes, texts)) > len(texts) / 2
    counts = Counter(term for text in texts for term in set(subject_terms(text)))
    if len(counts) < 2:  # "VPN" does not say whether it is wanted or broken.
        return ""
    scores = {"": 0.0}
    for fit, title in zip(common_vectors() @ centre, common_work(), strict=True):
        if fit >= needed and removes(title) == takes_away:
            used = [counts[term] >= len(texts) / 3 for term in _objects(title)]
            if any(used):  # The more of its words the texts use, the less it claims that they do not.
                scores[title] = fit + FAVOUR * sum(used) / len(used)
    return max(scores, key=scores.__getitem__)


def title_for(texts: Sequence[str], mean: Floats) -> str:
    """`texts` are a sample of the group, the most typical first."""
    centre, phrases = unit(mean), _own_words(texts)
    fits = encoders.embed(phrases) @ centre
    needed = max(FITS, min(float(fits.max()) - FAVOUR, FITS_WELL))
    return _common_title(texts, centre, needed) or shortened(phrases[int(fits.argmax())], LONGEST)


def title_of_talk(said: Sequence[str], offered: Sequence[str], mean: Floats) -> str:
    """Talk wanders, so it gets a common title, or else the best of those offered."""
    centre = unit(mean)
    return _common_title(said, centre, FITS) or offered[int((encoders.embed(offered) @ centre).argmax())]
