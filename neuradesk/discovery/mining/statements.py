"""What people say about their work: pains, stated figures, owners and sales leads."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from agents.intake.intent import shortened
from neuradesk.core.sentences import SENTENCE_END
from neuradesk.discovery.mining import cues, quantities
from neuradesk.discovery.mining.cues import any_of, subject_terms, work_terms
from neuradesk.discovery.mining.gists import PLEASANTRY, is_slight, plain
from neuradesk.discovery.mining.titles import phrase_in
from neuradesk.discovery.values import Lead, Pain, PainKind, Parsed, Passage, Source

LONGEST = 400  # characters; captions with no stops are cut here
REMEMBERED = 4  # sentences, for which "it" may still mean the same work
MARKER = re.compile(r"^(?:- |\d{1,3}\. )?(?:\[?[\d:]{4,8}\]? )?")
LABEL = re.compile(r"(?:[A-Z][\w.'-]{0,20} ){0,2}[A-Z][\w.'-]{0,20}(?: \(.{1,30}\))?: ")
INSTRUCTS = re.compile(
    r".*\byour?\b(?! know)|(?:wait|if|do not|don.t|never|always)\b|\w+(?<!ing) any\b", re.I
)
HEADER = re.compile(r">|(?:Subject|From|To|Cc|Date|Sent|Attachments): ")
REFERS_BACK = re.compile(r"(?:\w+,? ){0,2}?(?:(?-i:[Ii]t)|that|this|they|those|these|each|which)\b", re.I)
OBJECT = re.compile(r"^(?:\w+,? )?(?:I|[Ww]e) (?:\w+ ){1,2}(?:the|my|our) (\w+)")
EACH_TIME = any_of(r"(?:each|every) time|apiece")
_WHO = (
    r"(?:the )?(?P<{}>\b(?!(?:And|But|So|Now|Well|The|Currently) )[A-Z][\w&]*(?: [A-Z]\w+)?|(?i:"
    + cues.ROLES.pattern
    + "))"
)
OWNS = re.compile(
    rf"(?:(?:owned|handled|managed) by|^(?:Process )?[Oo]wner:|^Responsible:) {_WHO.format('after')}"
    rf"|{_WHO.format('before')}(?: team)? (?:owns?|(?:is|are) (?:responsible for|in charge of)|handles)\b"
)
RULE = any_of(r"should|must|shall|may|(?<!t )can(?!.t)|will|how to|recommended")
NOBODY = {"who", "nobody", "it", "that", "this", "he", "she", "they", "we", "i", "someone", "everyone"}
BUYING = any_of(
    r"interested in|(?:ask\w*|looking) (?:us )?(?:for|about|to)|wants?|would like|we.d like|request(?:ed|ing)"
    r"|evaluating|considering|send (?:us|me|over)|keen"
)
DEAL = any_of(
    r"(?:a|product) demo|a quot(?:e|ation)|(?<!my )pricing (?:for|on)|a (?:pilot|trial|proposal)|your pricing"
    r"|enterprise (?:plan|tier|edition)|(?:\d+|more|extra|additional) (?:\w+ )?seats|buying your|your product"
)
_NAME = r"[A-Z][\w&-]+(?: (?:[A-Z][\w&-]+|&)){0,3}"
COMPANY = re.compile(
    rf"\b(?:at|from|We are|We.re) (?P<named>{_NAME})"
    rf"|(?P<acting>{_NAME})(?<!We)(?<!They)(?<!he) (?:is|are|has|have|wants?|asked|would)\b"
)


@dataclass(frozen=True)
class Sentence:
    text: str
    source: Source
    heading: str  # the nearest that names some work
    opens: bool  # a passage under a new heading
    paragraph: int


def heading_of(parsed: Parsed, passage: Passage) -> str:
    """Not "Steps" or "Notes". A transcript's title names a meeting, not the work."""
    headings = [*([parsed.title] * (parsed.shape == "prose")), *passage.heading.split(" > ")]
    named = (
        re.sub(r"^(?i:re|fwd?|sop|procedure)\b[\w -]{0,6}: *|^[\d. ]+", "", each) for each in headings[::-1]
    )
    return next((plain(each) for each in named if subject_terms(each)), "")


def sentences(parsed: Parsed, fields: list[str]) -> Iterator[Sentence]:
    """Without headers, speakers' names and quoted mail."""
    last, paragraph = None, 0
    for passage in parsed.passages:
        if cues.BOUNCE.search(passage.fields.get("From", "")):
            continue
        heading = heading_of(parsed, passage)
        text = "\n".join(passage.fields.get(name, "") for name in fields) if fields else passage.text
        opens, last = bool(fields) or heading != last, heading
        for line in text.split("\n"):
            if HEADER.match(line):
                continue
            paragraph += 1
            for whole in SENTENCE_END.split(MARKER.sub("", line)):
                for piece in re.findall(rf"\S.{{0,{LONGEST}}}(?=\s|$)|\S+", _unlabelled(whole, parsed)):
                    words = piece.strip("| ")[: LONGEST + 1]
                    source = Source(file=parsed.file, locator=passage.locator, quote=words)
                    yield Sentence(words, source, heading, opens, paragraph)
                    opens = False


