"""Asks each model in turn until one answers. It waits on the network: never call it in a transaction."""

import json
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from uuid import UUID

import structlog
from django.conf import settings

from neuradesk.llm import breaker, choosing, ledger, wire
from neuradesk.llm.models import Call
from neuradesk.llm.providers import Provider, Route, Tier
from neuradesk.llm.values import NoAnswer, Outcome, Prompt, Reply

log = structlog.get_logger()

PROBE = Prompt(
    "Reply in JSON.",
    ("Set ready to true.",),
    {
        "type": "object",
        "properties": {"ready": {"type": "boolean"}},
        "required": ["ready"],
        "additionalProperties": False,
    },
)


@dataclass(frozen=True)
class Errand:
    """One piece of work. All its calls, with their fallbacks and waits, share one deadline."""

    subject: UUID | None = None
    private: bool = False
    seconds: float = field(default_factory=lambda: settings.LLM_SECONDS)
    started: float = field(default_factory=time.monotonic)
    run: int | None = None  # With `step`, where its calls show in a trace.
    step: str = ""
    calls: list[Call] = field(default_factory=list, compare=False)  # Those made so far.

    @property
    def seconds_left(self) -> float:
        return self.started + self.seconds - time.monotonic()


def complete(prompt: Prompt, program: str, tier: Tier, errand: Errand) -> str:
    """The first well-formed reply. Raises `NoAnswer`, with the last cause."""
    routes = choosing.routes(tier, errand.private)
    failure, silent = NoAnswer(Outcome.NOT_CONFIGURED), set[Provider]()
    for route in _turns(routes, errand):
        if errand.seconds_left <= 0:
            raise NoAnswer(Outcome.TIMED_OUT)
        if paused := breaker.why_paused(route):
            failure = paused
        elif route.provider not in silent:
            # A provider that hangs must leave time for the next.
            share = 1 if route.provider == routes[-1].provider else 0.5
            try:
                return attempt(route, prompt, program, errand, errand.seconds_left * share)
            except NoAnswer as error:
                failure = error
                if error.outcome == Outcome.TIMED_OUT:
                    silent.add(route.provider)
    raise failure


def attempt(route: Route, prompt: Prompt, program: str, errand: Errand, seconds: float) -> str:
    """One call, within the budget and on the record, whatever the breaker says."""
    call, reply = ledger.reserve(route, prompt, program, errand.subject, errand.run, errand.step), None
    errand.calls.append(call)
    try:
        reply = wire.send(route, prompt, seconds)
        require_well_formed(reply, prompt)
    except NoAnswer as failure:
        ledger.settle(call, route, failure.outcome, reply)
        breaker.failed(route, failure)
        log.warning("llm call failed", route=str(route), program=program, outcome=failure.outcome.value)
        raise
    ledger.settle(call, route, Outcome.OK, reply)
    breaker.succeeded(route)
    return reply.text


def require_well_formed(reply: Reply, prompt: Prompt) -> None:
    import jsonschema

    try:
        value = json.loads(reply.text) if prompt.schema else reply.text
        jsonschema.validate(value, prompt.schema or {"minLength": 1})
        # No database stores a NUL or half a surrogate pair.
        storable = b"\\u0000" not in json.dumps(value, ensure_ascii=False).encode()
    except (ValueError, RecursionError, jsonschema.ValidationError):
        raise NoAnswer(Outcome.MALFORMED) from None
    if not (reply.whole and storable):
        raise NoAnswer(Outcome.MALFORMED)


def _turns(routes: list[Route], errand: Errand) -> Iterator[Route]:
    """Every route, and then once more each whose rate limit ends soon enough to wait for."""
    yield from routes
    for route in routes:
        paused = breaker.why_paused(route)
        wait = paused.retry_after if paused and paused.outcome == Outcome.RATE_LIMITED else None
        if wait and wait < errand.seconds_left / 2:
            time.sleep(wait)
            yield route
