"""The four tools, which a model and the fixed plan both use. They only read, and note what they found."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Any
from uuid import UUID, uuid4

from django.utils.translation import gettext as _
from pydantic import BaseModel, JsonValue

from agents import screening
from agents.intake.corpus import familiar
from agents.revenue import accounts
from knowledge.answering import consult
from knowledge.passages import Passage
from neuradesk.connectors import crm_wording
from neuradesk.connectors.crm import CrmReader
from neuradesk.core.errors import Invalid, Refusal
from neuradesk.core.models import Member
from neuradesk.documents.locators import Lines
from neuradesk.llm import grounding

MOST_CALLS = 5
WHOLE = Lines(first=1, last=1).model_dump()  # A record is one line.
LONGEST_SUBJECT, MOST_DAYS = 120, 30


class Entities(BaseModel):
    """Lists the company names, amounts and dates in the message."""

    with_figures: bool


class Account(BaseModel):
    """Looks up one account in the CRM, with its open deals. Give company names as the message spells them."""

    names: list[str]


class Playbooks(BaseModel):
    """Searches the team's playbooks and policies."""

    query: str


class Task(BaseModel):
    """Proposes one follow-up task on the account that was found. A person decides whether it is made."""

    subject: str
    due_in_days: int


@dataclass
class Toolbox:
    words: str
    crm: CrmReader | None
    reader: Member | None  # Whose articles are searched.
    today: date
    home: str  # Where a record with no page of its own is shown.
    id: UUID = field(default_factory=uuid4)
    calls: list[dict[str, Any]] = field(default_factory=list)
    match: accounts.Match | None = None
    task: tuple[str, date] | None = None
    sources: list[Passage] = field(default_factory=list)  # Numbered from 1, for citing.

    @property
    def tools(self) -> dict[str, tuple[type[BaseModel], Callable[[Any], JsonValue]]]:
        return {
            "extract_entities": (Entities, self._extract),
            "look_up_account": (Account, self._look_up),
            "search_playbooks": (Playbooks, self._search),
            "propose_task": (Task, self._propose),
        }

    @property
    def records(self) -> list[Passage]:
        return [source for source in self.sources if source.article == self.id]

    @property
    def playbooks(self) -> list[Passage]:
        return [source for source in self.sources if source.article != self.id]

    def call(self, tool: str, arguments: BaseModel) -> JsonValue:
        try:
            result = self.tools[tool][1](arguments)
        except Refusal as refusal:
            result = str(refusal)
        self.calls.append({"tool": tool, "arguments": arguments.model_dump(mode="json"), "result": result})
        return result

    def _extract(self, asked: Entities) -> JsonValue:
        figures = sorted(grounding.figures(self.words))[:20] if asked.with_figures else []
        return {"names": [*accounts.names_in(self.words)], "figures": [*figures]}

    def _look_up(self, asked: Account) -> JsonValue:
        if self.match and self.match.overview:
            raise Invalid("found", "The account has been found already.")
        if not all(accounts.is_in(name, self.words) for name in asked.names):
            raise Invalid("guessed", "Give only names that the message holds.")
        if self.crm is None:
            self.match = accounts.Match(remark=_("No CRM is connected."))
        else:  # With the message's own names, so that a model cannot choose between two by leaving one out.
            names = dict.fromkeys([*accounts.names_in(self.words), *asked.names])
            self.match = accounts.find(self.crm, list(names), self.words)
        if (overview := self.match.overview) is None:
            return self.match.remark
        account, deals = overview.account, crm_wording.open_deals(overview)[: crm_wording.MOST_SHOWN]
        found = [self._record(account.id, account.name, account.url, crm_wording.of_account(account))]
        found += [self._record(each.id, each.name, each.url, crm_wording.of_deal(each)) for each in deals]
        return self._numbered(found)

    def _search(self, asked: Playbooks) -> JsonValue:
        found = consult(asked.query, self.reader, may_answer=False).passages if self.reader else ()
        return self._numbered([passage for passage in found if not screening.instructs(passage.text)])

    def _propose(self, asked: Task) -> JsonValue:
        subject = " ".join(asked.subject.split())
        if self.task or not (self.match and self.match.overview):
            raise Invalid("no_task", "One task can be proposed, once an account has been found.")
        if not (0 < len(subject) <= LONGEST_SUBJECT and 0 <= asked.due_in_days <= MOST_DAYS):
            raise Invalid("invalid", f"At most {LONGEST_SUBJECT} characters, and {MOST_DAYS} days.")
        if grounding.unsupported(subject, [self.words, *map(in_full, self.sources)], familiar()):
            raise Invalid("ungrounded", "Use only the names, dates and amounts that you were given.")
        self.task = subject, self.today + timedelta(days=asked.due_in_days)
        return "It will be put to the team."

    def _record(self, key: str, name: str, url: str, text: str) -> Passage:
        """Cited as an article is. The context that it is kept in stands for the article."""
        place = {"source": f"crm:{key}", "url": url or self.home, "article": self.id, "locator": WHOLE}
        return Passage.model_validate(place | {"title": "CRM", "heading": name, "text": text, "score": 1})

    def _numbered(self, found: list[Passage]) -> JsonValue:
        """`article` lets `tickets.quoting` withhold a passage from a trace."""
        shown: list[JsonValue] = []
        for passage in found:
            known = [(source.url, source.text) for source in self.sources]
            if (key := (passage.url, passage.text)) not in known:
                self.sources.append(passage)
            article = {} if passage.article == self.id else {"article": str(passage.article)}
            shown.append({"source": [*known, key].index(key) + 1, "text": in_full(passage), **article})
        return shown


def in_full(source: Passage) -> str:
    return f"{source.title}\n{source.heading}\n{source.text}"