def _unlabelled(sentence: str, parsed: Parsed) -> str:
    """Without the "Dana:" of a speaker, but with the "Owner:" of a procedure."""
    if not (label := LABEL.match(sentence)):
        return sentence
    tells = work_terms(label[0]) or quantities.PROMISES.search(label[0]) or OWNS.match(sentence)
    return sentence if tells and parsed.shape != "transcript" else sentence[label.end() :]


def _owner(sentence: str) -> str:
    found = OWNS.search(sentence)
    owner = (found["after"] or found["before"]) if found else ""
    return owner if owner == "IT" or owner.lower() not in NOBODY else ""


def is_rule(sentence: str) -> bool:
    """It says what ought to happen. "We can wait for weeks" says what does."""
    modal = RULE.search(sentence) and not re.search(r"\b(?:I|[Ww]e|[Ii]t can|[Tt]hey can)\b", sentence)
    return bool(modal or quantities.PROMISES.search(sentence) or INSTRUCTS.match(sentence))


def _kind(sentence: str, measures: set[str], owner: str) -> PainKind | None:
    """A rule or an instruction is no pain, though what it promises may be contradicted."""
    if cues.affirms(cues.MANUAL, sentence) and not INSTRUCTS.match(sentence) and "how to" not in sentence:
        return "manual"
    if not is_rule(sentence) and cues.affirms(cues.WAITS, sentence):
        return "wait"
    if not is_rule(sentence) and cues.affirms(cues.COMPLAINS, sentence):
        return "complaint"
    if measures:
        return "frequency" if "frequency" in measures else "duration"
    return "owner" if owner else None


def _subject(sentence: str) -> str:
    """The sentence without how long, how often or how annoying, which all work has in common."""
    for cue in (quantities.DURATION, quantities.EVERY, cues.COMPLAINS, cues.WAITS):
        sentence = cue.sub(" ", sentence)
    words = (word.strip(".,;:!?") for word in plain(sentence).split())
    return " ".join(word for word in words if subject_terms(word) and word.lower() not in quantities.NUMBERS)


def _in_context(found: list[Sentence]) -> Iterator[tuple[Sentence, str, str]]:
    """Each with the sentence that named its work, and the words that say which work that is."""
    first = topic = ""
    age, paragraph = 0, None
    for sentence in found:
        text, own = sentence.text, _subject(sentence.text)
        refers, terms = REFERS_BACK.match(text), set(subject_terms(own))
        if sentence.opens:
            first = topic = ""
        elif age > REMEMBERED:
            topic = ""
        elif sentence.paragraph != paragraph and not refers and sentence.source.locator.kind != "timestamp":
            topic = first
        new = terms - set(subject_terms(topic))
        moves_on = len(new) > 3 or (len(new) > 1 and work_terms(own)) or (new and text.endswith("?"))
        if (acted_on := OBJECT.match(text)) and terms == new and len(new) > 1:  # "I water the plants daily."
            moves_on = moves_on or subject_terms(acted_on[1])
        if (moves_on and not (refers and topic and len(work_terms(own)) < 2)) or not topic:
            topic, age = text, 0
            first = first or (text if work_terms(own) else "")
        age, paragraph = age + 1, sentence.paragraph
        yield sentence, topic, own if topic is text else f"{_subject(topic)} {own}"


def pains(found: list[Sentence]) -> Iterator[Pain]:
    for sentence, topic, about in _in_context(found):
        text = sentence.text
        is_timed = EACH_TIME.search(text) and quantities.DURATION.search(text)
        is_work = is_timed or work_terms(f"{sentence.heading} {about}")
        if text.endswith("?") or PLEASANTRY.match(text) or not is_work:
            continue
        # What the reader is told to do every week is no measure of anybody's work.
        stated = [q for q in quantities.stated_in(text) if q.measure == "wait" or not INSTRUCTS.match(text)]
        owner = _owner(text)
        if (owner or not is_slight(text)) and (kind := _kind(text, {each.measure for each in stated}, owner)):
            heading = sentence.heading if work_terms(sentence.heading) else ""
            yield Pain(
                text=text,
                sources=[sentence.source],
                kind=kind,
                title=shortened(heading, 80) or phrase_in(topic),
                quantities=stated,
                owner=owner,
                about=f"{heading} {about}".strip(),
            )


def leads(found: list[Sentence]) -> Iterator[Lead]:
    """One for each passage and company."""
    seen = set()
    for sentence in found:
        if cues.affirms(BUYING, sentence.text) and DEAL.search(sentence.text):
            named = COMPANY.search(sentence.text)
            company = (named["named"] or named["acting"]) if named else ""
            if (sentence.source.locator, company) not in seen:
                seen |= {(sentence.source.locator, company), (sentence.source.locator, "")}
                yield Lead(text=sentence.text, sources=[sentence.source], company=company)
