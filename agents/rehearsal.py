"""Takes a past ticket's opening words through the chain as if they came today, and changes nothing."""

from collections.abc import Callable
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from functools import partial
from typing import Any, NoReturn

from django.utils import timezone

from agents import files, knowledge, reading
from agents.autonomy.models import Intention
from agents.chain import Chain
from agents.escalation import Briefing, HandOff, Route
from agents.intake.values import Kind, Understanding
from agents.plans import AlreadySo, Ask, HandOver, Propose
from agents.routing import agent as routing
from agents.routing.model import Model
from agents.steps import Output, StepFailed, Steps
from knowledge.passages import Findings, Passage
from neuradesk.llm.client import Errand
from tickets import articles, proposals
from tickets.models import Run, Ticket

Act = Intention.Act


@dataclass(frozen=True)
class Decision:
    category: str
    act: Act
    queue: str
    text: str
    citations: tuple[Passage, ...]


def rehearse(ticket: Ticket, router: Model | None, with_llm: bool = False) -> Decision:
    """`router` stands in for the learned one, which has probably seen this ticket. May read a directory."""
    (rehearsal := Rehearsal(ticket, router, with_llm)).run()
    return rehearsal.decision


class UnsavedSteps(Steps):
    def __init__(self, ticket: Ticket) -> None:
        self._run, self._saved, self._unsaved = Run(ticket=ticket), {}, []

    def commit(self) -> NoReturn:
        raise RuntimeError("A rehearsal saves nothing.")


class Rehearsal(Chain):
    decision: Decision

    def __init__(self, ticket: Ticket, router: Model | None, with_llm: bool) -> None:
        self.ticket = ticket = copy(ticket)
        ticket.created_at = timezone.now()  # Or "tomorrow" would be long past.
        self.router, self.with_llm = router, with_llm
        self.steps, self.errand = UnsavedSteps(ticket), Errand()
        self.requester, self.private = ticket.requester, ticket.confidential
        self.request = reading.request_of(ticket).model_copy(update={"replies": ()})
        self.words, self.enclosed = self.request.text, files.Enclosed()
        self.refused = articles.written_from(ticket)

    def _find_route(self, understanding: Understanding) -> Route:
        rules = partial(routing.rules_with, self.router)
        return routing.route(self.ticket, self.request, understanding, self.private, rules)

    def _look_up(self, **inputs: Any) -> Findings:
        return self.steps.take("knowledge", knowledge.look_up, self.requester, taught=False, **inputs)

    def _joins_outage(self, understanding: Understanding, route: Route) -> bool:
        return False  # Today's outages are not that day's.

    def _answer(self, understanding: Understanding, route: Route, briefing: Briefing, text: str = "") -> None:
        self._note(Act.ANSWER, text or briefing.articles[0].text, briefing.articles)

    def _gather(self, matter: object, understanding: Understanding, route: Route, findings: Findings) -> None:
        """Today's CRM is not that day's, and whoever reads a replay may not see it."""
        self._note(Act.HAND_OVER, route.why, queue=route.queue)

    def _changes_lane(self, understanding: Understanding, route: Route) -> bool:
        return False

    def _carry_on(self, plan: Propose | Ask | AlreadySo, briefing: Briefing) -> None:
        match plan:
            case Ask():
                self._note(Act.ASK, plan.question.text)
            case AlreadySo():
                self._note(Act.ALREADY_SO, plan.text)
            case Propose():
                draft = proposals.drafter(self.ticket, plan.before).draft(plan.operation, plan.arguments)
                self._note(Act.PROPOSE, str(draft))

    def _ask_for_field(self, understanding: Understanding, route: Route) -> None:
        self._note(Act.ASK, route.question)

    def _hand_off(self, hand_off: HandOff, private: bool, plan: HandOver) -> None:
        self._note(Act.HAND_OVER, hand_off.reason, queue=hand_off.queue)

    def _consult(
        self, node: str, agent: Callable[..., Output], *context: Any, **inputs: Any
    ) -> Output | None:
        with suppress(StepFailed):
            if self.with_llm and Ticket.fit_to_send_out().filter(pk=self.ticket.pk).exists():
                return self.steps.take(node, agent, self.errand, *context, **inputs)
        return None

    def _note(self, act: Act, text: str, citations: tuple[Passage, ...] = (), queue: str = "") -> None:
        kind = self.understanding.kind if self.understanding else Kind.UNCLEAR
        self.decision = Decision(kind.category, act, queue, text, citations)
