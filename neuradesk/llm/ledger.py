"""What calls cost, and the monthly budget. A call is charged its worst case first, and settled after."""

from decimal import Decimal
from uuid import UUID

from django.conf import settings
from django.db.models import QuerySet, Sum
from django.utils import timezone

from neuradesk.core.models import Organisation
from neuradesk.core.scope import current_organisation
from neuradesk.llm.models import Call, Setup
from neuradesk.llm.providers import LOCAL, Price, Route
from neuradesk.llm.values import MOST_TOKENS, NoAnswer, Outcome, Prompt, Reply

ASSUMED: Price = (Decimal(10), Decimal(50))  # For a model with no known price: as dear as the dearest.
FREE: Price = (Decimal(0), Decimal(0))
PICTURE_TOKENS = 4000


def budget() -> Decimal:
    """On the installation's keys, an organisation may lower the operator's figure but not raise it."""
    chosen = Setup.objects.values_list("budget", flat=True).first()
    ceiling = Decimal(settings.LLM_BUDGET)
    if chosen is None:
        return ceiling
    return chosen if _pays_itself() else min(chosen, ceiling)


def this_month() -> QuerySet[Call]:
    start = timezone.now().replace(day=1, hour=0, minute=0, second=0, microsecond=0)
    return Call.objects.filter(created_at__gte=start, own_key=_pays_itself())


def spent() -> Decimal:
    return this_month().aggregate(total=Sum("charged"))["total"] or Decimal(0)


def reserve(
    route: Route, prompt: Prompt, program: str, subject: UUID | None, run: int | None, step: str
) -> Call:
    """The row is written before the sum is read, so calls that start together cannot overspend."""
    size = len("".join([prompt.system, *prompt.turns, str(prompt.schema)]).encode())
    call = Call.objects.create(
        program=program,
        subject=subject,
        run=run,
        step=step,
        provider=route.provider.name,
        model=route.model,
        own_key=route.provider.owner is not None,
        # No token is shorter than a byte.
        charged=_dollars(_price(route) or ASSUMED, size + PICTURE_TOKENS * bool(prompt.jpeg), MOST_TOKENS),
    )
    if call.charged and spent() > budget():
        call.delete()
        raise NoAnswer(Outcome.OVER_BUDGET)
    return call


def settle(call: Call, route: Route, outcome: Outcome, reply: Reply | None) -> None:
    """A call that timed out or reported no tokens may have been billed in full, so its charge stands."""
    price = _price(route)
    if reply and reply.tokens_in and reply.tokens_out:
        call.tokens_in, call.tokens_out = reply.tokens_in, reply.tokens_out
        call.charged = _dollars(price or ASSUMED, reply.tokens_in, reply.tokens_out)
        call.cost = call.charged if price else None
    elif reply is None and outcome != Outcome.TIMED_OUT:
        call.charged = call.cost = Decimal(0)
    call.outcome = outcome
    call.milliseconds = (timezone.now() - call.created_at).total_seconds() * 1000
    call.save()


def _pays_itself() -> bool:
    return current_organisation().llm == Organisation.Llm.OWN


def _price(route: Route) -> Price | None:
    if route.provider.name == LOCAL and route.provider.owner is None:
        return FREE
    return settings.LLM_PRICES.get(route.model)


def _dollars(price: Price, tokens_in: int, tokens_out: int) -> Decimal:
    return (price[0] * tokens_in + price[1] * tokens_out) / 1_000_000
