"""A run with its steps and model calls, as the page, the API and the export all tell it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from neuradesk.llm.models import Call
from neuradesk.llm.values import Outcome
from tickets import timeline
from tickets.models import Run, Step

# What a model does for a run that is no step of it.
ERRANDS = {
    "picture": _("Asked a language model to describe a picture"),
    "summary": _("Asked a language model for a summary for staff"),
    "reply": _("Staff asked a language model to draft a reply"),
}


@dataclass(frozen=True)
class Usage:
    """Sums of what is known. With any `unpriced` call, the cost is only a floor."""

    calls: int
    unpriced: int
    tokens_in: int
    tokens_out: int
    cost: Decimal

    @classmethod
    def of(cls, calls: Sequence[Call]) -> "Usage":
        return cls(
            calls=len(calls),
            unpriced=sum(call.cost is None for call in calls),
            tokens_in=sum(call.tokens_in or 0 for call in calls),
            tokens_out=sum(call.tokens_out or 0 for call in calls),
            cost=sum((call.cost for call in calls if call.cost), Decimal(0)),
        )

    @property
    def known_cost(self) -> Decimal | None:
        """None where nothing was seen to cost anything, and yet something may have."""
        return None if self.unpriced and not self.cost else self.cost


@dataclass(frozen=True)
class Stage:
    """A line of the timeline: a step with its calls, or an errand's calls, which no saved step holds."""

    name: str
    step: Step | None
    calls: list[Call]

    @property
    def started_at(self) -> datetime:
        return self.step.started_at if self.step else self.calls[0].created_at

    @property
    def milliseconds(self) -> float:
        return self.step.milliseconds if self.step else sum(call.milliseconds for call in self.calls)

    @property
    def failed(self) -> bool:
        return self.step.failed if self.step else has_failed(self.calls[-1])

    @property
    def sentence(self) -> str:
        return timeline.plain(self.step) if self.step else str((timeline.PLAIN_STEPS | ERRANDS)[self.name])

    @property
    def passages(self) -> list[dict[str, Any]]:
        """Those that it found or cited."""
        output = self.step.output if self.step else {}
        return output.get("passages") or output.get("citations") or []

    def goes_on_with(self, call: Call) -> bool:
        """A draft is written and then checked. Writing again begins another."""
        return call.step == self.name and call.program != self.calls[0].program


@dataclass(frozen=True)
class Trace:
    run: Run
    steps: list[Step]
    calls: list[Call]

    @property
    def stages(self) -> list[Stage]:
        stages = {step.node: Stage(step.node, step, []) for step in self.steps}
        apart: list[Stage] = []
        for call in self.calls:
            if call.step in stages:
                stages[call.step].calls.append(call)
            elif apart and apart[-1].goes_on_with(call):
                apart[-1].calls.append(call)
            else:
                apart.append(Stage(call.step, None, [call]))
        return sorted([*stages.values(), *apart], key=lambda stage: stage.started_at)

    @property
    def usage(self) -> Usage:
        return Usage.of(self.calls)

    @property
    def milliseconds(self) -> float:
        """Spent in steps, so without the waits between them."""
        return sum(step.milliseconds for step in self.steps)

    @property
    def ended_at(self) -> datetime:
        ends = [step.started_at + timedelta(milliseconds=step.milliseconds) for step in self.steps]
        return max([self.run.created_at, *ends])

    @property
    def failed(self) -> bool:
        return any(step.failed for step in self.steps) or any(map(has_failed, self.calls))

    @property
    def url(self) -> str:
        return f"{reverse('ticket-trace', args=[self.run.ticket_id])}#run-{self.run.pk}"

    @property
    def outcome(self) -> str:
        if self.run.ticket.live_run == self.run.pk:
            return str(_("Under way"))
        return timeline.plain(self.steps[-1]) if self.steps else str(_("No steps to show"))


def has_failed(call: Call) -> bool:
    return call.outcome not in (Outcome.OK, Outcome.STARTED)


def traces_of(runs: Sequence[Run], steps: Iterable[Step]) -> list[Trace]:
    """`steps` are theirs, as the reader may see them."""
    taken: defaultdict[int, list[Step]] = defaultdict(list)
    made: defaultdict[int | None, list[Call]] = defaultdict(list)
    for step in steps:
        taken[step.run_id].append(step)
    for call in Call.objects.filter(run__in=[run.pk for run in runs]).order_by("pk"):
        made[call.run].append(call)
    return [Trace(run, taken[run.pk], made[run.pk]) for run in runs]
