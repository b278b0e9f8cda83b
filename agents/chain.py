"""The order of the agents: intake, knowledge, action, escalation. Any failure jumps to the last."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NoReturn

import structlog

from agents import (
    action,
    consulting,
    escalation,
    files,
    knowledge,
    outages,
    outcomes,
    overheard,
    reading,
    screening,
)
from agents.autonomy.modes import Mode, mode_of
from agents.escalation import Briefing, HandOff, Route
from agents.intake.values import Kind, Understanding
from agents.plans import TAINTED, AlreadySo, Ask, HandOver, Propose
from agents.routing import agent as routing
from agents.steps import Output, StepFailed, Steps, Superseded
from knowledge.encoders import Floats, ModelsUnavailable
from knowledge.passages import Findings
from neuradesk.connectors.base import ConnectorError
from neuradesk.core import events, revenue
from neuradesk.core.jobs import Lane
from neuradesk.core.models import Event, Queue
from neuradesk.core.prepared import Prepared
from neuradesk.incidents import bursts
from neuradesk.llm import choosing
from neuradesk.llm.values import NoAnswer
from tickets import copying, crm, feedback, lifecycle
from tickets.models import Run, Ticket

if TYPE_CHECKING:
    from agents.revenue.recognising import Matter

log = structlog.get_logger()

BROKE = "Something went wrong on my side."
CONSULTING, CONTINUED = "run.consulting", "run.continued"
LANES = {CONSULTING: Lane.LLM, CONTINUED: Lane.ACTIONS}

_run = Prepared(
    lambda pk: (
        Run.objects.select_related("ticket__requester__person")
        .annotate(has_refused=feedback.any_refusal("ticket__requester"))
        .filter(pk=pk)
    )
)


class Moved(Exception):
    """The run goes on in another lane."""


def run(event: Event) -> None:
    if chain := Chain.requested_by(event):
        with suppress(Superseded, Moved):
            chain.run()


def give_up(event: Event) -> None:
    """The job ran out of attempts, perhaps by killing its workers. So this runs no agent and no model."""
    run = _run.first(event.facts.get("run", 0))
    if run and (ticket := run.ticket.locked()).live_run == run.pk:
        private = ticket.confidential or ticket.queue is None  # What nothing could read may be private.
        lifecycle.hand_off(
            ticket, BROKE, queue=Queue.named(Queue.HR) if private else None, confidential=private
        )


class Chain:
    """Local steps take milliseconds, so they are saved together: at the end, or before a slow one."""

    def __init__(self, run: Run, event: Event) -> None:
        self.lane, self.run_id = LANES.get(event.kind, Lane.TICKETS), run.pk
        self.errand = consulting.errand(event, run.pk, "")
        self.ticket, self.steps = run.ticket, Steps(run)
        self.requester, self.private = run.ticket.requester, run.ticket.confidential
        self.request = reading.request_of(run.ticket)
        self.enclosed = files.enclosed_in(run.ticket)
        said = [self.request.text, *(reply.text for reply in self.request.replies), self.enclosed.pictures]
        self.words = "\n".join(filter(None, said))
        has_refused = getattr(run, "has_refused", True)
        self.refused = feedback.refused_for(self.words, self.requester, run.ticket) if has_refused else []
        self.understanding: Understanding | None = None
        self.findings: Findings | None = None
        self.route: Route | None = None
        self.fault: Floats | None = None

    @classmethod
    def requested_by(cls, event: Event) -> "Chain | None":
        run = _run.first(event.facts.get("run", 0))
        return cls(run, event) if run and run.ticket.live_run == run.pk else None

    def run(self) -> None:
        if not self.enclosed.are_read:
            return  # Reading the last of them starts another run.
        try:
            self._decide()
        except StepFailed as failure:
            self.escalate(HandOver(reason=_explain(failure)))

    def _decide(self) -> None:
        understanding = self.steps.take(
            "intake", files.understand, reading.directory.get(), request=self.request, enclosed=self.enclosed
        )
        intakes = understanding
        if not self.private and consulting.may_classify(self.request, understanding):
            second = self._consult("classify", consulting.understand, understanding, request=self.request)
            understanding = second or understanding
        if label := self.ticket.overheard_as:
            understanding = overheard.weighed(understanding, label)
        self._settle_on(understanding)
        kind = understanding.kind
        self.private |= understanding.private or kind is Kind.HR_CASE
        self.route = route = self._find_route(understanding)
        if route.request_type and not label:
            return self._follow_type(understanding, route)
        if matter := self._revenue_matter(understanding, intakes):
            return self._for_revenue(understanding, matter)
        if self._joins_outage(understanding, route):
            return None

        if not self.private and kind is not Kind.INJECTION:
            self.findings = self._look_up(question=self.words, kind=kind, exclude=self.refused)
        briefing = route.explain(
            escalation.brief(self.requester.name, self.request, understanding, self.findings)
        )
        if self.findings and self.findings.verdict == "answer":
            if screening.instructs(self.findings.passages[0].text):
                return self.escalate(HandOver(reason=TAINTED, queue=Queue.SECURITY))
            return self._answer(understanding, route, briefing)
        needs_a_person = label == Ticket.Overheard.ESCALATION
        if self.findings and not needs_a_person and consulting.may_answer(self.words, kind, self.findings):
            draft = self._consult("answer", consulting.answer, question=self.words, findings=self.findings)
            if draft and draft.verdict == "tainted":
                return self.escalate(HandOver(reason=TAINTED, queue=Queue.SECURITY))
            if draft and draft.verdict == "answer":
                briefing = briefing.model_copy(update={"articles": draft.citations})
                return self._answer(understanding, route, briefing, draft.labelled)

        if kind in action.OPERATIONS and not label and self._changes_lane(understanding, route):
            return None
        plan = self.steps.take(
            "action",
            action.plan,
            self.ticket,
            understanding=understanding,
            confidential=self.private,
            requester=self.request.requester,
            questions_asked=sum(reply.question is not None for reply in self.request.replies),
        )
        if isinstance(plan, HandOver):
            return self.escalate(plan)
        return self._carry_on(plan, briefing)

    def _settle_on(self, understanding: Understanding) -> None:
        self.understanding = understanding
        self.steps.withheld = (
            mode_of(understanding.kind.category, self.ticket.overheard_as) is not Mode.AUTOMATIC
        )

    def _follow_type(self, understanding: Understanding, route: Route) -> None:
        """One of the organisation's own request types: gather its fields, then hand it to its queue."""
        job = {"kind": Kind.SERVICE_REQUEST, "intent": route.request_type, "question": None}
        self._settle_on(understanding := understanding.model_copy(update=job))
        if not route.question:
            reason = f"{action.PRIVATE} {route.reason}" if self.private else route.reason
            return self.escalate(HandOver(reason=reason))
        return self._ask_for_field(understanding, route)

    def _revenue_matter(self, understanding: Understanding, intakes: Understanding) -> "Matter | None":
        """Only intake's own view that the opening words are private can be overruled."""
        if self.ticket.confidential or self.enclosed.quote or not revenue.is_enabled():
            return None
        opening = self.request.text
        if self.private and not (
            intakes.private and (self.words == opening or screening.may_be_private(opening))
        ):
            return None
        from agents.revenue.recognising import matter_of

        return matter_of(opening, understanding, reading.directory.get(), self.ticket.overheard_as)

    def _for_revenue(self, understanding: Understanding, matter: "Matter") -> None:
        from agents.revenue import filing

        self.understanding = understanding = filing.as_understood(understanding, matter, self.request.text)
        self.route, self.steps.withheld, self.private = filing.route_for(matter), True, False
        self.findings = self._look_up(question=self.words, kind=understanding.kind, exclude=self.refused)
        if self.findings.verdict == "answer" and screening.instructs(self.findings.passages[0].text):
            return self.escalate(HandOver(reason=TAINTED, queue=Queue.SECURITY))
        return self._gather(matter, understanding, self.route, self.findings)

    def escalate(self, plan: HandOver) -> None:
        unread = self.understanding is None
        private = self.private or (
            unread and bool(self.enclosed.quote or screening.may_be_private(self.words))
        )
        hand_off = self.steps.take(
            "escalation",
            escalation.escalate,
            self.requester.name,
            self.request,
            reason=plan.reason,
            confidential=private,
            queue=plan.queue,
            understanding=self.understanding,
            findings=self.findings,
            route=self.route,
        )
        self._hand_off(hand_off, private, plan)

    # The rest uses what the desk has learned, or changes the ticket, so `Rehearsal` has its own.

    def _find_route(self, understanding: Understanding) -> Route:
        return routing.route(self.ticket, self.request, understanding, self.private)

    def _look_up(self, **inputs: Any) -> Findings:
        if self.ticket.overheard_as:
            return self.steps.take("knowledge", overheard.look_up, self.ticket, **inputs)
        return self.steps.take("knowledge", knowledge.look_up, self.requester, **inputs)

    def _joins_outage(self, understanding: Understanding, route: Route) -> bool:
        self.fault = None if self.private else outages.fault_in(self.request, understanding)
        if self.ticket.overheard_as or not (incident := outages.known(self.fault, understanding)):
            return False
        briefing = route.explain(escalation.brief(self.requester.name, self.request, understanding, None))
        with self.steps.commit() as ticket:
            return outcomes.join(ticket, incident, understanding, route.queue, briefing)

    def _answer(self, understanding: Understanding, route: Route, briefing: Briefing, text: str = "") -> None:
        with self._ending() as ticket:
            outcomes.answer(ticket, understanding, route.queue, briefing, text)

    def _gather(
        self, matter: "Matter", understanding: Understanding, route: Route, findings: Findings
    ) -> None:
        """The step is saved with its outcome or not at all, since what is saved of it holds no CRM data."""
        from agents.revenue import agent, filing

        if self.lane is Lane.TICKETS:
            self._move(CONSULTING if choosing.is_available() else CONTINUED)
        errand = replace(self.errand, step=crm.NODE) if self.lane is Lane.LLM else None
        try:
            gathered = self.steps.take(
                crm.NODE, agent.gather, self.ticket, errand, matter=matter, words=self.words
            )
        except StepFailed as failure:
            if not isinstance(failure.__cause__, ConnectorError):
                raise
            return self.escalate(HandOver(reason=filing.CRM_AWAY))  # The CRM's own words may name a record.
        briefing = route.explain(escalation.brief(self.requester.name, self.request, understanding, None))
        with self.steps.commit() as ticket:
            return filing.file(ticket, understanding, briefing, findings, gathered)

    def _move(self, kind: str) -> NoReturn:
        with self.steps.commit() as ticket:
            events.record(kind, ticket.pk, run=ticket.live_run)
        raise Moved

    def _changes_lane(self, understanding: Understanding, route: Route) -> bool:
        if self.lane is Lane.ACTIONS:
            return False
        with self.steps.commit() as self.ticket:
            outcomes.triage(self.ticket, understanding, route.queue, self.private)
            copying.pause_unchosen(self.ticket)
            if understanding.question is None:  # The next step waits on the directory: not in this lane.
                events.record(CONTINUED, self.ticket.pk, run=self.ticket.live_run)
        return understanding.question is None

    def _carry_on(self, plan: Propose | Ask | AlreadySo, briefing: Briefing) -> None:
        with self.steps.commit() as ticket:
            outcomes.carry_on(ticket, plan, briefing)

    def _ask_for_field(self, understanding: Understanding, route: Route) -> None:
        briefing = route.explain(escalation.brief(self.requester.name, self.request, understanding, None))
        with self.steps.commit() as ticket:
            outcomes.triage(ticket, understanding, route.queue, self.private)
            outcomes.ask_for_field(ticket, route, briefing)

    def _hand_off(self, hand_off: HandOff, private: bool, plan: HandOver) -> None:
        with self._ending() as ticket:
            outcomes.hand_off(ticket, self.understanding, hand_off, private, plan.alongside)
            consulting.ask_for_summary(ticket, self.run_id, self.understanding)

    @contextmanager
    def _ending(self) -> Iterator[Ticket]:
        """Answered or not, a fault may be one of many."""
        with self.steps.commit() as ticket:
            yield ticket
            if self.fault is not None:
                bursts.note(ticket, self.fault)

    def _consult(
        self, node: str, agent: Callable[..., Output], *context: Any, **inputs: Any
    ) -> Output | None:
        """A step that asks a language model, in that lane only. With None, the local path carries on."""
        if node not in self.steps and self.lane is not Lane.LLM:
            if self.lane is Lane.ACTIONS or not choosing.is_available():
                return None
            self._move(CONSULTING)
        try:
            return self.steps.take(node, agent, replace(self.errand, step=node), *context, **inputs)
        except StepFailed as failure:
            if failure.__cause__ and not isinstance(failure.__cause__, NoAnswer):
                log.error("step failed", node=node, exc_info=failure.__cause__)
            return None


def _explain(failure: StepFailed) -> str:
    match failure.__cause__:
        case ModelsUnavailable():
            return "My language models aren't available, so I can't work on this myself."
        case ConnectorError() as error:
            return f"{error} Nothing was changed."
    log.error("step failed", node=str(failure), exc_info=failure.__cause__)
    return BROKE
