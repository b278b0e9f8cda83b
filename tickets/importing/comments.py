"""A row's replies and notes. One that the file does not call public stays among staff."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime

from neuradesk.core.masking import masked
from neuradesk.core.text import checked_text
from neuradesk.documents.dates import Dates
from tickets.importing.sources import flattened, from_json

MAX_CHARACTERS = 200_000
JIRA = re.compile(r"(\d[^;\n]{4,30}\d:\d\d[^;\n]{0,12});([^;\n]{0,200});(.*)", re.DOTALL)  # when;who;what


@dataclass(frozen=True, slots=True)
class Comment:
    text: str
    author: str | None = ""  # An address or a name. None for the desk itself.
    created: datetime | None = None
    internal: bool = True
    for_hr: bool = False


def comments_in(cells: Iterable[str], row: Mapping[str, str], dates: Dates) -> Iterator[Comment]:
    for cell in filter(None, cells):
        if cell.startswith("[{") and isinstance(listed := from_json(cell), list):
            for each in listed:
                yield _listed(flattened(each if isinstance(each, dict) else {"text": each}), row, dates)
        elif found := JIRA.fullmatch(cell):
            yield Comment(_clean(found[3]), _clean(found[2]), dates.read(found[1]))
        else:
            yield Comment(_clean(cell))


def _listed(cells: Mapping[str, str], row: Mapping[str, str], dates: Dates) -> Comment:
    def first(*names: str) -> str:
        return next(filter(None, map(cells.get, names)), "")

    # Zendesk and Freshservice name an author by id, and give addresses only for the ticket's own people.
    roles = ("requester", "assignee", "submitter")
    addresses = {row.get(f"{role} id") or None: row.get(f"{role} email", "") for role in roles}
    author = first("author email", "from_email", "author") or addresses.get(first("author_id", "user_id"), "")
    when = first("created_at", "created")
    is_public = cells.get("public") == "true" or "false" in (cells.get("private"), cells.get("internal"))
    return Comment(
        text=_clean(first("text", "plain_body", "body_text", "body")),
        author=None if cells.get("automatic") == "true" else _clean(author),
        created=dates.read(when) if when else None,
        internal=not is_public,
        for_hr=cells.get("for_hr") == "true",
    )


def _clean(text: str) -> str:
    return masked(checked_text(text, limit=MAX_CHARACTERS, required=False))
