"""Reads and works out again the values that a return rests on."""

from collections.abc import Iterator, Sequence

from neuradesk.core.sentences import SENTENCE_END
from neuradesk.discovery.checking.library import Span
from neuradesk.discovery.mining.counting import MONTH
from neuradesk.discovery.mining.quantities import stated_in
from neuradesk.discovery.values import Input, Measure
from neuradesk.llm.grounding import find_quote

# The sentence around "two days" says whether they are work or waiting.
SENTENCES: dict[Measure, str] = {
    "frequency": "It takes 1 hour, {}",
    "minutes": "We spend {}",
    "wait": "We wait {}",
}
ROUNDING = 0.0051  # An input is shown to two places.


def says(words: str, measure: Measure, value: float, spans: Sequence[Span]) -> bool:
    """Whether a quote holds these words, and they come to this value."""
    read = stated_in(SENTENCES[measure].format(words))
    right = any(each.measure == measure and abs(each.value - value) < ROUNDING for each in read)
    return right and any(find_quote(words, span.quote) for span in spans)


def follows(given: Input, words: str, spans: Sequence[Span], frequency: float, months: float) -> bool:
    """From its figures, which are checked already, or else from the `words` that it quotes."""
    figures = {figure.how: figure.value for figure in given.figures}
    if given.name == "frequency" and "count" in figures:
        if "days_spanned" in figures:
            return abs(given.value - figures["count"] / figures["days_spanned"] * MONTH) < ROUNDING
        return given.basis == "assumed" and abs(given.value - figures["count"] / months) < ROUNDING
    if given.name == "minutes" and "median_minutes" in figures:
        return given.value == figures["median_minutes"]
    if given.name not in ("frequency", "minutes"):
        return False
    if says(words, given.name, given.value, spans):
        return True
    # "Three hours every Friday", shared among a month's requests. Both factors were rounded.
    slack = ROUNDING * (given.value + frequency + 1)
    return given.name == "minutes" and any(abs(given.value * frequency - m) < slack for m in _loads(spans))


def _loads(spans: Sequence[Span]) -> Iterator[float]:
    """Minutes a month, by each sentence that is quoted from."""
    for span in spans:
        start = SENTENCE_END.split(span.before.rpartition("\n")[2])[-1]
        sentence = start + SENTENCE_END.split(span.quote + span.after.partition("\n")[0])[0]
        rounds = {each.measure: each.value for each in stated_in(sentence) if each.batch}
        if "frequency" in rounds and "minutes" in rounds:
            yield rounds["frequency"] * rounds["minutes"]
