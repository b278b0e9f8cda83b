"""Which fields of an export hold the request, its dates and its durations."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from statistics import mean, median

from neuradesk.discovery.figures import UNIT, day_in, minutes_in, words_of
from neuradesk.discovery.mining.cues import ASKS, CHORES, any_of
from neuradesk.discovery.values import Columns, Passage
from neuradesk.documents.dates import SERIAL

SAMPLE = 300
LONGEST_WORK = 4 * 60  # minutes; a longer "duration" is time that passed, not time that was worked
ARTICLE = 1200  # characters

SUBJECT = any_of(r"subject|title|summary|short description|betreff|assunto|asunto|objet")
BODY = any_of(r"description|text|body|message|question|request|issue|problem|details?|complaint|comments?")
NOT_TEXT = any_of(
    r"answer|resolution|solution|reply|response|label|category|type|queue|status|name|by|requester|assignee"
    r"|agent|author|group|team|department|id|url|e ?mail|company|address|speaker"
)
KIND = any_of(r"category|subcategory|(?:issue|request) type")
OF_TICKETS = any_of(
    r"tickets?|requester|reporter|assignee|assigned|priority|incident|issue|complaint|request"
    r"|case (?:no|number|id)|call(?:er|ed)|[ei]nquiry"
)
ID = re.compile(r"(?:(?:ticket|issue|case|request|incident) )?(?:id|key|number|no|ref|reference)|ticket")
OPENED = any_of(r"created?|opened|open|submitted|received|reported|raised|logged")
CLOSED = any_of(r"closed?|resolved|solved|completed|resolution|resolutiondate")
NOT_OPENED = any_of(r"due|updated|modified|birth|expir\w+")
WORKED = any_of(r"spent|timespent|handl\w+|effort|work(?:ed)?|labou?r|touch")
WAITED = any_of(r"resol\w+|wait\w*|elapsed|turnaround|close|open|age|lead")
NOT_DURATION = any_of(r"sla|target|estimated?|response|reply")


def _cells(passages: Sequence[Passage]) -> dict[str, list[str]]:
    cells = defaultdict(list)
    for passage in passages[:: max(1, len(passages) // SAMPLE)]:
        for name, value in passage.fields.items():
            cells[name].append(value)
    most = max(map(len, cells.values()), default=0)
    return {name: values for name, values in cells.items() if len(values) >= most / 5}


def _mostly(test: Callable[[str], object], values: list[str]) -> bool:
    return mean(bool(test(value)) for value in values) >= 0.7


def _text(cells: dict[str, list[str]]) -> list[str]:
    """A body and a subject, by their names. Failing those the wordiest field, or else a category."""
    words = {name: mean(len(re.findall(r"[^\W\d]{2,}", v[:2000])) for v in cells[name]) for name in cells}
    names = sorted((name for name in cells if words[name] >= 1), key=lambda name: -words[name])
    kinds = [name for name in names if KIND.search(words_of(name))]
    names = [name for name in names if not NOT_TEXT.search(words_of(name)[-20:])]
    subjects = [name for name in names if SUBJECT.search(words_of(name))]
    bodies = [name for name in names if BODY.search(words_of(name)) and name not in subjects]
    bodies.sort(key=lambda name: "comment" in name.lower())
    return bodies[:1] + subjects[:1] or [name for name in names[:1] if words[name] >= 3] or kinds[:1]


def _durations(cells: dict[str, list[str]]) -> tuple[str, str]:
    worked = waited = ""
    for name, values in cells.items():
        minutes = list(filter(None, (minutes_in(value, name) for value in values)))
        said = words_of(name)
        if len(minutes) < len(values) / 2 or NOT_DURATION.search(said) or said in ("time", "hour", "day"):
            continue
        if WORKED.search(said) and "day" not in said:
            worked = name
        elif WAITED.search(said) or ("duration" in said and median(minutes) > LONGEST_WORK):
            waited = waited or name
        elif re.search(r"duration|\bmin|hours", said):
            worked = worked or name
    return worked, waited


def _are_dates(name: str, values: list[str]) -> bool:
    """Excel's day numbers look like ticket numbers, so the column's name must say which they are."""
    said = words_of(name)
    if _mostly(SERIAL.fullmatch, values):
        named = OPENED.search(said) or CLOSED.search(said) or "date" in said.split()
        return bool(named) and not UNIT.search(said) and not {"by", "id", "time"} & set(said.split())
    return _mostly(day_in, values)


def find_columns(passages: Sequence[Passage]) -> Columns:
    cells = _cells(passages)
    dates = [
        name for name in cells if _are_dates(name, cells[name]) and not NOT_OPENED.search(words_of(name))
    ]
    closed = [name for name in dates if CLOSED.search(words_of(name))]
    opened = sorted(dates, key=lambda name: (name in closed, not OPENED.search(words_of(name))))
    rest = {name: values for name, values in cells.items() if name not in dates}
    minutes, waited = _durations(rest)
    return Columns(
        text=_text(rest),
        id=next((name for name in rest if ID.fullmatch(words_of(name))), ""),
        opened=next(iter(opened), ""),
        minutes=minutes,
        waited=waited,
        closed=next((name for name in closed if name != opened[0] and not waited), ""),
    )


def holds_requests(passages: Sequence[Passage], columns: Columns) -> bool:
    """Unlike a price list, a transcript or a set of articles."""
    cells = _cells(passages)
    names = words_of(" ".join(cells))
    if not columns.text or "speaker" in names:
        return False
    if OF_TICKETS.search(names) or (columns.opened and WORKED.search(words_of(columns.minutes))):
        return True
    if median(map(len, cells[columns.text[0]])) > ARTICLE and not (columns.opened or "subject" in names):
        return False
    shares = (
        mean(bool(ASKS.search(text) or CHORES.search(text) or "?" in text) for text in cells[name])
        for name in columns.text
    )
    return max(shares) >= 0.3
